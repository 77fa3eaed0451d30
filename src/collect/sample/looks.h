/* Accounts for the time that the initializing thread spends off the CPU, which its timer cannot see. The amount comes
 * from the clocks. Where it was spent comes from looks at the thread in /proc, which need no signal. */
#ifndef PLOG_COLLECT_SAMPLE_LOOKS_H
#define PLOG_COLLECT_SAMPLE_LOOKS_H

#include <stdbool.h>

void plog_looks_start(int thread);
/* The second means that the thread has both run and been blocked since the last look. The third means that it has
 * ended. */
enum plog_sight { PLOG_SAW_NOTHING_NEW, PLOG_SAW_BLOCKING, PLOG_SAW_NO_THREAD };
/* Runs on the helper thread. */
enum plog_sight plog_look(void);
/* Any thread may call this. */
void plog_looks_reset(void);
/* Takes a last look, unless the run is discarded. */
void plog_looks_stop(bool is_discarded);

#endif
