/* The HIP back end. HIP keeps a last error for each thread. Before version 7 even a success overwrites it, so PLog
 * makes no call while the program has one to read. From version 7 it stays until it is read, or until another call
 * fails. */
#include "device/gpu_backend.h"

#include <hip/hip_runtime_api.h>
#include <stdio.h>

static const struct plog_gpu_result done = {PLOG_GPU_DONE, NULL, NULL};
static const struct plog_gpu_result not_yet = {PLOG_GPU_NOT_YET, NULL, NULL};
static const struct plog_gpu_result unread_error = {PLOG_GPU_FAILED, "hipPeekAtLastError",
                                                    "the program has an error that it has yet to read"};

/* Older headers lack these. */
#ifndef hipEventDisableSystemFence
#define hipEventDisableSystemFence hipEventDefault
#endif
#ifndef hipStreamLegacy
#define hipStreamLegacy ((hipStream_t)1) /* NOLINT(performance-no-int-to-ptr) */
#endif

/* Asking for the version is a call too, so the header's stands in until the runtime can be asked without harm. */
static _Atomic int major_version = HIP_VERSION_MAJOR;
static _Thread_local bool program_has_error;

/* Every operation begins with this. */
static bool would_lose_error(void) {
    static _Atomic bool knows_version;
    hipError_t error = hipPeekAtLastError();
    int version = 0;
    program_has_error = error != hipSuccess && error != hipErrorNotReady;
    if (!program_has_error && !knows_version && hipRuntimeGetVersion(&version) == hipSuccess) {
        major_version = version / 10000000;
        knows_version = true;
    }
    return program_has_error && major_version < 7;
}

/* Clears an error of PLog's own, unless the program is to find one there. */
static struct plog_gpu_result result_of(const char *call, hipError_t error) {
    if (error == hipSuccess)
        return done;
    if (!program_has_error)
        (void)hipGetLastError();
    return error == hipErrorNotReady ? not_yet
                                     : (struct plog_gpu_result){PLOG_GPU_FAILED, call, hipGetErrorString(error)};
}

static struct plog_gpu_result start(void) {
    int count = 0;
    /* Without a device, every HIP call returns one of these errors. */
    hipError_t error = hipPeekAtLastError();
    if (error != hipSuccess)
        return error == hipErrorNoDevice || error == hipErrorInvalidDevice
                   ? (struct plog_gpu_result){PLOG_GPU_FAILED, "hipGetDeviceCount", hipGetErrorString(hipErrorNoDevice)}
                   : done;
    error = hipGetDeviceCount(&count);
    return result_of("hipGetDeviceCount", error == hipSuccess && count == 0 ? hipErrorNoDevice : error);
}

/* HIP 5.2 declares hipStreamIsCapturing, but does not export it. */
static hipError_t ask_capture(hipStream_t stream, bool *capturing) {
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    unsigned long long id = 0;
    hipError_t error = hipStreamGetCaptureInfo(stream, &status, &id);
    (void)result_of("", error);
    *capturing = error == hipSuccess && status != hipStreamCaptureStatusNone;
    /* Early versions return this for the null stream whether or not any stream is being captured. */
    if (error == hipErrorStreamCaptureImplicit)
        *capturing = HIP_VERSION_MAJOR > 5;
    return stream ? error : hipSuccess;
}

static struct plog_gpu_result locate(void *stream, struct plog_gpu_place *place) {
    bool capturing = false;
    if (would_lose_error())
        return unread_error;
    /* Some versions follow this handle as a pointer. The module is not built for per-thread default streams, so the
     * null stream means the same here. */
    if (stream == hipStreamLegacy)
        stream = NULL;
    hipError_t error = ask_capture(stream, &capturing);
    if (capturing)
        return (struct plog_gpu_result){.state = PLOG_GPU_CAPTURING};
    if (error != hipSuccess)
        return result_of("hipStreamGetCaptureInfo", error);
    int device = hipGetStreamDeviceId(stream);
    *place = (struct plog_gpu_place){.id = (uint64_t)device + 1, .device = device};
    return result_of("hipGetStreamDeviceId", device < 0 ? hipErrorInvalidHandle : hipSuccess);
}

