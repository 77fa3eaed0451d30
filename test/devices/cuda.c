/* The stand-in as CUDA's driver, and as the few calls of its runtime that PLog makes. */
#include "device.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static char contexts[DEVICES];
static _Thread_local int pushed[4];
static _Thread_local int depth;

static CUresult result_of(enum outcome outcome) {
    const CUresult results[] = {CUDA_SUCCESS, CUDA_ERROR_NOT_READY, CUDA_ERROR_LAUNCH_FAILED};
    return results[outcome];
}

static int device_of(CUcontext context) {
    return (int)((const char *)context - contexts);
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_LAUNCH_FAILED ? "scripted failure" : "other";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    *flags = 0;
    *active = device_is_active[device];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    *device = current_device;
    return CUDA_SUCCESS;
}

static unsigned long long id_of(int device) {
    return device_resets[device] * DEVICES + (unsigned)device;
}

#ifndef BEFORE_12
CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    *id = id_of(device_of(context));
    return CUDA_SUCCESS;
}
#endif

/* A device gives the same address again after a reset. */
static unsigned long long buffers[DEVICES];

CUresult cuMemAllocHost(void **memory, size_t size) {
    if (!relaxed_capture || size > sizeof *buffers)
        fault("an allocation may break a capture, or is large");
    buffers[current_device] = id_of(current_device);
    *memory = &buffers[current_device];
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr memory) {
    int device = (int)((memory - (uintptr_t)buffers) / sizeof *buffers);
    if (attribute != CU_POINTER_ATTRIBUTE_BUFFER_ID || buffers[device] != id_of(device))
        return CUDA_ERROR_INVALID_VALUE;
    *(unsigned long long *)value = buffers[device];
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    (void)snprintf(name, (size_t)size, "Stand-in %c", 'A' + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    *value = attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? 0x3b + device : 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    *bytes = (size_t)(device + 1) << 34;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    pushed[depth++] = current_device;
    current_device = device_of(context);
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    *context = (CUcontext)&contexts[current_device];
    current_device = pushed[--depth];
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    *context = (CUcontext)&contexts[stream_device(stream)];
    return device_is_active[stream_device(stream)] ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    *status = stream_is_capturing(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    bool was_relaxed = relaxed_capture;
    relaxed_capture = *mode == CU_STREAM_CAPTURE_MODE_RELAXED;
    *mode = was_relaxed ? CU_STREAM_CAPTURE_MODE_RELAXED : CU_STREAM_CAPTURE_MODE_GLOBAL;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    if (flags & CU_EVENT_DISABLE_TIMING)
        fault("an event has no timing");
    return result_of(event_create((void **)event));
}

CUresult cuEventDestroy(CUevent event) {
    return result_of(event_destroy(event));
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return result_of(event_record(event, stream));
}

CUresult cuEventQuery(CUevent event) {
    return result_of(event_query(event));
}

CUresult cuEventSynchronize(CUevent event) {
    return result_of(event_wait(event));
}

#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
    return result_of(event_elapsed(milliseconds, start, stop));
}

cudaError_t cudaPeekAtLastError(void) {
    return program_has_error ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    program_has_error = false;
    return error;
}

cudaError_t cudaGetDevice(int *device) {
    *device = current_device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    if (!device_is_active[device])
        fault("a context was created");
    current_device = device;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    *version = 12090;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = 13000;
    return cudaSuccess;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
