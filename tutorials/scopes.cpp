// C++ guards. Each step searches for a square root, and gives up by an exception where there is none: the events, the
// stage and the step are all ended on the way out.
#include <plog/plog_scope.hpp>

#include <cmath>
#include <cstdio>
#include <stdexcept>

static double square_root(double number) {
    plogperf::EventScope newton("Newton");
    double root = 1;
    for (int iteration = 0; iteration < 50; iteration++) {
        if (std::abs(root * root - number) < 1e-12) {
            newton.end(1, iteration); // One call, and its iterations as the quantity.
            return root;
        }
        const plogperf::EventScope update("Update");
        root = (root + number / root) / 2;
        PLogFlops(3);
    }
    throw std::domain_error("no real root");
}

static void solve_all() {
    const plogperf::StageScope loop(PLOG_STAGE_TIME_LOOP);
    for (const double number : {2.0, -2.0, 9.0}) {
        try {
            const plogperf::StepScope step;
            std::printf("the root of %g is %.6f\n", number, square_root(number));
        } catch (const std::domain_error &error) {
            std::printf("%g has %s\n", number, error.what());
        }
    }
}

int main(int argc, char **argv) {
    PLogInitialize(&argc, &argv);
    solve_all();
    return PLogFinalize();
}
