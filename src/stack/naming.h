/* Names the frames of stacks. Rank 0 does it for all ranks, so each file is read once in a job. */
#ifndef PLOG_STACK_NAMING_H
#define PLOG_STACK_NAMING_H

#include "stack/unwind.h"
#include "symbols/describe.h"

struct plog_naming {
    struct plog_descriptions descriptions;
    struct plog_buffer objects;
    struct plog_buffer places; /* Those of all ranks, in order. */
    int *chain_starts;         /* For each place. */
    uint64_t object_ids[PLOG_MAX_OBJECTS];
};

/* A naming starts as zeros. A frame that is not code is passed over. */
void plog_naming_add(struct plog_naming *naming, struct plog_frame frame);
/* Names the frames that were added. It is collective, unless only names are wanted. Returns false if memory ran out. */
bool plog_naming_make(struct plog_naming *naming, enum plog_source_detail detail);
/* Returns how many functions the frame lies in, and points `functions` at their ids, the outermost first. */
int plog_naming_find(const struct plog_naming *naming, struct plog_frame frame, const int **functions);
void plog_naming_free(struct plog_naming *naming);

#endif
