#include "cli/reruns.h"

#include "base/text.h"
#include "cli/commands.h"

#include <math.h>

struct plog_flag plog_replay_flags[] = {
    PLOG_RERUN_FLAGS, {"--speed", "FACTOR", "wait as if the cores were this many times as fast", NULL}, {0}};

bool plog_rules_take(struct plog_action_rules *rules, const struct plog_flag *flags) {
    struct plog_buffer names = {0};
    double threshold;
    if (flags[PLOG_FLAG_AS_DELAY].given)
        plog_buffer_add_text(&names, flags[PLOG_FLAG_AS_DELAY].given);
    plog_text_add_list(&rules->delayed, names.bytes);
    plog_buffer_free(&names);
    bool good = plog_flag_value(&flags[PLOG_FLAG_THRESHOLD], PLOG_MEASURE_TIME, 1e-6, &threshold);
    rules->shortest_gap = good ? llround(threshold * 1e9) : 0;
    return good;
}

bool plog_simgrid_rules_take(struct plog_action_rules *rules, struct plog_simgrid_work *work,
                             const struct plog_flag *flags) {
    bool good = plog_rules_take(rules, flags) &&
                plog_flag_value(&flags[PLOG_FLAG_HOST_SPEED], PLOG_MEASURE_FLOP_RATE, 1e9, &work->flops_per_second);
    work->speed = 1;
    rules->needs_instructions = flags[PLOG_FLAG_INSTRUCTIONS].given;
    return good;
}

bool plog_command_tell(struct plog_timeline *timeline) {
    for (const char *notice = NULL; (notice = plog_buffer_next_word(&timeline->notices, notice));)
        plog_command_fail("%s", notice);
    plog_buffer_free(&timeline->notices);
    if (plog_timeline_has_failed(timeline))
        plog_command_fail("%s", timeline->problem.failed ? "memory ran out" : timeline->problem.bytes);
    return !plog_timeline_has_failed(timeline);
}
