"""Samples find planted CPU time, under the events that were open, and every viewer shows it."""

import json
import os
import re
import unittest

from harness import (BUILD, EMULATOR, MAIN, MPIEXEC, PLOGPERF, SOURCE, TO_JSON, fields, launcher, needs_yajl,
                     needs_mpi, only)
from sampled import LONGEST_PERIOD, PLANTED, ROUGH, RUN, SOURCES, QuietCase, on_the_real_machine

SHARES = dict(heavy=0.6, medium=0.3, light=0.1)
UNEVEN = """#include <mpi.h>
#include <unistd.h>
#include "spin.h"
SPINNER(everyone, 0.1)
SPINNER(straggler, 0.3)
int main(void) {
    int rank;
    usleep(300000);
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    everyone();
    if (rank == 1)
        straggler();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}"""


def seconds_in(profile, *ends):
    """The time of the stacks that pass through the names in this order, and end with the last."""
    return sum(time for path, time in profile.stacks().items()
               if path[-1:] == ends[-1:] and tuple(name for name in path if name in ends) == ends)


@unittest.skipIf(EMULATOR, "an emulator's threads and memory are not the program's")
class Planted(QuietCase):
    def check_shares(self, profile, names=None):
        for name, share in SHARES.items():
            function = profile.function(names[name] if names else name)
            self.assert_planted(function["time"]["mean"], share, name)
            # The rest is in reading the clock.
            self.assert_most(function["self"]["mean"], function["time"]["mean"], share * 200, 0.95)
        self.assertGreaterEqual(profile["sampling"]["complete"], 0.995)
        self.assert_adds_up(profile)

    def test_shares_of_60_30_and_10_percent(self):
        profile = self.sample(PLANTED, "shares")
        self.check_shares(profile)
        self.assertEqual((profile["sampling"]["rate"], profile["modules"][0]["name"]), (200, "planted"))
        self.assertGreater(profile["sampling"]["samples"], 1 / LONGEST_PERIOD)
        self.assertAlmostEqual(profile["run"]["cpu_time"]["mean"], 1, delta=0.1)

    @on_the_real_machine
    def test_a_loop_with_the_period_of_the_samples(self):
        """A fixed interval would all but miss one quarter. The bound allows four standard errors for 200 samples."""
        self.build("""#include "spin.h"
                   long due;
                   #define QUARTER(name) SPINNER(name, ((due += 1000000000 / 137 / 4) - cpu_nanoseconds()) / 1e9)
                   QUARTER(first) QUARTER(second) QUARTER(third) QUARTER(fourth)
                   int main(void) {
                       due = cpu_nanoseconds();
                       for (int turn = 0; turn < 3 * 137; turn++)
                           first(), second(), third(), fourth();
                   }""", "-fno-ipa-icf")
        self.execute([*RUN, "./a.out"], {"PLOG_SAMPLE_RATE": "137"})
        for name in "first", "second", "third", "fourth":
            self.assert_most(self.profile().function(name)["time"]["mean"], 3, 200, 0.25)

    def check_stripped(self, program):
        self.execute(["nm", program])
        starts = {name: int(start, 16) for start, name in re.findall(r"^(\w+) t (\w+)$", self.stdout, re.M)}
        self.execute(["strip", program, "-o", "bare"])
        self.check_shares(self.sample("./bare", "shares"), {name: f"bare+{starts[name]:#x}" for name in SHARES})

    @on_the_real_machine
    def test_a_stripped_function_is_named_by_its_start(self):
        self.check_stripped(os.path.relpath(PLANTED, self.folder))

    @on_the_real_machine
    @unittest.skipIf(MPIEXEC, "MPI cannot be linked statically here")
    def test_a_static_program(self):
        self.execute(["gcc", "-O2", "-static", "-D_GNU_SOURCE", f"-I{SOURCE}/include", SOURCES / "planted.c",
                      BUILD / "lib" / "libplogperf.a", "-lm", "-pthread", "-o", "whole"])
        self.check_shares(self.sample("./whole", "shares"))
        self.check_stripped("whole")

    @on_the_real_machine
    def test_a_closed_library_keeps_its_names(self):
        function = self.sample(ROUGH, "closed", "-log_sample_rate", "10000").function("spin_in_plugin")
        self.assertEqual(function["module"], "librough_plugin.so")
        self.assert_planted(function["time"]["mean"], 0.1)

    @on_the_real_machine
    def test_a_serial_program_that_knows_nothing_of_plog(self):
        self.build('#include "spin.h"\nint main(void) { SPIN(0.1); }')
        self.execute([*RUN, "./a.out"])
        self.assert_planted(self.profile().function("main")["time"]["mean"], 0.1)

    def test_stacks_hang_under_open_events_and_obey_pauses_and_resets(self):
        profile = self.sample(PLANTED, "events")
        self.assert_planted(seconds_in(profile, "Solve", "Assemble", "main", "in_event"), 0.15)
        self.assert_planted(seconds_in(profile, "Solve", "main", "in_no_event"), 0.11)
        self.assertEqual(seconds_in(profile, "Assemble", "in_no_event"), 0)
        self.assert_planted(seconds_in(profile, "Solve", "Team", "on_worker"), 0.2)
        self.assertEqual({"before_reset", "in_pause"} & {row["name"] for row in profile["functions"]}, set())
        self.assertEqual(profile.paths(), [(), ("Solve",), ("Solve", "Assemble"), ("Solve", "Team")])
        self.assertGreater(profile.part("threads_wait"), 0.1)
        self.assert_adds_up(profile)

    @on_the_real_machine
    @needs_mpi
    def test_the_rate_falls_after_two_seconds_and_the_time_stays_right(self):
        profile = self.sample(PLANTED, "lengthy")
        self.assertAlmostEqual(profile.function("lengthy")["time"]["mean"], 3, delta=0.06)
        # 385 samples come at 200 a second, and the rest at 100. The interval is drawn anew every 64 samples, from
        # within an eighth of the period, which gives their number a standard deviation of 8. One rate would give 600.
        self.assertLessEqual(profile["sampling"]["samples"], 385 + 100 * (3 - 385 / 200) + 4 * 8)

    def test_a_recursive_function_counts_once(self):
        profile = self.sample(PLANTED, "recursion")
        for name in "ping", "pong":
            self.assert_planted(profile.function(name)["time"]["mean"], 0.1)

    def test_a_sleep_in_a_pause_is_in_no_part(self):
        profile = self.sample(PLANTED, "paused")
        self.assertLess(profile.part("blocked"), LONGEST_PERIOD)
        self.assertGreater(profile.part("compute"), 0.2 - 2 * LONGEST_PERIOD)

    def test_a_run_with_no_sample_is_computing(self):
        profile = self.sample(PLANTED, "light", "-log_sample_rate=1")
        self.assertEqual(profile["sampling"]["samples"], 0)
        self.assert_planted(profile.part("compute"), 0.1)

    def test_time_with_signals_blocked_is_kept_and_not_guessed(self):
        profile = self.sample(PLANTED, "masked")
        # Each of the six stretches may lose a period.
        self.assertAlmostEqual(profile.function("(not sampled)")["self"]["mean"], 0.45, delta=6 * LONGEST_PERIOD)
        self.assert_adds_up(profile)

    @on_the_real_machine
    def test_the_breakdown_and_the_activity_tell_computing_sleeping_and_formatting_apart(self):
        profile = self.sample(PLANTED, "phases")
        for part in "compute", "blocked", "text":
            self.assertAlmostEqual(profile.part(part), 0.3, delta=3 * LONGEST_PERIOD, msg=part)
        activity = profile["activity"]
        middles = [sum(at * time for at, time in enumerate(activity[part])) / sum(activity[part])
                   for part in ("compute", "blocked", "text")]
        self.assertEqual(middles, sorted(middles))
        self.assertAlmostEqual(sum(activity["blocked"]), 0.3, delta=3 * LONGEST_PERIOD)
        self.assertLessEqual(len(activity["compute"]), 256)

    def test_no_samples_unless_asked_for_and_none_on_a_scripted_clock(self):
        self.execute([PLANTED, "nothing", *TO_JSON])
        self.assertLessEqual({"cpu_time", "max_resident"}, self.profile()["run"].keys())
        for profile in self.profile(), self.record(lambda script: script.wait(1), 0, (*TO_JSON, "-log_sample")):
            self.assertEqual({"sampling", "breakdown", "functions", "stacks", "activity"} & profile.keys(), set())

    def test_a_bad_rate_is_refused(self):
        self.execute([PLANTED, "nothing", "-log_sample_rate", "0"])
        self.assertIn("from 1 to 10000", only(self.printed_warnings()))


