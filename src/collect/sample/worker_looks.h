/* Looks in /proc at the other threads, in a program that has an OpenMP runtime. This finds the workers that sleep too
 * much to be sampled, and the time for which they are blocked in the program's own code. */
#ifndef PLOG_COLLECT_SAMPLE_WORKER_LOOKS_H
#define PLOG_COLLECT_SAMPLE_WORKER_LOOKS_H

#include <stdbool.h>

void plog_worker_looks_start(void);
/* Runs on the helper thread, and looks at a few threads in turn; or, at the end, at all that it has never seen. Returns
 * true if a worker has lately been blocked in the program's code. */
bool plog_look_at_workers(bool is_last);
/* Any thread may call this. */
void plog_worker_looks_reset(void);

#endif
