/* Measuring the network. */
#ifndef PLOG_COMM_LATENCY_H
#define PLOG_COMM_LATENCY_H

/* Collective. Seconds of the run's clock for one small allreduce: the slowest rank's mean over 100 of them, or over
 * as many as a tenth of a second allows. */
double plog_comm_latency(void);

#endif
