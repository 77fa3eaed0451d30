/* The CUDA back end. It uses the driver API for timers, and to describe devices. The program's runtime
 * shares that driver even if it is static or of another version, and the driver has no "last error" to disturb. */
#include "device/gpu_backend.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The driver is looked up at run time rather than linked, because a login node has none. The lookup uses the names that
 * every driver exports, not the newest versions that the header maps them to. */
static struct {
    __typeof__(cuGetErrorString) *error_string;
    __typeof__(cuDeviceGetCount) *device_count;
    __typeof__(cuDevicePrimaryCtxGetState) *primary_state;
    __typeof__(cuCtxGetDevice) *context_device;
    __typeof__(cuCtxPushCurrent) *push_context;
    __typeof__(cuCtxPopCurrent) *pop_context;
    __typeof__(cuStreamGetCtx) *stream_context;
    __typeof__(cuStreamIsCapturing) *is_capturing;
    __typeof__(cuThreadExchangeStreamCaptureMode) *exchange_mode;
    __typeof__(cuEventCreate) *create;
    __typeof__(cuEventDestroy) *destroy;
    __typeof__(cuEventRecord) *record;
    __typeof__(cuEventQuery) *query;
    __typeof__(cuEventSynchronize) *synchronize;
    __typeof__(cuEventElapsedTime) *elapsed;
    __typeof__(cuDeviceGetName) *device_name;
    __typeof__(cuDeviceGetAttribute) *device_attribute;
    __typeof__(cuDeviceTotalMem) *device_memory;
    __typeof__(cuMemAllocHost) *allocate;
    __typeof__(cuPointerGetAttribute) *pointer_attribute;
    CUresult (*context_id)(CUcontext, unsigned long long *); /* This is null before CUDA 12. */
} driver;

static const struct plog_gpu_result done = {PLOG_GPU_DONE, NULL, NULL};

static bool take(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool find_driver(void) {
    static bool found;
    void *library = found ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return found;
    take(library, "cuCtxGetId", &driver.context_id);
    found = take(library, "cuGetErrorString", &driver.error_string) &&
            take(library, "cuDeviceGetCount", &driver.device_count) &&
            take(library, "cuDeviceGetName", &driver.device_name) &&
            take(library, "cuDeviceGetAttribute", &driver.device_attribute) &&
            take(library, "cuDeviceTotalMem_v2", &driver.device_memory) &&
            take(library, "cuMemAllocHost_v2", &driver.allocate) &&
            take(library, "cuPointerGetAttribute", &driver.pointer_attribute) &&
            take(library, "cuDevicePrimaryCtxGetState", &driver.primary_state) &&
            take(library, "cuCtxGetDevice", &driver.context_device) &&
            take(library, "cuCtxPushCurrent_v2", &driver.push_context) &&
            take(library, "cuCtxPopCurrent_v2", &driver.pop_context) &&
            take(library, "cuStreamGetCtx", &driver.stream_context) &&
            take(library, "cuStreamIsCapturing", &driver.is_capturing) &&
            take(library, "cuThreadExchangeStreamCaptureMode", &driver.exchange_mode) &&
            take(library, "cuEventCreate", &driver.create) && take(library, "cuEventDestroy_v2", &driver.destroy) &&
            take(library, "cuEventRecord", &driver.record) && take(library, "cuEventQuery", &driver.query) &&
            take(library, "cuEventSynchronize", &driver.synchronize) &&
            take(library, "cuEventElapsedTime", &driver.elapsed);
    (void)dlerror();
    return found;
}

static struct plog_gpu_result failure(const char *call, const char *why) {
    return (struct plog_gpu_result){PLOG_GPU_FAILED, call, why};
}

static struct plog_gpu_result result_of(const char *call, CUresult error) {
    const char *why = NULL;
    if (error == CUDA_SUCCESS)
        return done;
    if (error == CUDA_ERROR_NOT_READY)
        return (struct plog_gpu_result){.state = PLOG_GPU_NOT_YET};
    driver.error_string(error, &why);
    return failure(call, why ? why : "unknown error");
}

/* Clears an error that PLog caused, which a program that shares this runtime would otherwise see as its last error. */
static cudaError_t without_trace(cudaError_t before, cudaError_t error) {
    if (error != cudaSuccess && before == cudaSuccess)
        (void)cudaGetLastError();
    return error;
}

static struct plog_gpu_result start(void) {
    int count = 0;
    if (find_driver() && driver.device_count(&count) == CUDA_SUCCESS && count > 0)
        return done;
    cudaError_t before = cudaPeekAtLastError();
    cudaError_t error = without_trace(before, cudaGetDeviceCount(&count));
    if (error != cudaSuccess || count == 0)
        return failure("cudaGetDeviceCount", cudaGetErrorString(error ? error : cudaErrorNoDevice));
    return find_driver() ? done : failure("libcuda.so.1", "the driver is older than CUDA 10.1");
}

static bool has_primary_context(int device) {
    unsigned flags = 0;
    int active = 0;
    return driver.primary_state(device, &flags, &active) == CUDA_SUCCESS && active;
}

/* Before CUDA 12 a context has no id, and keeps its address through a reset. A small allocation stands for it: a reset
 * frees that too, and the id of a buffer is never used again. The id of a context without one is 0. */
static uint64_t id_by_token(CUcontext context, bool makes_one) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct token {
        CUcontext context;
        void *memory;
        unsigned long long id;
    } tokens[PLOG_MAX_GPUS];
    struct token *token = tokens;
    unsigned long long id = 0;
    pthread_mutex_lock(&mutex);
    while (token->context && token->context != context && token < tokens + PLOG_MAX_GPUS - 1)
        token++;
    bool lives = token->context == context &&
                 driver.pointer_attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, (uintptr_t)token->memory) == 0 &&
                 id == token->id;
    if (!lives && makes_one && driver.push_context(context) == CUDA_SUCCESS) {
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        driver.exchange_mode(&mode);
        lives = driver.allocate(&token->memory, 1) == CUDA_SUCCESS &&
                driver.pointer_attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, (uintptr_t)token->memory) == 0;
        *token = (struct token){context, token->memory, id};
        driver.exchange_mode(&mode);
        driver.pop_context(&context);
    }
    pthread_mutex_unlock(&mutex);
    return lives ? id + 1 : 0;
}

