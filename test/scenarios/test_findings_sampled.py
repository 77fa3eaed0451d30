"""The findings for a program that marks nothing. Each fault is planted, and is most of its run."""

import json
import math
import os
import shutil
import subprocess
import tempfile
import unittest

from harness import BUILD, PLOGPERF, launcher, needs_yajl, needs_mpi, only
from sampled import LONGEST_PERIOD, RUN, SOURCES, QuietCase, on_the_real_machine

CPUS = [str(cpu) for cpu in sorted(os.sched_getaffinity(0))]


@needs_mpi
@on_the_real_machine
@unittest.skipIf(len(CPUS) < 2, "needs two CPUs")
class Unmodified(QuietCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.mkdtemp(prefix="plog-test-")
        cls.addClassCleanup(shutil.rmtree, folder)
        cls.program = os.path.join(folder, "faulty")
        subprocess.run([os.environ["TEST_MPICC"], "-O2", "-fno-optimize-sibling-calls", SOURCES / "faulty.c", "-lm",
                        "-o", cls.program], check=True)

    def run_on(self, cpus, fault):
        """Starts one rank on each of the CPUs."""
        ranks = [[":", "-n", "1", "taskset", "-c", cpu, *RUN, self.program, fault] for cpu in cpus]
        self.execute([*launcher(1), *sum(ranks, [])[3:]])
        self.found = self.profile()
        self.assertLessEqual(sum(each["cost"] for each in self.found["findings"]), self.found["run"]["time"]["max"])

    def finding(self, kind, **keys):
        """The machine may add noise of its own."""
        kinds = [each for each in self.found["findings"] if each["kind"] != "noise" or kind == "noise"]
        self.assertTrue(kinds, self.found["verdict"])
        self.assertEqual({key: kinds[0].get(key) for key in ("kind", *keys)}, dict(kind=kind, **keys), kinds)
        return kinds[0]

    def assert_cost(self, finding, planted):
        """Allows four standard errors of the samples, and what the machine took from the run."""
        lost = self.found["breakdown"]["descheduled"]["sum"]
        self.assertAlmostEqual(finding["cost"], planted, delta=4 * math.sqrt(planted * LONGEST_PERIOD / 3) + lost)

    def test_imbalance_names_the_programs_function_and_the_library_routine_in_a_clause(self):
        self.run_on(CPUS[:2], "routine")
        finding = self.finding("imbalance", rank=1, function="react", site="MPI_Barrier from main")
        self.assertRegex(finding["text"], r"in react \((mostly|partly) in \w*pow\w*\).* while rank 0 waits")
        self.assert_cost(finding, 24 * 0.03 / 2)
        self.assertEqual(self.found["verdict"]["bound"], "mpi_wait")

    def test_ranks_that_take_turns_are_no_communication_and_mpis_clock_is_their_work(self):
        self.run_on(CPUS[:2], "turns")
        self.assert_cost(self.finding("moving_imbalance", function="watch_the_clock"), 24 * 0.03 / 2)

    def test_text(self):
        self.run_on(CPUS[:1], "text")
        self.assert_cost(self.finding("text", function="save"), 24 * 0.03)
        self.assertEqual(self.found["verdict"]["bound"], "text")

    def test_io_names_the_file(self):
        self.run_on(CPUS[:1], "io")
        self.assert_cost(self.finding("io", function="save", file=str(self.folder / "field.out")), 24 * 0.03)

    def test_sleeps_between_polls(self):
        self.run_on(CPUS[:2], "naps")
        self.assertIn("MPI_Wait", self.finding("polling", site="MPI_Test from nap_until_agreed")["advice"])

    def test_drift_without_steps(self):
        self.run_on(CPUS[:2], "growth")
        self.assert_cost(self.finding("drift", function="refine"), sum(range(100)) * 0.0002)

    def test_a_slow_period_without_steps(self):
        self.run_on(CPUS[:2], "spell")
        self.assert_cost(self.finding("spike", function="solve"), 15 * 0.042)

    def test_another_process_on_a_ranks_core_is_noise(self):
        with subprocess.Popen(["taskset", "-c", CPUS[0], "sh", "-c", "while :; do :; done"]) as rival:
            try:
                self.run_on(CPUS[:1], "none")
            finally:
                rival.kill()
        self.assertIn("other processes on that host", self.finding("noise", rank=0)["advice"])
        self.assertEqual(only(self.found["findings"])["kind"], "noise")

    def test_ranks_on_one_core_are_told_to_spread_out_if_the_host_has_room(self):
        self.run_on([CPUS[0]] * 2, "none")
        self.assertIn("Give each rank 1 core of its own", self.finding("binding")["advice"])

    @unittest.skipUnless(os.cpu_count() == len(CPUS) <= 8, "needs a small machine to itself")
    def test_more_ranks_than_cpus_are_told_to_use_fewer_and_their_work_is_no_saving(self):
        self.run_on(CPUS * 2, "none")
        self.assertRegex(json.dumps([self.found["verdict"], self.found["findings"]]),
                         f"Run {len(CPUS)} ranks on that host|{len(CPUS)} ranks would be no slower")
        self.assertLess(sum(each["cost"] for each in self.found["findings"]),
                        self.found["run"]["time"]["max"] - 2 * 100 * 0.008 + 2 * LONGEST_PERIOD)

    def test_the_tutorial_that_balances_itself_loses_its_imbalance(self):
        for words, kinds in (["fixed"], ["imbalance"]), ([], []):
            self.execute([*launcher(2), "--bind-to", "core", BUILD / "tutorials" / "balance", *words,
                          "-log_view=out.json"])
            found = [each["kind"] for each in self.profile()["findings"]]
            self.assertEqual([kind for kind in found if kind == "imbalance"], kinds)
        # Particles cost in proportion to their numbers, so the first rank's fair share is 1 over the root of 2.
        shares = sorted(self.profile()["history"]["values"][0]["max"])
        self.assertAlmostEqual(shares[len(shares) // 2] / 4000, math.sqrt(0.5), delta=0.12)

    @needs_yajl
    def test_a_saved_profile_keeps_the_verdict_and_the_advice(self):
        self.run_on(CPUS[:2], "routine")
        self.execute([PLOGPERF, "view", "out.json", "summary,json:again.json"])
        self.assertEqual(self.profile("again.json"), self.found)
        for text in self.found["verdict"]["text"], self.finding("imbalance")["advice"]:
            self.assertIn(text, " ".join(self.stdout.split()))