@unittest.skipIf(EMULATOR, "an emulator's threads and memory are not the program's")
class Viewers(QuietCase):
    def test_each_viewer_shows_the_functions_and_the_same_from_a_saved_profile(self):
        views = {"summary": "a.txt", "tree": "b.txt", "flamegraph": "c.txt", "html": "d.html"}
        self.sample(PLANTED, "events", "-log_view", ",".join(f"{view}:{file}" for view, file in views.items()))
        summary = self.text("a.txt")
        for label in "Verdict", "Time", "CPU use", "Peak memory", "I/O", "Samples", "planted":
            self.assertEqual(len(fields(summary, label)), 1, label)
        self.assertRegex(summary, r"\non_worker \(planted(, planted.c:\d+)?\) +~?[\d.]+ ms +[\d.]+%")
        self.assertRegex(self.text("b.txt"), r"\n    Assemble .*\n(.*\n)* +in_event ")
        folded = dict(line.rsplit(" ", 1) for line in self.text("c.txt").splitlines())
        self.assert_planted(sum(int(time) for stack, time in folded.items() if ";in_event" in stack
                                and stack.startswith(f"{MAIN};Solve;Assemble;")) / 1e6, 0.15)
        data = json.loads(re.search(r'id="data">(.*?)</script>', self.text("d.html"), re.S)[1])
        self.assertIn("in_event", [name for _, name, *_ in data["stacks"]])
        for view in ("summary", "tree", "flamegraph") if os.environ["TEST_YAJL"] else ():
            self.execute([PLOGPERF, "view", "--view", view, "out.json"])
            self.assertEqual(self.stdout, self.text(views[view]))

    @needs_yajl
    def test_the_mark_and_the_diff_follow_the_number_of_samples(self):
        profile = self.sample(PLANTED, "light")

        def save(name, samples, seconds):
            profile["sampling"].update(samples=samples, time=1)
            profile.function("light")["self"].update(min=seconds, max=seconds, mean=seconds, sum=seconds)
            (self.folder / name).write_text(json.dumps(profile))

        for samples, cell in (240, "~100.0 ms"), (260, "100.0 ms"):
            save("old.json", samples, 0.1)
            self.execute([PLOGPERF, "view", "old.json"])
            self.assertEqual(re.search(r"\nlight \(.*?\) +(\S+ ms)", self.stdout)[1], cell)
        # With 1,000 samples in a second, three standard errors of these changes are 45 and 48 ms.
        for seconds, change, note in (0.13, "+30.00 ms", ["noise"]), (0.16, "+60.00 ms", []):
            save("old.json", 1000, 0.1), save("new.json", 1000, seconds)
            self.execute([PLOGPERF, "diff", "old.json", "new.json"])
            row = only(fields(self.stdout, "light"))
            self.assertEqual((row[2], [cell for cell in row[5:] if cell != "-"]), (change, note))

    def test_a_snapshot_has_the_functions(self):
        self.execute([PLANTED, "light", "-log_sample", "-log_snapshot", "kept", "-log_period", "0.02"])
        self.assert_planted(self.profile("kept/rank-0.json").function("light")["time"], 0.1)


