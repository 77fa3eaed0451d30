/* Names the frames of the stored samples. Rank 0 does it for all ranks, so each file is read once in a job. */
#ifndef PLOG_COLLECT_SAMPLE_NAMES_NAMING_H
#define PLOG_COLLECT_SAMPLE_NAMES_NAMING_H

#include "collect/sample/names/describe.h"
#include "collect/sample/stack/unwind.h"

struct plog_naming {
    struct plog_descriptions descriptions;
    struct plog_buffer places; /* Those of all ranks, in order. */
    int *chain_starts;         /* For each place. */
    uint64_t object_ids[PLOG_MAX_OBJECTS];
};

/* Names the frames of the nodes up to `last_node` for which `is_used` is set. It is collective unless `is_alone`, in
 * which case no debug information is read. Returns false if memory ran out. */
bool plog_naming_make(struct plog_naming *naming, const bool *is_used, int last_node, bool is_alone);
/* Returns how many functions the frame lies in, and points `functions` at their ids, the outermost first. */
int plog_naming_find(const struct plog_naming *naming, struct plog_frame frame, const int **functions);
void plog_naming_free(struct plog_naming *naming);

#endif