static uint64_t id_of(CUcontext context, bool is_in_use) {
    unsigned long long id = 0;
    if (!driver.context_id)
        return id_by_token(context, is_in_use);
    return driver.context_id(context, &id) == CUDA_SUCCESS ? id + 1 : 0;
}

/* Makes the place's context current, and relaxes the capture mode so that a stream capture elsewhere does not reject
 * the calls that follow. */
static struct plog_gpu_result enter(const struct plog_gpu_place *place, CUstreamCaptureMode *mode) {
    /* After cudaDeviceReset the events no longer exist, and must not be touched. */
    if (id_of(place->context, false) != place->id)
        return failure("cudaDeviceReset", "the device was reset first; call PLogFinalize before that");
    struct plog_gpu_result result = result_of("cuCtxPushCurrent", driver.push_context(place->context));
    *mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (result.state == PLOG_GPU_DONE)
        driver.exchange_mode(mode);
    return result;
}

static struct plog_gpu_result leave(CUstreamCaptureMode *mode, struct plog_gpu_result result) {
    CUcontext popped;
    driver.exchange_mode(mode);
    driver.pop_context(&popped);
    return result;
}

/* A new thread has no context until its first runtime call, which would give it device 0's. */
static CUresult find_context(CUstream stream, CUcontext *context) {
    CUresult error = driver.stream_context(stream, context);
    if (error != CUDA_ERROR_INVALID_CONTEXT)
        return error;
    int device = 0;
    cudaError_t before = cudaPeekAtLastError();
    if (without_trace(before, cudaGetDevice(&device)) != cudaSuccess || !has_primary_context(device) ||
        without_trace(before, cudaSetDevice(device)) != cudaSuccess)
        return error;
    return driver.stream_context(stream, context);
}

static bool is_capturing(CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult error = driver.is_capturing(stream, &status);
    /* The null stream must not be used while any blocking stream is being captured. */
    return error == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
           (error == CUDA_SUCCESS && status != CU_STREAM_CAPTURE_STATUS_NONE);
}

static struct plog_gpu_result locate(void *stream, struct plog_gpu_place *place) {
    static const struct plog_gpu_result capturing = {.state = PLOG_GPU_CAPTURING};
    if (is_capturing(stream))
        return capturing;
    CUcontext context = NULL;
    CUresult error = find_context(stream, &context);
    if (error == CUDA_ERROR_INVALID_CONTEXT)
        return failure("cuStreamGetCtx", "the program has not used the device yet");
    if (error != CUDA_SUCCESS)
        return result_of("cuStreamGetCtx", error);
    /* Ask again, because the first answer meant nothing if the thread had no context. */
    if (is_capturing(stream))
        return capturing;
    *place = (struct plog_gpu_place){.context = context, .id = id_of(context, true)};
    if (!place->id)
        return failure("cuCtxGetId", "the stream's context cannot be identified");
    error = driver.push_context(context);
    if (error != CUDA_SUCCESS)
        return result_of("cuCtxPushCurrent", error);
    error = driver.context_device(&place->device);
    driver.pop_context(&context);
    return result_of("cuCtxGetDevice", error);
}

