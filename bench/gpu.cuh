// What the benchmark and the tests for a real NVIDIA GPU share.
#ifndef GPU_CUH
#define GPU_CUH

#include <plog/plog.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call) == cudaSuccess, #call)

static const unsigned long long millisecond = 1000000;

inline void check(bool right, const char *what) {
    if (right)
        return;
    std::printf("FAILED: %s (CUDA's last error: %s)\n", what, cudaGetErrorString(cudaPeekAtLastError()));
    std::exit(1);
}

inline bool has_gpu() {
    int devices = 0;
    const cudaError_t error = cudaGetDeviceCount(&devices);
    if (error != cudaSuccess || devices == 0)
        std::printf("SKIPPED: there is no GPU (%s)\n", cudaGetErrorString(error));
    return error == cudaSuccess && devices > 0;
}

__device__ inline unsigned long long device_clock() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Runs for that long, or until the host sets `stop`.
static __global__ void spin(unsigned long long nanoseconds, const volatile int *stop = nullptr) {
    const unsigned long long start = device_clock();
    while (device_clock() - start < nanoseconds && !(stop && *stop))
        continue;
}

// Also loads the kernel, which CUDA puts off until its first launch.
inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, flags));
    spin<<<1, 1, 0, stream>>>(0);
    CHECK(cudaStreamSynchronize(stream));
    return stream;
}

inline void launch(cudaStream_t stream, unsigned long long nanoseconds, bool timed = true) {
    if (timed)
        check(PLogGpuTimeBegin(stream) == PLOG_SUCCESS, "a timer begins");
    spin<<<1, 1, 0, stream>>>(nanoseconds);
    if (timed)
        check(PLogGpuTimeEnd(stream) == PLOG_SUCCESS, "a timer ends");
}

inline double device_seconds() {
    double seconds = 0;
    PLogStageGetMetric(PLOG_STAGE_MAIN, PLOG_METRIC_GPU_TIME, &seconds);
    return seconds;
}

template <typename Work> double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Seconds for each kernel of a loop.
struct Loop {
    double plain = 1e9, timed = 1e9, device = 1e9;
};

// The loops with and without timers take turns, and each figure is the least of five.
inline Loop measure_loop(cudaStream_t stream, unsigned long long nanoseconds, int kernels) {
    const auto run = [&](bool timed) {
        return seconds_for([&] {
            for (int kernel = 0; kernel < kernels; kernel++)
                launch(stream, nanoseconds, timed);
            CHECK(cudaStreamSynchronize(stream));
        });
    };
    Loop loop;
    for (int round = 0; round < 5; round++) {
        const double before = device_seconds();
        loop.plain = std::min(loop.plain, run(false) / kernels);
        loop.timed = std::min(loop.timed, run(true) / kernels);
        loop.device = std::min(loop.device, (device_seconds() - before) / kernels);
    }
    return loop;
}

// The device time of each kernel of the same loop, by a program's own events.
inline double own_timing(cudaStream_t stream, unsigned long long nanoseconds) {
    const int kernels = 200;
    cudaEvent_t events[kernels][2];
    for (auto &pair : events)
        for (cudaEvent_t &event : pair)
            CHECK(cudaEventCreate(&event));
    for (auto &pair : events) {
        CHECK(cudaEventRecord(pair[0], stream));
        launch(stream, nanoseconds, false);
        CHECK(cudaEventRecord(pair[1], stream));
    }
    CHECK(cudaStreamSynchronize(stream));
    double seconds = 0;
    for (auto &pair : events) {
        float milliseconds = 0;
        CHECK(cudaEventElapsedTime(&milliseconds, pair[0], pair[1]));
        seconds += milliseconds / 1e3;
        for (cudaEvent_t event : pair)
            CHECK(cudaEventDestroy(event));
    }
    return seconds / kernels;
}

#endif
