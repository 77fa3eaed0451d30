/* Collects ranks in ascending order, and formats them as "ranks 0-3, 7". */
#ifndef PLOG_CLI_SAVED_RANK_RANGES_H
#define PLOG_CLI_SAVED_RANK_RANGES_H

#include "base/array.h"

struct plog_rank_ranges {
    struct plog_buffer text;
    int count, ranges, first, last;
};

void plog_ranges_add(struct plog_rank_ranges *ranges, int first, int last);
/* Appends the ranks, of which there must be some, and frees their text. */
void plog_ranges_finish(struct plog_rank_ranges *ranges, struct plog_buffer *text);

#endif
