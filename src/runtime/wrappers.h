/* The library's side of the MPI wrappers. */
#ifndef PLOG_RUNTIME_WRAPPERS_H
#define PLOG_RUNTIME_WRAPPERS_H

/* Discards a run that the wrappers began, without a report, because the program is about to start its own. The caller
 * holds the run's lock. */
void plog_wrappers_give_way(void);
/* Call this before a run ends, with the run's lock held. */
void plog_wrappers_warn_of_missed_calls(void);
/* Tells `plogperf run` that the process has a run, so that it drops any of its own. */
void plog_wrappers_tell_of_own_run(void);

#endif
