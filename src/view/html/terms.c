/* What the tables' columns mean. */
#include "view/html/html.h"

static const char *const terms[][2] = {
    {"Share", "the part of the run time"},
    {"Untimed", "a stage's time under no event"},
    {"Self", "the time that is not in anything nested inside"},
    {"Max/mean", "the slowest one's time over the mean, which is 1.00 if all are equal"},
    {"Only on", "how many ranks have the row, if not all do"},
    {"Flop/s", "the flops of all ranks over the slowest rank's time"},
    {"Device time", "the time that the GPU spent on work launched there"},
    {"IPC", "instructions per cycle"},
    {"SD", "the standard deviation from step to step"},
    {"Worst step", "the step that took longest on any rank; the rank beside it may only have waited for another"},
    {"With callees", "the time in a function and in all that it calls"},
    {"Waiting", "the part of the time before the other ranks had come; <= marks an upper estimate"},
    {"Most on", "the rank that waits longest, which is seldom the one that is late"},
    {"Parallel", "the part of all ranks' time that is outside MPI"},
    {"Load balance", "the mean time outside MPI over the busiest rank's"},
    {"Communication", "the busiest rank's time outside MPI over the whole time"},
    {"Serialization", "what that would be on an instant network"},
    {"Transfer", "what is left once moving the data is paid for"},
    {"Lost", "the time over what the same work took at best"},
    {"Speed-up", "how many times as fast the work gets done as at the smallest size"},
    {"Efficiency", "the speed-up over the growth in cores"},
    {"Core-hours", "the run time times the cores"},
    {"Computation", "the time outside MPI at the smallest size over that at this one, for the same work"},
    {"Excess", "the time at the largest size over what perfect scaling would give"}};
_Static_assert(PLOG_COUNT_OF(terms) <= 64, "each has a bit of explained_terms");

int plog_html_term(const char *label, const char **meaning) {
    for (int at = 0; at < PLOG_COUNT_OF(terms); at++)
        if (strcmp(terms[at][0], label) == 0) {
            *meaning = terms[at][1];
            return at;
        }
    return -1;
}
