/* A Kokkos program that knows nothing of PLog. With an argument, it starts MPI before or after Kokkos. */
#include <Kokkos_Core.hpp>
#include <mpi.h>

#include <string>

static void compute() {
    const int cells = 100000;
    Kokkos::View<double *> field("field", cells), copy("copy", cells);
    for (int step = 0; step < 20; step++) {
        Kokkos::Profiling::pushRegion("Step");
        Kokkos::parallel_for(
            "Fill", cells, KOKKOS_LAMBDA(int at) { field(at) = at + step; });
        for (int turn = 0; turn < 3; turn++) {
            double total = 0;
            Kokkos::parallel_reduce(
                "Sum", cells, KOKKOS_LAMBDA(int at, double &sum) { sum += field(at); }, total);
        }
        Kokkos::deep_copy(copy, field);
        Kokkos::Profiling::popRegion();
    }
    Kokkos::parallel_scan(
        "Scan", cells, KOKKOS_LAMBDA(int at, double &sum, bool) { sum += field(at); });
}

int main(int argc, char **argv) {
    const std::string order = argc > 1 ? argv[1] : "";
    if (order == "before")
        MPI_Init(&argc, &argv);
    Kokkos::initialize(argc, argv);
    if (order == "after")
        MPI_Init(&argc, &argv);
    compute();
    Kokkos::finalize();
    return order.empty() ? 0 : MPI_Finalize();
}
