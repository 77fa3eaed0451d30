// Needs a real NVIDIA GPU, and is skipped without one. PLog's device time must be within 2% of the program's own event
// timing, its timers may add 1% to a loop of 1 ms kernels, and a graph capture and a device reset must survive them.
#include <plog/plog.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

static const int skipped = 77;
static const int kernels = 200;

#define CHECK(call) check((call) == cudaSuccess, #call)

static void check(bool right, const char *what) {
    if (right)
        return;
    std::printf("FAILED: %s\n", what);
    std::exit(1);
}

__global__ void spin(unsigned long long nanoseconds) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < nanoseconds);
}

static void launch(cudaStream_t stream, bool timed) {
    if (timed)
        PLogGpuTimeBegin(stream);
    spin<<<1, 1, 0, stream>>>(1000000);
    if (timed)
        PLogGpuTimeEnd(stream);
}

static double seconds_for_loop(cudaStream_t stream, bool timed) {
    const auto start = std::chrono::steady_clock::now();
    for (int kernel = 0; kernel < kernels; kernel++)
        launch(stream, timed);
    CHECK(cudaStreamSynchronize(stream));
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

static double own_timing(cudaStream_t stream) {
    cudaEvent_t events[2 * kernels];
    for (cudaEvent_t &event : events)
        CHECK(cudaEventCreate(&event));
    for (int kernel = 0; kernel < kernels; kernel++) {
        CHECK(cudaEventRecord(events[2 * kernel], stream));
        launch(stream, false);
        CHECK(cudaEventRecord(events[2 * kernel + 1], stream));
    }
    CHECK(cudaStreamSynchronize(stream));
    double seconds = 0;
    for (int kernel = 0; kernel < kernels; kernel++) {
        float milliseconds = 0;
        CHECK(cudaEventElapsedTime(&milliseconds, events[2 * kernel], events[2 * kernel + 1]));
        seconds += milliseconds / 1e3;
    }
    return seconds;
}

static void capture_a_graph(cudaStream_t stream) {
    cudaGraph_t graph;
    size_t nodes = 0;
    launch(stream, true);
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch(stream, true);
    double unused;
    PLogStageGetMetric(PLOG_STAGE_MAIN, PLOG_METRIC_GPU_TIME, &unused);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
    check(nodes == 1, "the graph holds its kernel alone");
}

int main(int argc, char **argv) {
    int devices = 0;
    const cudaError_t error = cudaGetDeviceCount(&devices);
    if (error != cudaSuccess || devices == 0) {
        std::printf("SKIPPED: there is no GPU (%s)\n", cudaGetErrorString(error));
        return skipped;
    }
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    PLogInitialize(&argc, &argv);
    seconds_for_loop(stream, true);

    double measured = 0;
    PLogReset();
    seconds_for_loop(stream, true);
    PLogStageGetMetric(PLOG_STAGE_MAIN, PLOG_METRIC_GPU_TIME, &measured);
    const double difference = std::abs(measured / own_timing(stream) - 1);

    double plain = 1e9, timed = 1e9;
    for (int round = 0; round < 5; round++) {
        plain = std::min(plain, seconds_for_loop(stream, false));
        timed = std::min(timed, seconds_for_loop(stream, true));
    }
    std::printf("device time differs by %.3f%%; timers add %.3f%%\n", 100 * difference, 100 * (timed / plain - 1));
    check(difference <= 0.02, "device time within 2%");
    check(timed / plain <= 1.01, "at most 1% added");

    capture_a_graph(stream);
    launch(stream, true);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceReset());
    PLogFinalize();
    return 0;
}
