// What GPU timers cost on a real NVIDIA GPU, and what they read, for kernels of a known length.
#include "gpu.cuh"

int main(int argc, char **argv) {
    if (!has_gpu())
        return 0;
    PLogInitialize(&argc, &argv);
    cudaStream_t stream = new_stream();
    std::printf("%-10s %9s %9s %7s %12s %11s\n", "kernel, us", "plain, us", "timed, us", "ratio", "PLog reads",
                "own events");
    for (unsigned long long microseconds : {1000, 100, 10, 0}) {
        const Loop loop = measure_loop(stream, 1000 * microseconds, microseconds < 1000 ? 2000 : 200);
        std::printf("%10llu %9.2f %9.2f %7.3f %12.2f %11.2f\n", microseconds, 1e6 * loop.plain, 1e6 * loop.timed,
                    loop.timed / loop.plain, 1e6 * loop.device, 1e6 * own_timing(stream, 1000 * microseconds));
    }
    PLogFinalize();
    return 0;
}
