// What only a real NVIDIA GPU can show. Each case takes a process of its own: on_hardware CASE [PLog's options]
#include "../../bench/gpu.cuh"

#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <map>
#include <string>
#include <thread>
#include <vector>

#define NAME_OF(symbol) #symbol
#define DRIVER(call) reinterpret_cast<decltype(&call)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), NAME_OF(call)))

static const int skipped = 77;

static void launch_in(const char *event, cudaStream_t stream, int milliseconds) {
    PLogRegionBegin(event);
    launch(stream, milliseconds * millisecond);
    PLogRegionEnd(event);
}

static void expect(const char *name, int milliseconds) {
    PLogEvent event;
    double seconds = 0;
    PLogEventGetId(name, &event);
    PLogEventGetMetric(PLOG_STAGE_MAIN, event, PLOG_METRIC_GPU_TIME, &seconds);
    std::printf("%s: %.3f ms for kernels of %d ms\n", name, 1e3 * seconds, milliseconds);
    check(std::abs(1e3 * seconds - milliseconds) <= 0.02 * milliseconds, "device time within 2%");
}

// The first timer loads PLog's module, which is no part of any case.
static cudaStream_t warm_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream = new_stream(flags);
    launch(stream, 0);
    CHECK(cudaStreamSynchronize(stream));
    return stream;
}

static void accuracy_and_cost() {
    cudaStream_t stream = warm_stream();
    const Loop loop = measure_loop(stream, millisecond, 200);
    const double difference = std::abs(loop.device / own_timing(stream, millisecond) - 1);
    std::printf("device time differs by %.3f%%; timers add %.3f%%\n", 100 * difference,
                100 * (loop.timed / loop.plain - 1));
    check(difference <= 0.02, "device time within 2%");
    check(loop.timed / loop.plain <= 1.01, "at most 1% added");
}

// A kernel that waits for the host, as one that polls for a message does. It gives up after five seconds.
static volatile int *hold(cudaStream_t stream) {
    int *stop;
    CHECK(cudaHostAlloc(&stop, sizeof *stop, cudaHostAllocMapped));
    *stop = 0;
    spin<<<1, 1, 0, stream>>>(5000 * millisecond, stop);
    return stop;
}

static void never_waits() {
    cudaStream_t held = new_stream(), other = new_stream();
    volatile int *stop = hold(held);
    for (int kernel = 0; kernel < 100; kernel++)
        launch_in("Held", held, 1);
    // These cannot be read before the held ones, so the pool grows to its limit.
    for (int kernel = 0; kernel < 10000; kernel++)
        launch(other, 0);
    expect("Held", 0);
    check(cudaStreamQuery(held) == cudaErrorNotReady && seconds_for([&] { CHECK(cudaStreamSynchronize(other)); }) < 1,
          "the host got this far while the kernel waited");
    *stop = 1;
    CHECK(cudaDeviceSynchronize());
    expect("Held", 100);
}

static void fence() {
    cudaStream_t stream = warm_stream();
    PLogSetOption("gpu_fence", "true");
    launch_in("Fenced", stream, 50);
    CHECK(cudaStreamQuery(stream));
    expect("Fenced", 50);
}

static void streams() {
    cudaStream_t first = warm_stream(), second = warm_stream();
    PLogRegionBegin("Outer");
    PLogGpuTimeBegin(first);
    launch(first, 10 * millisecond, false);
    launch_in("Same stream", first, 20);
    launch_in("Destroyed stream", second, 40);
    CHECK(cudaStreamDestroy(second));
    PLogGpuTimeEnd(first);
    PLogRegionEnd("Outer");
    launch_in("Null stream", nullptr, 30);
    CHECK(cudaDeviceSynchronize());
    expect("Outer", 70), expect("Same stream", 20), expect("Destroyed stream", 40), expect("Null stream", 30);
}

// Each thread's first call into CUDA is PLog's, and each has ended before its timers are read.
static void threads() {
    const std::map<std::string, cudaStream_t> streams = {
        {"Own", warm_stream()}, {"Per thread 1", cudaStreamPerThread}, {"Per thread 2", cudaStreamPerThread}};
    const auto work = [](const char *name, cudaStream_t stream) {
        for (int kernel = 0; kernel < 20; kernel++)
            launch_in(name, stream, 10);
    };
    std::vector<std::thread> workers;
    for (const auto &each : streams)
        workers.emplace_back(work, each.first.c_str(), each.second);
    for (std::thread &worker : workers)
        worker.join();
    CHECK(cudaDeviceSynchronize());
    std::thread(work, "Null", nullptr).join();
    CHECK(cudaDeviceSynchronize());
    for (const auto &each : streams)
        expect(each.first.c_str(), 200);
    expect("Null", 200);
}

