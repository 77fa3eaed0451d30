/* Which GPU runtime the program uses, if any. Callers hold the GPU's lock. */
#ifndef PLOG_DEVICE_GPU_RUNTIME_H
#define PLOG_DEVICE_GPU_RUNTIME_H

#include "device/gpu_backend.h"

/* For a program that asks for a timer. Gives null and the problem where there is no device. */
const struct plog_gpu_backend *plog_gpu_runtime_start(struct plog_problem *problem);

/* For the report's header. Gives null unless the program has already opened a device's driver. */
const struct plog_gpu_backend *plog_gpu_runtime_in_use(void);

#endif
