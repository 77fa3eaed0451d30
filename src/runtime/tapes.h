/* -log_timeline: each thread's buffer of records, and the listener that fills and spills it. */
#ifndef PLOG_RUNTIME_TAPES_H
#define PLOG_RUNTIME_TAPES_H

#include "base/records.h"

#include <stdbool.h>

/* For the next run. A thread that keeps recording spills at least once in `period` seconds. */
void plog_tapes_start(bool wanted, double period);
/* Writes what every thread has recorded so far, from any thread. The caller holds a guard. */
void plog_tapes_flush(void);
/* The same for the last time: what threads record from here on is dropped. */
void plog_tapes_stop(void);
/* Adds a definition to the file, from any thread. */
void plog_tapes_define(const struct plog_record *record);

#endif
