"""-log_variance: the map, its patches and their causes, and the warnings while the job runs."""

import os
import re
import unittest

from harness import BUILD, TO_JSON, Case, needs_mpi

WATCHED = (*TO_JSON, "-log_view", "summary", "-log_variance")
MESSAGE, WRITE = 2, 5


def work(script, seconds, flops=100, name="Solve"):
    with script.event(name):
        script.wait(seconds), script.flops(flops)


def rounded(value):
    return round(value, 9) if isinstance(value, float) else value


def patches(profile, *keys):
    return [tuple(rounded(patch[key]) for key in keys) for patch in profile["variance"]["patches"]]


def with_slow_patch(victim):
    """Forty seconds at full speed, twenty at half speed, and forty more."""
    def body(script):
        slow = [2] * 10 if script.rank == victim else [1] * 20
        for seconds in [1] * 40 + slow + [1] * 40:
            work(script, seconds)
    return body


class Map(Case):
    def test_it_is_off_unless_asked_for(self):
        self.assertNotIn("variance", self.record(with_slow_patch(0)))

    def test_a_slow_patch_has_its_place_speed_and_cost(self):
        profile = self.record(with_slow_patch(0), 0, WATCHED)
        variance = profile["variance"]
        self.assertEqual((variance["coverage"], variance["bin_seconds"], variance["compute"][0][:200]),
                         (1, 0.5, [100] * 80 + [50] * 40 + [100] * 80))
        self.assertEqual(patches(profile, "rank", "activity", "start", "end", "performance", "cost"),
                         [(0, "compute", 40, 60, 0.5, 10)])
        self.assertEqual([(each["kind"], each["event"], rounded(each["cost"])) for each in profile["findings"]],
                         [("noise", "Solve", 10)])
        self.assertRegex(self.stdout, r"\nCompute\n  rank 0 +\|\.{26}.5{13}\.{27}\|\n")

    @needs_mpi
    def test_the_patch_is_on_its_rank_alone(self):
        profile = self.record(with_slow_patch(1), 3, WATCHED)
        self.assertEqual([set(band[:200]) for band in profile["variance"]["compute"]], [{100}, {100, 50}, {100}])
        self.assertEqual(patches(profile, "rank", "start", "end"), [(1, 40, 60)])

    @needs_mpi
    def test_a_rank_that_is_always_slow_is_measured_against_the_others(self):
        profile = self.record(lambda script: [work(script, 1 + script.rank) for _ in range(20)], 2, WATCHED)
        self.assertEqual(patches(profile, "rank", "performance", "cost"), [(1, 0.5, 20)])

    @needs_mpi
    def test_ranks_that_are_slow_together_are_one_finding(self):
        def body(script):
            with_slow_patch(script.rank)(script)
            for seconds in [1] * 10 + [1 + 2 * script.rank] + [1] * 10:
                work(script, seconds)

        finding, = self.record(body, 2, WATCHED)["findings"]
        self.assertIn("other ranks were slow then too", finding["text"])

    @needs_mpi
    def test_a_slow_patch_on_a_rank_with_time_to_spare_costs_nothing(self):
        def body(script):
            for number in range(100):
                seconds = [1, 2.5 if 20 <= number < 90 else 1, 3][script.rank]
                work(script, seconds, 300 if script.rank == 2 else 100)

        profile = self.record(body, 3, WATCHED)
        self.assertEqual(([(each["kind"], each["rank"]) for each in profile["findings"]], patches(profile, "rank")),
                         ([("imbalance", 2)], [(1,)]))

    def test_more_work_is_not_slowness(self):
        def body(script):
            for size in [1] * 20 + [3] * 20 + [1] * 20:
                work(script, size, 100 * size)

        profile = self.record(body, 0, WATCHED)
        self.assertEqual((set(profile["variance"]["compute"][0][:200]), patches(profile), profile["findings"]),
                         ({100}, [], []))

    def test_a_group_needs_five_samples(self):
        def body(script):
            for _ in range(4):
                work(script, 5, name="Four times")
            for _ in range(5):
                work(script, 1, name="Five times")

        self.assertEqual(self.record(body, 0, WATCHED)["variance"]["coverage"], 0.2)
        self.record(lambda script: work(script, 1), 0, WATCHED)
        self.assertIn("Performance map: empty", self.stdout)

    def test_slow_output_is_a_patch_and_slow_communication_is_not(self):
        def body(script):
            script.kind("Write", WRITE), script.kind("Halo", MESSAGE)
            for name in "Write", "Halo":
                for seconds in [1] * 20 + [4] * 3:
                    with script.event(name):
                        script.wait(seconds), script.quantity(1000)

        profile = self.record(body, 0, WATCHED)
        self.assertEqual(patches(profile, "activity", "start", "end", "cost"), [("io", 20, 32, 9)])
        self.assertEqual(set(profile["variance"]["communication"][0]), {None, 100, 25})

    def test_messages_are_compared_by_size(self):
        def body(script):
            script.kind("Halo", MESSAGE)
            for size in [1, 5] * 10:
                with script.event("Halo"):
                    script.wait(size), script.send(1000 * size)

        self.assertEqual(set(self.record(body, 0, WATCHED)["variance"]["communication"][0]), {None, 100})

    def test_paused_time_and_what_came_before_a_reset_are_left_out(self):
        def body(script):
            with_slow_patch(0)(script), script.reset()
            for number in range(20):
                with script.event("Solve"):
                    script.wait(1), script.flops(100)
                    script.pause(), script.wait(5 * (number == 15)), script.resume()

        profile = self.record(body, 0, WATCHED)
        self.assertEqual((patches(profile), rounded(profile["variance"]["coverage"])), ([], 0.8))

    def test_however_long_the_run_there_are_at_most_256_bins(self):
        profile = self.record(lambda script: [work(script, 1e5) for _ in range(1000)], 0, WATCHED)
        self.assertEqual((len(profile["variance"]["compute"][0]), profile["variance"]["bin_seconds"]), (191, 2**19))


