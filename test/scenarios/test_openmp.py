"""How well unmodified OpenMP programs use their threads, from samples of planted CPU time."""

import os
import shutil
import tempfile
import unittest

from harness import BUILD, PLOGPERF, fields, launcher, needs_fortran, needs_yajl, needs_mpi, only
from sampled import LONGEST_PERIOD, RUN, SOURCES, QuietCase, on_the_real_machine

CPUS = sorted(os.sched_getaffinity(0))[:2]
TWO_THREADS = {"OMP_NUM_THREADS": "2"}
PASSIVE = {"OMP_WAIT_POLICY": "passive"}
needs_hwloc = unittest.skipUnless(os.environ.get("TEST_HWLOC") == "1", "built without hwloc")


def on_cpus(count):
    return ["taskset", "-c", ",".join(map(str, CPUS[:count]))]


@on_the_real_machine
@unittest.skipIf(len(CPUS) < 2, "needs two CPUs")
class TeamCase(QuietCase):
    compiler = ("gcc", "-fno-optimize-sibling-calls")

    @classmethod
    def setUpClass(cls):
        cls.built = tempfile.mkdtemp(prefix="plog-test-")
        cls.addClassCleanup(shutil.rmtree, cls.built)

    def team(self, *cases, cpus=2, environment=TWO_THREADS):
        program = os.path.join(self.built, "team")
        if not os.path.exists(program):
            self.execute([*self.compiler, "-O2", "-fopenmp", SOURCES / "team.c", "-o", program])
        self.execute([*on_cpus(cpus), *RUN, program, *cases], environment)
        return self.profile()

    def assert_efficiency(self, profile, working):
        """The run's own length is taken, because the machine may stretch it."""
        self.assertEqual(profile["openmp"]["threads"]["max"], 2)
        self.assertAlmostEqual(profile["efficiency"]["threads"], working / (2 * profile["run"]["time"]["mean"]),
                               delta=0.05)

    def assert_threads(self, profile, name, least, most):
        threads = only(region for region in profile["regions"] if region["name"] == name)["threads"]
        self.assertEqual(threads["count"], 2)
        for key, planted in dict(min=least, mean=(least + most) / 2, max=most).items():
            # A worker's first sample also stands for the time until its timer was made.
            self.assertAlmostEqual(threads[key], planted, delta=4 * LONGEST_PERIOD, msg=key)

    def assert_finding(self, profile, **expected):
        finding = only(profile["findings"])
        self.assertEqual({key: finding.get(key) for key in expected}, expected)
        return finding

    def assert_lopsided(self, profile, name):
        self.assert_efficiency(profile, 1.0)
        self.assert_threads(profile, name, 0.2, 0.8)
        finding = self.assert_finding(profile, kind="thread_imbalance", function=name, thread=1, rank=0)
        self.assertGreater(finding["cost"], 0.3 - 4 * LONGEST_PERIOD)


class OnGcc(TeamCase):
    def test_a_balanced_team_has_no_finding(self):
        for case in "balanced", "dynamic":
            profile = self.team(case)
            self.assert_efficiency(profile, 1.2)
            self.assertEqual([region["name"] for region in profile["regions"]], [case])
            self.assertEqual(profile["findings"], [])

    def test_waiting_is_seen_whether_it_spins_or_sleeps(self):
        for policy in "active", "passive":
            profile = self.team("lopsided", environment={**TWO_THREADS, "OMP_WAIT_POLICY": policy})
            self.assert_lopsided(profile, "lopsided")
            self.assertGreater(profile["openmp"]["waiting"]["mean"], 0.6 - 8 * LONGEST_PERIOD)

    def test_threads_that_take_turns_at_an_inner_barrier(self):
        profile = self.team("turns")
        self.assert_efficiency(profile, 1.0)
        self.assert_threads(profile, "turns", 0.5, 0.5)
        self.assert_finding(profile, kind="thread_imbalance", function="turns", thread=None)

    def test_tasks_belong_to_their_region(self):
        profile = self.team("tasks")
        self.assert_efficiency(profile, 1.0)
        self.assert_threads(profile, "tasks", 0.2, 0.8)
        self.assert_finding(profile, kind="thread_imbalance", function="tasks")

    def test_serial_code_is_named(self):
        profile = self.team("half_serial")
        self.assert_efficiency(profile, 1.8)
        self.assert_planted(profile["openmp"]["serial"]["mean"], 0.6)
        finding = self.assert_finding(profile, kind="serial", function="read_input")
        self.assert_planted(finding["cost"], 0.3)

    def test_a_sleeping_worker_is_in_the_team_and_another_thread_is_not(self):
        for binding in "false", "true":
            profile = self.team("idle_worker", environment={**TWO_THREADS, **PASSIVE, "OMP_PROC_BIND": binding})
            self.assert_efficiency(profile, 0.6)
            self.assert_finding(profile, kind="serial", function="read_input")


