/* Where a host has more ranks than CPUs, what fewer ranks would save depends on how much of the wait for a CPU falls
 * inside MPI calls. Samples cannot tell, since the kernel takes them and switches tasks at the same ticks. So there,
 * and only there, each call reads the thread's CPU clock. */
#ifndef PLOG_COLLECT_BINDING_CROWDING_H
#define PLOG_COLLECT_BINDING_CROWDING_H

void plog_crowding_prepare(void);
/* Returns the initializing thread's time off the CPU in wrapped MPI calls, or 0 if that was not measured. */
double plog_crowding_seconds(void);

#endif
