"""-log_counters, -log_memory and -log_ranges."""

import csv
import os
import resource
import shutil
import unittest

from harness import (BAD_OPTION, BUILD, EMULATOR, MAIN, PLOGPERF, RANK_COUNTS, SANITIZED, TO_JSON, Case, fields,
                     needs_mpi)

DEVICES = BUILD / "test" / "devices"
INSTRUCTIONS, CYCLES = "sde:::test::INSTRUCTIONS", "sde:::test::CYCLES"
PAGE = resource.getpagesize()


@unittest.skipUnless(os.environ.get("TEST_PAPI"), "built without PAPI")
class Papi(Case):
    def count(self, body, ranks=0, names=(INSTRUCTIONS, CYCLES), views="json:out.json", error=0):
        def write(script):
            script.load(DEVICES / "libdefined_events.so"), script.scripted_clock(0), script.device(999, 999)
            if ranks:
                script.mpi_init()
            script.initialize(error=error)
            body(script)
            script.finalize()
            if ranks:
                script.mpi_finalize()

        self.drive(write, ranks, ["-log_view", views, "-log_counters", ",".join(names)])
        return self.profile()

    def instructions(self, profile, stage=MAIN):
        rows = [profile.stage(stage), *profile.stage(stage)["events"]]
        return {row["name"]: row["counters"][INSTRUCTIONS]["sum"] for row in rows}

    def test_counts_are_exact_inclusive_and_reduced_over_ranks(self):
        def body(script):
            script.device(1, 0)
            with script.event("Outer"):
                script.device(10, 5)
                with script.event("Inner"):
                    script.device(300 * (script.rank + 1), 100 * (script.rank + 1))
                with script.stage("S"):
                    script.device(4000, 0)
            script.device(20000, 0)

        for ranks in RANK_COUNTS:
            profile = self.count(body, ranks, views="json:out.json,summary,csv:out.csv")
            shares = [rank + 1 for rank in range(max(ranks, 1))]
            self.assert_stat(profile.event("Inner")["counters"][CYCLES], [100 * share for share in shares])
            self.assert_stat(profile.event("Outer")["counters"][INSTRUCTIONS], [4010 + 300 * share for share in shares])
            self.assert_stat(profile.stage(MAIN)["counters"][INSTRUCTIONS], [20011 + 300 * share for share in shares])
            self.assertEqual((profile.event("Inner")["instructions_per_cycle"],
                              "instructions_per_cycle" in profile.stage("S")),
                             (3, False))
            self.assertIn([str(300 * sum(shares)), str(100 * sum(shares)), "3.00"], fields(self.stdout, "Inner"))
            row, = (row for row in csv.DictReader(self.text("out.csv").splitlines()) if row["event"] == "Inner")
            self.assertEqual(row[CYCLES + "_min"], "100")

    def test_each_thread_counts_for_its_own_events(self):
        def body(script):
            first, second = script.worker(1), script.worker(2)
            script.begin("Both"), first.begin("Both"), second.begin("Own")
            script.device(1, 0), first.device(2, 0), second.device(4, 0)
            first.end("Both"), first.device(8, 0), first.end_thread()
            second.end("Own"), script.end("Both")
            first.begin("Own"), first.device(16, 0), first.end("Own")

        self.assertEqual(self.instructions(self.count(body)), {MAIN: 23, "Both": 3, "Own": 20})

    def test_pauses_resets_overlap_and_views(self):
        def body(script):
            script.begin("A"), script.device(1000, 0), script.reset(), script.device(1, 0)
            script.pause(), script.device(2000, 0), script.resume()
            script.stage_active("Off", 0)
            with script.stage("Off"):
                script.device(4000, 0)
            script.begin("B"), script.device(2, 0), script.end("A"), script.device(4, 0), script.end("B")
            script.begin("Open"), script.device(8, 0), script.view("json:early.json"), script.device(16, 0)
            script.end("Open")

        profile = self.count(body)
        self.assertEqual((self.instructions(profile), profile.stage_names()),
                         ({MAIN: 31, "A": 3, "B": 6, "Open": 24}, [MAIN]))
        self.assertEqual(self.instructions(self.profile("early.json"))["Open"], 8)

    def test_counts_that_the_programs_own_shutdown_cuts_off_are_said_to_be_too_low(self):
        def body(script):
            with script.event("A"):
                script.device(1, 0)
            script.device("shut"), script.timed("B", 0)

        profile = self.count(body)
        self.assertEqual((self.instructions(profile)["A"], profile.warned()), (1, [("device", "PAPI's events", 1, 0)]))

    def test_a_counter_that_the_machine_lacks_is_named_and_the_others_go_on(self):
        def body(script):
            with script.event("A"):
                script.device(7, 0)

        profile = self.count(body, 0, ("PAPI_BOGUS", INSTRUCTIONS, "PAPI_L3_ICW", "page_faults"), error=BAD_OPTION)
        self.assertEqual((list(profile.event("A")["counters"]), self.instructions(profile)["A"]),
                         ([INSTRUCTIONS, "page_faults"], 7))
        self.assertEqual([each[:2] for each in profile.warned()], [
                         ("bad_option", "PAPI_BOGUS"), ("bad_option", "PAPI_L3_ICW")])
        self.assertEqual(self.stderr.count("cannot be counted here, and the run goes on"), 2)


