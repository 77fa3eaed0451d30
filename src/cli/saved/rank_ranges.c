#include "cli/saved/rank_ranges.h"

enum { MAX_RANGES = 20 };

static void close_range(struct plog_rank_ranges *ranges) {
    if (++ranges->ranges <= MAX_RANGES)
        plog_buffer_format(&ranges->text, ranges->first < ranges->last ? "%s%d-%d" : "%s%d",
                           ranges->ranges > 1 ? ", " : "", ranges->first, ranges->last);
}

void plog_ranges_add(struct plog_rank_ranges *ranges, int first, int last) {
    if (first > last)
        return;
    bool goes_on = ranges->count > 0 && first == ranges->last + 1;
    if (ranges->count > 0 && !goes_on)
        close_range(ranges);
    ranges->first = goes_on ? ranges->first : first;
    ranges->last = last;
    ranges->count += last - first + 1;
}

void plog_ranges_finish(struct plog_rank_ranges *ranges, struct plog_buffer *text) {
    close_range(ranges);
    plog_buffer_format(text, "rank%s %s", ranges->count > 1 ? "s" : "", plog_buffer_text(&ranges->text));
    if (ranges->ranges > MAX_RANGES)
        plog_buffer_format(text, " and others, %d in all", ranges->count);
    plog_buffer_free(&ranges->text);
}