static struct plog_gpu_result create(const struct plog_gpu_place *place, struct plog_gpu_events *events) {
    CUstreamCaptureMode mode;
    struct plog_gpu_result result = enter(place, &mode);
    if (result.state != PLOG_GPU_DONE)
        return result;
    CUevent first = NULL;
    CUevent second = NULL;
    CUresult error = driver.create(&first, CU_EVENT_DEFAULT);
    if (error == CUDA_SUCCESS && (error = driver.create(&second, CU_EVENT_DEFAULT)) != CUDA_SUCCESS)
        driver.destroy(first);
    *events = (struct plog_gpu_events){first, second};
    return leave(&mode, result_of("cuEventCreate", error));
}

static void destroy(const struct plog_gpu_place *place, const struct plog_gpu_events *events) {
    CUstreamCaptureMode mode;
    if (enter(place, &mode).state != PLOG_GPU_DONE)
        return;
    driver.destroy(events->start);
    driver.destroy(events->stop);
    leave(&mode, done);
}

static struct plog_gpu_result record(const struct plog_gpu_place *place, void *event, void *stream) {
    (void)place;
    return result_of("cuEventRecord", driver.record(event, stream));
}

static struct plog_gpu_result wait_for(const struct plog_gpu_place *place, void *event) {
    CUstreamCaptureMode mode;
    struct plog_gpu_result result = enter(place, &mode);
    return result.state != PLOG_GPU_DONE ? result
                                         : leave(&mode, result_of("cuEventSynchronize", driver.synchronize(event)));
}

static struct plog_gpu_result elapsed(const struct plog_gpu_place *place, const struct plog_gpu_events *events,
                                      double *seconds) {
    CUstreamCaptureMode mode;
    struct plog_gpu_result result = enter(place, &mode);
    if (result.state != PLOG_GPU_DONE)
        return result;
    float milliseconds = 0;
    result = result_of("cuEventQuery", driver.query(events->stop));
    if (result.state == PLOG_GPU_DONE)
        result = result_of("cuEventElapsedTime", driver.elapsed(&milliseconds, events->start, events->stop));
    *seconds = milliseconds / 1e3;
    return leave(&mode, result);
}

/* If the program has not initialized the driver, the query fails and leaves it uninitialized. */
static uint64_t devices_in_use(void) {
    int count = 0;
    uint64_t devices = 0;
    if (!find_driver() || driver.device_count(&count) != CUDA_SUCCESS)
        return 0;
    for (int device = 0; device < count && device < PLOG_MAX_GPUS; device++)
        devices |= (uint64_t)has_primary_context(device) << device;
    return devices;
}

/* The module's own runtime may be newer than the driver, and would then answer nothing. */
static void describe(int device, struct plog_gpu_description *description) {
    char name[256];
    int domain = 0, bus = 0, slot = 0;
    size_t memory = 0;
    if (driver.device_name(name, sizeof name, device) != CUDA_SUCCESS)
        return;
    driver.device_attribute(&domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, device);
    driver.device_attribute(&bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, device);
    driver.device_attribute(&slot, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, device);
    driver.device_memory(&memory, device);
    plog_gpu_description_set(description, name, domain, bus, slot, memory);
}

static struct plog_gpu_versions versions(void) {
    int runtime = 0;
    int installed = 0;
    /* This search finds the program's own runtime first, unless that is linked statically. */
    __typeof__(cudaRuntimeGetVersion) *runtime_version;
    if (!take(RTLD_DEFAULT, "cudaRuntimeGetVersion", &runtime_version))
        runtime_version = cudaRuntimeGetVersion;
    runtime_version(&runtime);
    cudaDriverGetVersion(&installed);
    return (struct plog_gpu_versions){{runtime / 1000, runtime % 1000 / 10}, {installed / 1000, installed % 1000 / 10}};
}

PLOG_MODULE_EXPORT const struct plog_gpu_backend PLogModule = {
    PLOG_MODULE_VERSION, "CUDA",   start,   locate, create, destroy, record, wait_for, elapsed,
    devices_in_use,      describe, versions};
