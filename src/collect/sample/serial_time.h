/* The time in which the initializing thread runs alone, outside OpenMP regions and MPI. */
#ifndef PLOG_COLLECT_SAMPLE_SERIAL_TIME_H
#define PLOG_COLLECT_SAMPLE_SERIAL_TIME_H

#include "collect/sample/regions.h"

/* Fills the table of serial functions, and returns their total. */
double plog_serial_time_fill(struct plog_profile *whole, const struct plog_judged_samples *samples);

#endif
