/* The registry of stages. It outlives a run. */
#ifndef PLOG_STAGE_STAGES_H
#define PLOG_STAGE_STAGES_H

#include "base/registry.h"

enum {
    PLOG_STAGE_IDS = PLOG_STAGE_WARMUP + 1 + 10000,
    /* What a registration past a limit gives. It can be pushed and popped, so the program's stack stays balanced,
     * and its time goes to the stage below. */
    PLOG_STAGE_UNLISTED = -4
};

extern PLOG_HIDDEN struct plog_registry plog_stages;
extern PLOG_HIDDEN _Atomic bool plog_stage_inactive[PLOG_STAGE_IDS];
extern PLOG_HIDDEN _Atomic bool plog_stage_invisible[PLOG_STAGE_IDS];

/* Turns PLOG_STAGE_CURRENT into a stage, and warns of what is then no stage. */
PLogErr plog_stage_resolve(const char *call, PLogStage *stage);

#endif
