/* Pausing the calling thread. */
#ifndef PLOG_EVENT_PAUSE_H
#define PLOG_EVENT_PAUSE_H

#include <stdbool.h>

/* MPI_Pcontrol's switch. It is one pause however often it is thrown, beside those of PLogPause(). */
void plog_pause_set_profiling(bool on);

#endif