/* Relaxes the capture mode, so that a stream capture elsewhere does not reject the calls that follow. */
static hipStreamCaptureMode relax(void) {
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    (void)result_of("", hipThreadExchangeStreamCaptureMode(&mode));
    return mode;
}

static struct plog_gpu_result restore(hipStreamCaptureMode mode, struct plog_gpu_result result) {
    (void)result_of("", hipThreadExchangeStreamCaptureMode(&mode));
    return result;
}

static struct plog_gpu_result create(const struct plog_gpu_place *place, struct plog_gpu_events *events) {
    /* The fence would flush the caches, and so slow the kernels that follow. */
    const unsigned flags = hipEventDisableSystemFence;
    int current = place->device;
    hipEvent_t first = NULL;
    hipEvent_t second = NULL;
    hipStreamCaptureMode mode = relax();
    hipError_t error = hipGetDevice(&current);
    if (error == hipSuccess && current != place->device)
        error = hipSetDevice(place->device);
    if (error == hipSuccess)
        error = hipEventCreateWithFlags(&first, flags);
    if (error == hipSuccess && (error = hipEventCreateWithFlags(&second, flags)) != hipSuccess)
        (void)hipEventDestroy(first);
    if (current != place->device)
        (void)hipSetDevice(current);
    *events = (struct plog_gpu_events){first, second};
    return restore(mode, result_of("hipEventCreate", error));
}

static void destroy(const struct plog_gpu_place *place, const struct plog_gpu_events *events) {
    (void)place;
    if (would_lose_error())
        return;
    hipStreamCaptureMode mode = relax();
    (void)result_of("", hipEventDestroy(events->start));
    restore(mode, result_of("", hipEventDestroy(events->stop)));
}

static struct plog_gpu_result record(const struct plog_gpu_place *place, void *event, void *stream) {
    (void)place;
    return result_of("hipEventRecord", hipEventRecord(event, stream == hipStreamLegacy ? NULL : stream));
}

static struct plog_gpu_result wait_for(const struct plog_gpu_place *place, void *event) {
    (void)place;
    hipStreamCaptureMode mode = relax();
    return restore(mode, result_of("hipEventSynchronize", hipEventSynchronize(event)));
}

static struct plog_gpu_result elapsed(const struct plog_gpu_place *place, const struct plog_gpu_events *events,
                                      double *seconds) {
    (void)place;
    if (would_lose_error())
        return (struct plog_gpu_result){PLOG_GPU_NOT_YET, unread_error.call, unread_error.why};
    float milliseconds = 0;
    hipStreamCaptureMode mode = relax();
    /* hipEventElapsedTime reports "not ready" by itself. hipEventQuery would inspect the event's stream, which may have
     * been destroyed or be under capture by now. */
    struct plog_gpu_result result =
        result_of("hipEventElapsedTime", hipEventElapsedTime(&milliseconds, events->start, events->stop));
    *seconds = milliseconds / 1e3;
    return restore(mode, result);
}

static uint64_t devices_in_use(void) {
    int device = 0;
    if (would_lose_error() || result_of("", hipGetDevice(&device)).state != PLOG_GPU_DONE)
        return 0;
    return device < PLOG_MAX_GPUS ? UINT64_C(1) << device : 0;
}

static void describe(int device, struct plog_gpu_description *description) {
    hipDeviceProp_t properties;
    if (would_lose_error() || result_of("", hipGetDeviceProperties(&properties, device)).state != PLOG_GPU_DONE)
        return;
    plog_gpu_description_set(description, properties.name, properties.pciDomainID, properties.pciBusID,
                             properties.pciDeviceID, properties.totalGlobalMem);
}

static struct plog_gpu_versions versions(void) {
    int runtime = 0;
    int installed = 0;
    if (!would_lose_error()) {
        (void)result_of("", hipRuntimeGetVersion(&runtime));
        (void)result_of("", hipDriverGetVersion(&installed));
    }
    return (struct plog_gpu_versions){{runtime / 10000000, runtime / 100000 % 100},
                                      {installed / 10000000, installed / 100000 % 100}};
}

PLOG_MODULE_EXPORT const struct plog_gpu_backend PLogModule = {
    PLOG_MODULE_VERSION, "HIP",    start,   locate, create, destroy, record, wait_for, elapsed,
    devices_in_use,      describe, versions};
