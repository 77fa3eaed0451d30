// The heat solver's stencil on a GPU, stepped explicitly. The host only launches, so an event's host time is tiny; the
// timers give its device time without ever waiting. Run it as: heat_gpu -log_view
#include <plog/plog.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

static const int n = 2048;
static const int steps = 500;
static const double weight = 0.2;
static const double pi = 3.14159265358979323846;

// result = (a + bL) field, inside a border of zeros
__global__ void apply_stencil(double a, double b, const double *field, double *result) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
    const int row = n + 2;
    const int k = j * row + i;
    if (i <= n && j <= n)
        result[k] = (a - 4 * b) * field[k] + b * (field[k - 1] + field[k + 1] + field[k - row] + field[k + row]);
}

static void check(cudaError_t error) {
    if (error == cudaSuccess)
        return;
    std::fprintf(stderr, "heat_gpu: %s\n", cudaGetErrorString(error));
    PLogFinalize();
    std::exit(1);
}

static void copy(const char *name, void *to, const void *from, size_t bytes, cudaMemcpyKind way, cudaStream_t stream) {
    PLogRegionBegin(name);
    PLogGpuTimeBegin(stream);
    check(cudaMemcpyAsync(to, from, bytes, way, stream));
    PLogGpuTimeEnd(stream);
    if (way == cudaMemcpyHostToDevice)
        PLogCpuToGpu(bytes);
    else
        PLogGpuToCpu(bytes);
    PLogRegionEnd(name);
}

static void advance(double *&field, double *&next, cudaStream_t stream) {
    const dim3 block(32, 8);
    PLogStagePush(PLOG_STAGE_TIME_LOOP);
    for (int step = 0; step < steps; step++) {
        PLogStepBegin();
        PLogRegionBegin("Stencil");
        PLogGpuTimeBegin(stream);
        apply_stencil<<<dim3(n / block.x, n / block.y), block, 0, stream>>>(1, weight, field, next);
        PLogGpuTimeEnd(stream);
        PLogGpuFlops(6.0 * n * n);
        PLogRegionEnd("Stencil");
        std::swap(field, next);
        PLogStepEnd();
    }
    // Without this the loop would seem to take only as long as its launches.
    PLogRegionBegin("Wait for the GPU");
    check(cudaStreamSynchronize(stream));
    PLogRegionEnd("Wait for the GPU");
    PLogStagePop();
}

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    std::vector<double> values((n + 2) * (n + 2));
    const size_t bytes = values.size() * sizeof(double);
    for (int j = 1; j <= n; j++)
        for (int i = 1; i <= n; i++)
            values[j * (n + 2) + i] = std::sin(pi * i / (n + 1)) * std::sin(pi * j / (n + 1));
    const int middle = n / 2 * (n + 2) + n / 2;
    const double expected = values[middle] * std::pow(1 - 4 * weight * (1 - std::cos(pi / (n + 1))), steps);

    cudaStream_t stream;
    double *field, *next;
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&field, bytes));
    check(cudaMalloc(&next, bytes));
    check(cudaMemsetAsync(next, 0, bytes, stream));
    copy("Upload", field, values.data(), bytes, cudaMemcpyHostToDevice, stream);
    advance(field, next, stream);
    copy("Download", values.data(), field, bytes, cudaMemcpyDeviceToHost, stream);
    check(cudaStreamSynchronize(stream));

    const bool correct = std::abs(values[middle] - expected) < 1e-9;
    std::printf("the middle is %.9f: %s\n", values[middle], correct ? "correct" : "WRONG");
    PLogFinalize();
    return correct ? 0 : 1;
}
