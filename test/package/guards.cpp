#include <plog/plog_scope.hpp>

#include <stdexcept>
#include <utility>

static plogperf::EventScope made_elsewhere() {
    plogperf::EventScope first("Moved");
    plogperf::EventScope second(std::move(first));
    return second;
}

static void throw_from_the_depths() {
    const plogperf::EventScope event(std::string("Thr") + "ows");
    const plogperf::EventScope moved = made_elsewhere();
    // None of these begins anything, so none may end anything.
    const plogperf::StageScope bad_stage(12345);
    const plogperf::EventScope bad_event(12345);
    const plogperf::EventScope no_event("");
    const plogperf::StageScope no_stage("");
    throw std::runtime_error("out");
}

static void step_three_times() {
    const plogperf::EventScope outer("Outer");
    const plogperf::StageScope stage("Loop");
    for (int number = 0; number < 3; number++) {
        try {
            const plogperf::StepScope step;
            throw_from_the_depths();
        } catch (const std::runtime_error &) {
            plogperf::EventScope after("After");
            after.end(2, 5);
            after.end();
        }
    }
}

int main(int argc, char **argv) {
    {
        const plogperf::StageScope too_early(PLOG_STAGE_STARTUP);
        PLogInitialize(&argc, &argv);
    }
    step_three_times();
    return PLogFinalize();
}
