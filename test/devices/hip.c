/* The stand-in as HIP's runtime, and ROCTX, which prints. Before version 7, each call replaces the thread's last error.
 * From 7, only a failure does. */
#include "device.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>

#ifndef MAJOR
#define MAJOR 6
#endif

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static hipError_t result_of(enum outcome outcome) {
    const hipError_t results[] = {hipSuccess, hipErrorNotReady, hipErrorLaunchFailure};
    program_has_error = MAJOR < 7 ? outcome != FINE : program_has_error || outcome == BROKEN;
    return results[outcome];
}

hipError_t hipPeekAtLastError(void) {
    return program_has_error ? hipErrorInvalidValue : hipSuccess;
}

hipError_t hipGetLastError(void) {
    hipError_t error = hipPeekAtLastError();
    program_has_error = false;
    return error;
}

const char *hipGetErrorString(hipError_t error) {
    return error == hipErrorLaunchFailure ? "scripted failure" : "other";
}

hipError_t hipGetDeviceCount(int *count) {
    *count = DEVICES;
    return result_of(FINE);
}

hipError_t hipGetDevice(int *device) {
    *device = current_device;
    return result_of(FINE);
}

hipError_t hipSetDevice(int device) {
    current_device = device;
    return result_of(FINE);
}

int hipGetStreamDeviceId(hipStream_t stream) {
    if ((uintptr_t)stream == 1)
        fault("hipStreamLegacy was followed as a pointer");
    return stream_device(stream);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id) {
    *status = stream_is_capturing(stream) ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
    *id = 0;
    return result_of(FINE);
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    bool was_relaxed = relaxed_capture;
    relaxed_capture = *mode == hipStreamCaptureModeRelaxed;
    *mode = was_relaxed ? hipStreamCaptureModeRelaxed : hipStreamCaptureModeGlobal;
    return result_of(FINE);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    if (flags & hipEventDisableTiming)
        fault("an event has no timing");
    return result_of(event_create((void **)event));
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return result_of(event_destroy(event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return result_of(event_record(event, stream));
}

hipError_t hipEventQuery(hipEvent_t event) {
    fault("hipEventQuery looks into a stream that may be gone");
    return result_of(event_query(event));
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    return result_of(event_wait(event));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
    enum outcome state = event_query(stop);
    return result_of(state == FINE ? event_elapsed(milliseconds, start, stop) : state);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    *properties = (hipDeviceProp_t){.totalGlobalMem = (size_t)(device + 1) << 34, .pciBusID = 0x3b + device};
    (void)snprintf(properties->name, sizeof properties->name, "Stand-in %c", 'A' + device);
    return result_of(FINE);
}

hipError_t hipRuntimeGetVersion(int *version) {
    *version = MAJOR * 10000000 + 241133;
    return result_of(FINE);
}

hipError_t hipDriverGetVersion(int *version) {
    *version = 61041133;
    return result_of(FINE);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int roctxRangePushA(const char *name);
int roctxRangePushA(const char *name) {
    return printf("push %s\n", name);
}

int roctxRangePop(void);
int roctxRangePop(void) {
    return printf("pop\n");
}