static void view() {
    PLogViewer viewer;
    PLogViewerCreate("summary:/dev/null", &viewer);
    check(PLogView(viewer) == PLOG_SUCCESS, "a view is written");
    PLogViewerDestroy(&viewer);
}

static void capture() {
    cudaStream_t stream = warm_stream(cudaStreamDefault), beside = warm_stream();
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    size_t nodes = 0;
    launch_in("Before", stream, 20);
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_in("Captured", stream, 30);
    PLogGpuTimeBegin(nullptr), PLogGpuTimeEnd(nullptr);
    std::thread(launch_in, "Beside", beside, 40).join();
    view();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
    check(nodes == 1, "the graph holds its kernel alone");
    CHECK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, stream));
    PLogRegionBegin("Graph");
    PLogGpuTimeBegin(stream);
    CHECK(cudaGraphLaunch(runnable, stream));
    PLogGpuTimeEnd(stream);
    PLogRegionEnd("Graph");
    CHECK(cudaDeviceSynchronize());
    expect("Before", 20), expect("Captured", 0), expect("Beside", 40), expect("Graph", 30);
}

static void reset() {
    launch_in("Lost", warm_stream(), 10);
    CHECK(cudaDeviceReset());
    expect("Lost", 0);
    cudaStream_t stream = warm_stream();
    launch_in("After", stream, 20);
    CHECK(cudaStreamSynchronize(stream));
    expect("After", 20);
    launch_in("Lost", stream, 10);
    CHECK(cudaDeviceReset());
}

static void own_contexts() {
    for (int round = 1; round <= 3; round++) {
        CUcontext context;
#if CUDA_VERSION >= 13000
        check(DRIVER(cuCtxCreate)(&context, nullptr, 0, 0) == CUDA_SUCCESS, "a context is made");
#else
        check(DRIVER(cuCtxCreate)(&context, 0, 0) == CUDA_SUCCESS, "a context is made");
#endif
        cudaStream_t stream = warm_stream();
        launch_in("Read", stream, 20);
        CHECK(cudaStreamSynchronize(stream));
        expect("Read", 20 * round);
        launch_in("Lost", stream, 1);
        check(DRIVER(cuCtxDestroy)(context) == CUDA_SUCCESS, "it is destroyed");
        expect("Lost", 0);
    }
}

static void no_context() {
    PLogGpuTimeBegin(nullptr), PLogGpuTimeEnd(nullptr);
    view();
    unsigned flags = 0;
    int active = 1;
    DRIVER(cuDevicePrimaryCtxGetState)(0, &flags, &active);
    check(!active, "PLog made no context");
}

static void last_error() {
    cudaStream_t stream = new_stream();
    check(cudaSetDevice(-1) == cudaErrorInvalidDevice, "the program makes an error");
    launch_in("Timed", stream, 50);
    view();
    check(cudaGetLastError() == cudaErrorInvalidDevice, "its error is still there");
    expect("Timed", 50);
}

static __global__ void fail() {
    __trap();
}

static void failed_kernel() {
    cudaStream_t stream = warm_stream();
    PLogGpuTimeBegin(stream);
    fail<<<1, 1, 0, stream>>>();
    PLogGpuTimeEnd(stream);
    view();
    check(cudaStreamSynchronize(stream) == cudaErrorLaunchFailure, "the program sees its kernel's failure");
    check(PLogFinalize() == PLOG_SUCCESS, "the report is written");
    std::exit(0);
}

static void forked_child() {
    cudaStream_t stream = warm_stream();
    launch_in("Parent", stream, 50);
    std::fflush(stdout);
    if (fork() == 0)
        _exit(PLogFinalize());
    int status = 1;
    check(wait(&status) > 0 && status == 0, "the child ends well");
    CHECK(cudaStreamSynchronize(stream));
    expect("Parent", 50);
}

static void exit_without_finalize() {
    launch_in("Unread", warm_stream(), 50);
    std::exit(0);
}

// CMake reads the names from this table.
static const std::map<std::string, void (*)()> cases = {
    {"accuracy_and_cost", accuracy_and_cost},
    {"never_waits", never_waits},
    {"fence", fence},
    {"streams", streams},
    {"threads", threads},
    {"capture", capture},
    {"reset", reset},
    {"own_contexts", own_contexts},
    {"no_context", no_context},
    {"last_error", last_error},
    {"failed_kernel", failed_kernel},
    {"forked_child", forked_child},
    {"exit_without_finalize", exit_without_finalize},
};

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    if (!has_gpu())
        return skipped;
    check(argc == 2 && cases.count(argv[1]), "the one argument names a case");
    cases.at(argv[1])();
    CHECK(cudaGetLastError());
    PLogFinalize();
    return 0;
}