class Causes(Case):
    """The CPU time is real, and the wall time scripted around it."""

    def causes(self, slow_cpu_seconds, flops):
        def body(script):
            for cpu_seconds, seconds in [(0.01, 0.01)] * 20 + [(slow_cpu_seconds, 0.03)] * 5:
                with script.event("Solve"):
                    script.compute(cpu_seconds), script.wait(seconds), script.flops(flops)

        profile = self.record(body, 0, WATCHED)
        # A loaded machine may add a switch of either sort.
        return [cause.replace(" or blocked", "") for cause, cost in patches(profile, "cause", "cost") if cost > 0.05]

    def test_wall_time_without_cpu_time_is_descheduling(self):
        self.assertEqual(self.causes(0.01, flops=100), ["descheduled"])

    def test_more_cpu_time_for_the_same_work_is_a_slower_core(self):
        self.assertEqual(self.causes(0.03, flops=100), ["slower core"])

    def test_with_no_work_declared_cpu_time_stands_for_it(self):
        self.assertEqual((self.causes(0.01, flops=0), self.causes(0.03, flops=0)), (["descheduled"], []))


class WhileRunning(Case):
    def test_a_slow_rank_says_so_ever_more_rarely(self):
        def body(script):
            for seconds in [1] * 20 + [2] * 100:
                work(script, seconds)

        self.record(body, 0, (*WATCHED, "-log_period", "10"))
        said = re.findall(r"PLog variance \(rank 0 on \S+\): computing ran at (\d+)% of its best from (\d+)\.",
                          self.stderr)
        self.assertEqual(said, [("50", str(start)) for start in (20, 30, 50, 90, 170)])

    def test_a_rank_above_four_fifths_says_nothing(self):
        self.record(lambda script: [work(script, seconds) for seconds in [1] * 20 + [1.2] * 100], 0,
                    (*WATCHED, "-log_period", "10"))
        self.assertEqual(self.stderr, "")


@needs_mpi
class Wrapped(Case):
    driver = (BUILD / "test" / "driver_wrapped",)

    def test_the_stretches_between_calls_are_fragments(self):
        def body(script):
            for number in range(60):
                slow = script.rank == 1 and 20 <= number < 23
                script.wait(2 if slow else 1), script.flops(100), script.MPI_Bcast(8)
                script.wait(3), script.flops(100), script.MPI_Sendrecv_replace(8)

        self.assertEqual(sorted(patches(self.record(body, 2, WATCHED), "rank", "start", "end", "cost")),
                         [(1, start, start + 2, 1) for start in (80, 85, 90)])


@needs_mpi
@unittest.skipUnless(os.environ.get("TEST_PAPI"), "built without PAPI")
class Instructions(Case):
    def test_they_count_for_more_than_what_is_declared(self):
        def kinds(instructions):
            def write(script):
                script.load(BUILD / "test" / "devices" / "libdefined_events.so"), script.scripted_clock(0)
                script.mpi_init(), script.initialize()
                for _ in range(20):
                    with script.event("Solve"):
                        script.wait(1 + script.rank), script.flops(100), script.device(instructions[script.rank], 0)
                script.finalize(), script.mpi_finalize()

            self.drive(write, 2, (*WATCHED, "-log_counters", "sde:::test::INSTRUCTIONS"))
            return [each["kind"] for each in self.profile()["findings"]], patches(self.profile(), "rank")

        self.assertEqual(kinds([1000, 1000]), (["noise"], [(1,)]))
        self.assertEqual(kinds([1000, 2000]), (["imbalance"], []))