class OnLlvm(OnGcc):
    compiler = ("clang", "-fno-optimize-sibling-calls")


class Languages(TeamCase):
    compiler = ("g++", "-x", "c++")

    def test_cxx(self):
        self.assert_lopsided(self.team("lopsided"), "lopsided")

    @needs_fortran
    def test_fortran(self):
        self.build('#include "spin.h"\nvoid spin(double seconds) { SPIN(seconds); }', "-c")
        self.execute([os.environ["TEST_FORTRAN"], "-O2", "-fopenmp", SOURCES / "team.f90", "source.o"])
        self.execute([*on_cpus(2), *RUN, "./a.out"], TWO_THREADS)
        self.assert_lopsided(self.profile(), "solver::lopsided")


class Reports(TeamCase):
    def test_a_thread_that_is_blocked_in_its_own_code_is_not_waiting(self):
        profile = self.team("sleepers")
        self.assertEqual(profile["findings"], [])
        # The worker's time after the last look is lost, and looks come at least this often so early in a run.
        self.assertGreater(only(profile["regions"])["threads"]["min"], 0.9 - 0.15)

    def test_a_worker_without_samples_is_not_said_to_wait(self):
        profile = self.team("block_signals", "turns", environment={**TWO_THREADS, **PASSIVE})
        self.assertNotIn("efficiency", profile)
        self.assertEqual(profile["findings"], [])

    def test_an_uneven_event_explains_only_its_own_region(self):
        self.build("""#include "spin.h"
                   #include <omp.h>
                   __attribute__((noinline)) static void timed(void) {
                       #pragma omp parallel
                       {
                           PLogRegionBegin("Work");
                           SPIN(omp_get_thread_num() ? 1.2 : 0.1);
                           PLogRegionEnd("Work");
                       }
                   }
                   int main(int argc, char **argv) {
                       PLogInitialize(&argc, &argv);
                       timed();
                       #pragma omp parallel
                       SPIN(omp_get_thread_num() ? 0.8 : 0.1);
                       return PLogFinalize();
                   }""", "-fopenmp", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lplogperf")
        self.execute([*on_cpus(2), "./a.out", "-log_sample", "-log_view=out.json"], TWO_THREADS)
        self.assertEqual([finding.get("event") or finding["function"] for finding in self.profile()["findings"]
                          if finding["kind"] == "thread_imbalance"], ["Work", "main"])

    @needs_yajl
    def test_the_summary_and_the_page_show_a_saved_profile(self):
        profile = self.team("lopsided", "half_serial")
        self.execute([PLOGPERF, "view", "out.json", "--view", "summary,html:page.html,json:again.json"])
        self.assertEqual(self.profile("again.json"), profile)
        self.assertIn(f"2 OpenMP threads work for {100 * profile['efficiency']['threads']:.0f}%", self.stdout)
        self.assertEqual(fields(self.stdout, "OpenMP regions"),
                         [["Time", "Share", "Threads", "Thread min", "Thread mean", "Thread max"]])
        self.assertRegex(self.stdout, r"Serial, outside the regions .*\n-+\nread_input \(team\) ")
        self.assertIn(">OpenMP regions<", self.text("page.html"))

    def test_a_program_with_no_team_has_no_efficiency(self):
        profile = self.team("turns", environment={"OMP_NUM_THREADS": "1"}, cpus=1)
        self.assertNotIn("efficiency", profile)
        self.assertNotIn("threads", only(profile["regions"]))
        self.assertEqual(profile["findings"], [])


class Binding(TeamCase):
    def test_threads_on_one_cpu(self):
        profile = self.team("balanced", cpus=1)
        self.assert_efficiency(profile, 1.2)
        finding = self.assert_finding(profile, kind="binding", rank=0)
        self.assertRegex(finding["text"], r"more threads than CPUs .* 2 busy threads on (core|CPU) \d+\b")
        self.assertGreater(finding["cost"], 0.5)

    @needs_hwloc
    def test_cores_that_a_binding_leaves_unused(self):
        self.execute(["lscpu", "--parse=core"])
        if len({line for line in self.stdout.split() if line.isdigit()}) < 2:
            self.skipTest("needs two cores")
        finding = self.assert_finding(self.team("turns", cpus=1, environment={}), kind="binding")
        self.assertRegex(finding["text"], r"has only 1 busy thread on core \d+.* leaves \d+ cores? unused")

    @needs_hwloc
    @unittest.skipUnless(CPUS == [0, 1], "the made-up topology starts with CPUs 0 and 1")
    def test_the_core_of_an_idle_worker_is_not_unused(self):
        profile = self.team("leader_only", environment={**PASSIVE, "OMP_PROC_BIND": "true",
                                                        "HWLOC_SYNTHETIC": "pack:1 core:2 pu:1"})
        self.assert_finding(profile, kind="thread_imbalance", function="leader_only", thread=0)

    @needs_hwloc
    @unittest.skipUnless(CPUS == [0, 1], "the made-up topology starts with CPUs 0 and 1")
    def test_placement_is_in_hwlocs_terms(self):
        for topology, binding, placement in (
                ("pack:2 numa:1 core:1 pu:1", "true",
                 "2 busy threads on cores 0-1, one each (packages 0-1, NUMA nodes 0-1)"),
                ("pack:2 core:2 pu:2", "true", "2 busy threads on core 0 (package 0)"),
                ("pack:1 core:4 pu:1", "false", "2 busy threads on cores 0-1")):
            profile = self.team("turns", environment={**TWO_THREADS, "HWLOC_SYNTHETIC": topology,
                                                      "OMP_PROC_BIND": binding})
            self.assertEqual(only(profile["placements"])["name"], placement)


class Tutorial(TeamCase):
    def test_each_fault_is_the_first_finding(self):
        for fault in "thread_imbalance", "serial", "binding":
            self.execute([*on_cpus(2), BUILD / "tutorials" / "threads", fault, "-log_sample", "-log_view=out.json"])
            self.assertEqual(self.profile()["findings"][0]["kind"], fault)
        # Four threads share one CPU. Two CPUs would save half of the run, and four would save three quarters.
        profile = self.profile()
        self.assertAlmostEqual(profile["findings"][0]["cost"] / profile["run"]["time"]["max"], 0.625, delta=0.225)


@needs_mpi
class Hybrid(TeamCase):
    def test_ranks_have_their_own_placements_and_mpis_time_is_left_out(self):
        self.build("""#include "spin.h"
                   #include <mpi.h>
                   #include <unistd.h>
                   int main(int argc, char **argv) {
                       int rank;
                       MPI_Init(&argc, &argv);
                       MPI_Comm_rank(MPI_COMM_WORLD, &rank);
                       #pragma omp parallel if (rank == 0)
                       SPIN(rank == 0 ? 0.5 : 0);
                       usleep(rank == 1 ? 1000000 : 0);
                       MPI_Barrier(MPI_COMM_WORLD);
                       return MPI_Finalize();
                   }""", "-fopenmp", compiler=os.environ["TEST_MPICC"])
        rank = (PLOGPERF, "run", "--view", "summary,out.json", "--per-rank", "--", "./a.out")
        self.execute([*launcher(1), *on_cpus(2), *rank, ":", "-n", "1", *on_cpus(1), *rank], TWO_THREADS)
        profile = self.profile()
        self.assertEqual([(row["first_rank"], row["threads"]) for row in profile["placements"]], [(0, 2), (1, 1)])
        self.assertRegex(self.stdout, r"Placement +rank 0 has 2 busy threads on .*; rank 1 has 1 busy thread on ")
        first = profile["per_rank"][0]
        outside = first["time"] - first["breakdown"]["mpi_wait"] - first["breakdown"]["mpi_transfer"]
        self.assertAlmostEqual(profile["efficiency"]["threads"], 1.0 / (2 * outside), delta=0.05)
        self.assertNotIn("efficiency", profile["per_rank"][1])