@needs_mpi
@on_the_real_machine
class Ranks(QuietCase):
    def test_functions_merge_over_ranks_and_mpi_is_one_frame(self):
        self.build(UNEVEN, compiler=os.environ["TEST_MPICC"])
        self.execute([*launcher(3), *RUN[:-1], "--snapshot", "kept", "--", "./a.out"])
        profile = self.profile()
        self.assert_planted(profile.function("everyone")["time"]["min"], 0.1)
        late = profile.function("straggler")["time"]
        self.assertEqual((late["max_rank"], late["min"], round(late["max"] / late["mean"], 6)), (1, 0, 3))
        self.assert_planted(late["max"], 0.3)
        self.assertEqual([path[-2:] for path in profile.stacks() if "MPI_Barrier" in path[:-1]], [])
        self.assertIn(("main", "MPI_Barrier"), profile.stacks())
        self.assertGreaterEqual(profile.part("mpi_wait") + profile.part("mpi_transfer"),
                                0.999 * profile.event("MPI_Barrier")["time"]["mean"])
        self.assertGreater(profile.part("mpi_wait"), profile.part("mpi_transfer"))
        self.assert_adds_up(profile)
        self.assertGreater(profile["run"]["before_init"]["min"], 0.29)
        self.assertGreater(profile["run"]["in_init"]["min"], 0)
        if os.environ["TEST_YAJL"]:
            self.execute([PLOGPERF, "view", "--view=merged.json", "kept"])
            self.assertEqual(self.profile("merged.json").function("straggler")["self"]["max_rank"], 1)

        self.execute([*launcher(2), *RUN[:-1], "--basic", "--", "./a.out"])
        self.assertEqual(("sampling" in self.profile(), self.profile().event_names()), (False, ["MPI_Barrier"]))