class Kernel(Case):
    def test_rusage(self):
        def body(script):
            self.before = script.cpu_seconds()
            with script.event("Compute"):
                script.compute(0.05)
            self.after = script.cpu_seconds()
            with script.event("Touch"):
                script.touch(2000)
            with script.event("Nap"):
                for _ in range(20):
                    script.nap()

        profile = self.record(body, 0, (*TO_JSON, "-log_counters", "Page_Faults,rusage"))
        counts = {name: {key: stat["sum"] for key, stat in profile.event(name)["counters"].items()}
                  for name in profile.event_names()}
        self.assertEqual(list(counts["Nap"]), ["page_faults", "cpu_time", "voluntary_switches", "involuntary_switches"])
        self.assertTrue(0.05 <= counts["Compute"]["cpu_time"] <= self.after.value - self.before.value)
        self.assertGreaterEqual(counts["Nap"]["voluntary_switches"], 20)
        self.assertGreaterEqual(counts["Touch"]["page_faults"], 2000)
        self.assertLess(counts["Nap"]["page_faults"], 200)

    @unittest.skipIf(SANITIZED or EMULATOR, "a sanitizer's shadow memory is resident too, as is an emulator's code")
    def test_memory(self):
        def body(script):
            with script.event("Both"):
                with script.event("Take"):
                    script.touch(20000 * (script.rank + 1))
                with script.event("Give"):
                    script.touch(0)
            with script.event("Keep"):
                script.touch(5000)

        ranks = RANK_COUNTS[:2][-1]
        profile = self.record(body, ranks, (*TO_JSON, "-log_memory", "-log_view", "summary,:p,:d:ascii_info_detail"))
        most = 20000 * max(ranks, 1)
        for name, growth, shrinkage in ("Take", most, 0), ("Give", 0, most), ("Both", 0, 0), ("Keep", 5000, 0):
            self.assertAlmostEqual(profile.event(name)["memory_growth"]["max"] / PAGE, growth, delta=300)
            self.assertAlmostEqual(profile.event(name)["memory_shrinkage"]["max"] / PAGE, shrinkage, delta=300)
        peak = profile["run"]["peak_memory"]
        self.assertTrue(most * PAGE < peak["max"] < most * PAGE + 100e6)
        self.assertRegex(self.stdout,
                         r"(?s)\nPeak memory +[\d.]+ MiB resident.*\nResident memory in Main Stage +Grew by")
        self.assertIn(f"LocalMemory[{peak['max_rank']}] = {peak['max']:.0f}.\n", self.text("d"))
        self.assertRegex(self.text("p"), r"\nGive .* -\d+\n")

    def test_too_many_counters_and_a_part_that_is_not_there(self):
        shutil.copy((BUILD / "lib" / "libplogperf.so.0").resolve(), self.folder / "libplogperf.so.0")
        names = ",".join(["cpu_time", *(f"C{number}" for number in range(12))])
        self.driver = ("env", f"LD_PRELOAD={self.folder}/libplogperf.so.0", *self.driver)
        profile = self.record(lambda script: None, 0, (*TO_JSON, "-log_counters", names), BAD_OPTION)
        self.assertEqual(list(profile.stage(MAIN)["counters"]), ["cpu_time"])
        self.assertIn('"C11" is left out: a run takes 12 counters at most', self.stderr)
        self.assertRegex(self.stderr, '"C0" cannot be counted .*(PLOGPERF_PAPI|does not exist)')


class Ranges:
    def ranges(self, body, ranks=0):
        def write(script):
            for library in self.libraries:
                script.load(library)
            if ranks:
                script.mpi_init()
            script.initialize(), body(script), script.finalize(error=None)
            if ranks:
                script.mpi_finalize()

        self.drive(write, ranks, ["-log_ranges"],
                   environment={"NVTX_INJECTION64_PATH": str(DEVICES / "libnvtx_tool.so")})
        return self.stdout.replace("push ", "(").replace("pop", ")").replace("\n", "")

    def test_they_nest_when_events_overlap_and_when_some_are_left_open(self):
        def body(script):
            script.deactivate("Off")
            with script.stage("S"):
                script.begin("A"), script.begin("B"), script.timed("Off", 0), script.end("A"), script.timed("C", 0)
                script.end("B")
            script.begin("D"), script.push("T"), script.end("D"), script.pop()
            script.worker(1).begin("Worker"), script.worker(1).end_thread()
            script.begin("Open")

        self.assertEqual(self.ranges(body), "(S(A(B))(C))(D(T))(T)(Worker)(Open)")
        self.assertEqual(self.stderr.count("(left_open"), 2)

    @needs_mpi
    def test_mpi_calls_are_not_mirrored(self):
        def body(script):
            with script.event("A"):
                script.MPI_Bcast(1)

        self.driver = (PLOGPERF, "run", "--view=out.json", "--", *self.driver)
        self.assertEqual((self.ranges(body, 1), self.profile().paths()[-1]), ("(A)", ("A", "MPI_Bcast")))


@unittest.skipUnless(os.environ.get("TEST_CUDART"), "built without CUDA")
class Nvtx(Ranges, Case):
    libraries = []


@unittest.skipUnless(os.environ.get("TEST_HIP"), "built without HIP")
class Roctx(Ranges, Case):
    libraries = [DEVICES / "libstand_in_hip_6.so", os.environ.get("TEST_HIP")]
