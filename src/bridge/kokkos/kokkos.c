/* The Kokkos tool. Kokkos finds these functions by name, and calls them on the thread that launches the work. */
#include <plog/plog.h>

#include <string.h>

#define HOOK(name, parameters)                                                                                         \
    __attribute__((visibility("default"))) void kokkosp_##name parameters;                                             \
    void kokkosp_##name parameters

struct space {
    char name[64];
};

enum { DEEPEST = 128 };

static PLogClass kernels, regions, copies;
/* The ends of regions and copies do not say what they end. A call that is not recorded has the event 0. */
static _Thread_local struct stack {
    struct call {
        PLogEvent event;
        double bytes;
    } calls[DEEPEST];
    int depth;
} open_regions, open_copies;

static PLogEvent event_named(const char *label, PLogClass event_class) {
    PLogEvent event = 0;
    PLogAttach();
    PLogEventRegister(label && *label ? label : "(no label)", event_class, &event);
    return event;
}

static void push(struct stack *stack, struct call call) {
    if (stack->depth++ < DEEPEST && (stack->calls[stack->depth - 1] = call).event)
        PLogEventBegin(call.event);
}

static void pop(struct stack *stack) {
    if (stack->depth > 0 && --stack->depth < DEEPEST && stack->calls[stack->depth].event)
        PLogEventEndWith(stack->calls[stack->depth].event, 1, stack->calls[stack->depth].bytes);
}

HOOK(init_library, (int position, uint64_t version, uint32_t device_count, void *devices)) {
    (void)position, (void)version, (void)device_count, (void)devices;
    PLogAttach();
    PLogClassRegister("Kokkos kernel", &kernels);
    PLogClassRegister("Kokkos region", &regions);
    PLogClassRegister("Kokkos copy", &copies);
}

/* A run that began before MPI_Init must learn of it. */
HOOK(finalize_library, (void)) {
    PLogAttach();
}

static bool is_gpu(uint32_t device) {
    enum { CUDA = 2, HIP = 3, OPENMP_TARGET = 4, SYCL = 7, OPENACC = 8, TYPE_SHIFT = 24 };
    uint32_t type = device >> TYPE_SHIFT;
    return type == CUDA || type == HIP || type == OPENMP_TARGET || type == SYCL || type == OPENACC;
}

static void begin_kernel(const char *label, uint32_t device, uint64_t *kernel) {
    PLogEvent event = event_named(label, kernels);
    *kernel = (uint64_t)event;
    if (event && is_gpu(device))
        PLogEventSetKind(event, PLOG_KIND_GPU_KERNEL);
    if (event)
        PLogEventBegin(event);
}

#define KERNEL_HOOKS(pattern)                                                                                          \
    HOOK(begin_parallel_##pattern, (const char *label, uint32_t device, uint64_t *kernel)) {                           \
        begin_kernel(label, device, kernel);                                                                           \
    }                                                                                                                  \
    HOOK(end_parallel_##pattern, (uint64_t kernel)) {                                                                  \
        if (kernel)                                                                                                    \
            PLogEventEnd((PLogEvent)kernel);                                                                           \
    }

KERNEL_HOOKS(for)
KERNEL_HOOKS(reduce)
KERNEL_HOOKS(scan)

HOOK(push_profile_region, (const char *label)) {
    push(&open_regions, (struct call){event_named(label, regions), 0});
}

HOOK(pop_profile_region, (void)) {
    pop(&open_regions);
}

/* Sections need not nest, which PLog's events allow too. */
HOOK(create_profile_section, (const char *label, uint32_t *section)) {
    *section = (uint32_t)event_named(label, regions);
}

HOOK(start_profile_section, (uint32_t section)) {
    PLogEventBegin((PLogEvent)section);
}

HOOK(stop_profile_section, (uint32_t section)) {
    PLogEventEnd((PLogEvent)section);
}

static bool is_on_host(const struct space *space) {
    return strstr(space->name, "Host") || strcmp(space->name, "HBW") == 0;
}

HOOK(begin_deep_copy, (struct space to, const char *to_label, const void *to_data, struct space from,
                       const char *from_label, const void *from_data, uint64_t bytes)) {
    char name[3 * sizeof to.name];
    (void)to_label, (void)to_data, (void)from_label, (void)from_data;
    to.name[sizeof to.name - 1] = from.name[sizeof from.name - 1] = '\0';
    (void)snprintf(name, sizeof name, "Kokkos::deep_copy %s to %s", from.name, to.name);
    PLogEvent event = event_named(name, copies);
    bool crosses = is_on_host(&from) != is_on_host(&to);
    if (event && crosses)
        PLogEventSetKind(event, is_on_host(&from) ? PLOG_KIND_GPU_TO_DEVICE : PLOG_KIND_GPU_TO_HOST);
    push(&open_copies, (struct call){event, (double)bytes});
    if (crosses)
        (is_on_host(&from) ? PLogCpuToGpu : PLogGpuToCpu)((double)bytes);
}

HOOK(end_deep_copy, (void)) {
    pop(&open_copies);
}
