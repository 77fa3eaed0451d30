"""The sites collector: MPI calls by their paths, their waiting, the efficiencies and the traffic."""

import collections
import math
import os
import random
import re
import unittest

from harness import (BUILD, MAIN, PLOGPERF, PLOGPERF_RUN, PROGRAMS, SOURCE, TO_JSON, Case, fields, launcher,
                     needs_fortran, needs_yajl, needs_mpi, only)

HAS_LINES = bool(os.environ.get("TEST_LIBDW"))
needs_libdw = unittest.skipUnless(HAS_LINES, "built without libdw")


def line_of(comment, file="sites.c"):
    lines = (SOURCE / "test" / "mpi" / file).read_text().splitlines()
    return only(number for number, line in enumerate(lines, 1) if line.endswith(f"/* {comment} */"))


def site(profile, call, *callers):
    return only(row for row in profile["sites"]
                if row["call"] == call and row["callers"][:len(callers)] == list(callers))


@needs_mpi
class Paths(Case):
    def run_case(self, name, ranks, program="sites", options=()):
        self.execute([*launcher(ranks), *PLOGPERF_RUN[:-1], "--view", "summary:out.txt", *options, "--",
                      PROGRAMS / program, name])
        return self.profile()

    def test_two_callers_of_one_helper_are_two_sites(self):
        for program, ranks in ("sites", 2), ("sites_unoptimized", 3):
            profile = self.run_case("paths", ranks, program)
            found = {tuple(row["callers"]): (row["count"]["min"], row["count"]["max"], row["bytes"]["sum"] / ranks)
                     for row in profile["sites"] if row["call"] == "MPI_Sendrecv"}
            self.assertEqual(found, {("shift", "halo", "paths", "main"): (30, 30, 3000),
                                     ("shift", "transpose", "paths", "main"): (10, 10, 10240),
                                     ("shift", "halo", "with_array", "paths", "main"): (15, 15, 1500),
                                     ("shift", "transpose", "with_array", "paths", "main"): (15, 15, 15360)})
            times = [row["time"]["sum"] for row in profile["sites"] if row["call"] == "MPI_Sendrecv"]
            self.assertAlmostEqual(sum(times), profile.event("MPI_Sendrecv")["time"]["sum"], delta=1e-3 * sum(times))

    @needs_libdw
    def test_a_site_has_the_line_of_its_call_and_its_inlined_callers(self):
        profile = self.run_case("paths", 2)
        for row, comment in ((site(profile, "MPI_Sendrecv", "shift", "halo", "paths"), "A"),
                             (site(profile, "MPI_Allreduce", "inlined_sum", "paths", "main"), "B")):
            self.assertEqual((os.path.basename(row["file"]), row["line"]), ("sites.c", line_of(comment)))
        self.assertIn(f"MPI_Sendrecv in shift (sites.c:{line_of('A')}) < halo < with_array", self.text("out.txt"))

    @needs_fortran
    def test_a_fortran_site_starts_at_the_program_and_not_in_the_bindings(self):
        for binding in "HEADER", "MODULE", "F08":
            profile = self.run_case("", 2, f"bindings_{binding}")
            self.assertEqual(sum(row["count"]["sum"] for row in profile["sites"]),
                             sum(event["count"]["sum"] for event in profile.stage(MAIN)["events"]))
            for row in profile["sites"]:
                self.assertEqual(row["callers"][-1], "main")
                self.assertNotRegex(row["callers"][0], "(?i)mpi")
                self.assertTrue(not HAS_LINES or row["file"].endswith("bindings.F90"), row)

    def test_what_overflows_is_kept_as_other_and_a_costly_site_still_finds_room(self):
        profile = self.run_case("many", 2)
        self.assertLessEqual(len([row for row in profile["sites"] if row["callers"] != ["other"]]), 256)
        self.assertEqual(sum(row["count"]["sum"] for row in profile["sites"]), 2 * 2 * 2**13 + 2 * 12)
        late = site(profile, "MPI_Barrier", "late")
        self.assertEqual((late["count"]["sum"], late["last"]["rank"]), (2 * 4, 1))
        self.assertIn("MPI_Send in other places", self.text("out.txt"))

    def test_a_coroutine_has_its_own_callers(self):
        self.assertEqual(site(self.run_case("on_own_stack", 2), "MPI_Sendrecv")["callers"],
                         ["shift", "halo", "in_coroutine"])

    def test_cpp_callers_are_demangled(self):
        self.compile("""#include <mpi.h>
            namespace solver { template <int N> struct Grid { void sync(int) { MPI_Barrier(MPI_COMM_WORLD); } }; }
            int main() { MPI_Init(0, 0); solver::Grid<3>().sync(1); return MPI_Finalize(); }""",
                     "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX", "-lstdc++", "-o", "grid",
                     compiler=os.environ["TEST_MPICC"], name="grid.cpp")
        self.assertEqual(only(self.run_case("", 2, self.folder / "grid")["sites"])["callers"],
                         ["solver::Grid<3>::sync", "main"])

    def test_threads_add_up(self):
        row = site(self.run_case("threads", 2), "MPI_Barrier", "on_thread")
        self.assertEqual((row["count"]["min"], row["count"]["max"], row["wait"]["max"]), (3000, 3000, 0))

    def test_the_matrix_and_the_sizes_equal_hand_arithmetic(self):
        for ranks in 2, 3, 5:
            sent = []
            for rank in range(ranks):
                half = range(rank % 2, ranks, 2)
                sent += [(rank, (rank + 1) % ranks, 0), (rank, (rank - 1) % ranks, 1),
                         (rank, half[(rank // 2 + 1) % len(half)], 1024)]
                sent += [(rank, odd, 1025) for odd in range(1, ranks, 2) if rank % 2 == 0]
                sent += [(rank, 0, 24)] * (3 if rank else 0)
            profile = self.run_case("traffic", ranks)
            traffic = profile["traffic"]
            for key, amount in ("messages", len), ("bytes", sum):
                self.assertEqual(traffic[key], [[amount([size for *ends, size in sent if ends == [sender, receiver]])
                                                 for receiver in range(ranks)] for sender in range(ranks)])
                self.assertEqual(traffic["inside_hosts"][key], amount([size for *_, size in sent]))
            counts = collections.Counter(size for *_, size in sent)
            self.assertEqual(traffic["sizes"], [dict(up_to=limit, messages=counts[size], bytes=size * counts[size])
                                                for size, limit in ((0, 0), (1, 1), (24, 32), (1024, 1024),
                                                                    (1025, 2048))])
            self.assertEqual(traffic["ranks_per_band"], 1)
            self.assertEqual(site(profile, "MPI_Recv", "across")["bytes"]["sum"], 1025 * counts[1025])
            self.assertEqual(site(profile, "MPI_Barrier", "across")["upper_wait"], 0)

    def test_the_share_inside_a_host_leaves_out_other_hosts(self):
        self.execute([*launcher(4), *PLOGPERF_RUN, PROGRAMS / "sites", "traffic"], {"MPIR_CVAR_NUM_CLIQUES": "2"})
        if "MPICH" not in self.profile()["machine"]["mpi"]:
            self.skipTest("only MPICH can pretend to have two hosts")
        # The even ranks are one host and the odd ranks another: the halves' messages stay, and rank 2's to rank 0.
        self.assertEqual(self.profile()["traffic"]["inside_hosts"], dict(messages=4 + 3, bytes=4 * 1024 + 3 * 24))

    def test_a_late_rank_is_named_with_what_it_ran(self):
        profile = self.run_case("late", 2)
        for call in "MPI_Barrier", "MPI_Reduce":
            self.assertEqual(site(profile, call)["last"]["rank"], 1)
            self.assertEqual(site(profile, call)["last"]["functions"][0], "dawdle")
        # The receive waits every time, so no call of its own shows what the transfer costs.
        receive = site(profile, "MPI_Recv")
        self.assertAlmostEqual(receive["wait"]["max"], receive["time"]["max"], delta=4 * 21e-6)
        self.assertEqual([site(profile, call)["upper_wait"] > 0 for call in ("MPI_Barrier", "MPI_Reduce", "MPI_Recv")],
                         [False, True, True])
        # Rank 0 also waits in MPI_Finalize, which has no site and whose share of the breakdown is sampled.
        self.assertLessEqual(sum(row["wait"]["mean"] for row in profile["sites"]), profile.part("mpi_wait") + 1e-9)
        self.assertLessEqual(profile.part("mpi_wait"), profile["mpi_time"]["wait"]["mean"] + 1e-9)
        self.assertRegex(re.sub(r"\s+", " ", self.text("out.txt")),
                         r"MPI_Barrier in late[^:]*(:\d+\))?[^:]*: rank 1 comes last, .* Meanwhile it runs dawdle")

    def test_waiting_in_mpi_finalize_is_not_useful(self):
        profile = self.run_case("late_at_end", 2)
        # Rank 0 does nothing but wait, for the 0.3 s that rank 1 sleeps.
        self.assertGreater(profile["mpi_time"]["wait"]["max"], 0.8 * profile["run"]["time"]["max"])
        self.assertLess(profile["efficiency"]["load_balance"], 0.6)

    def test_communicators_that_are_founded_alike_are_told_apart(self):
        row = site(self.run_case("groups", 3), "MPI_Barrier")
        self.assertEqual((row["upper_wait"], row["wait"]["max_rank"], row["last"]["rank"]), (0, 0, 2))

    def test_derived_types_are_counted_on_a_communicator_from_a_request(self):
        self.assertEqual(self.run_case("derived_types", 2)["traffic"]["bytes"], [[0, 132], [132, 0]])

    def test_an_invalid_handle_raises_only_the_calls_own_error(self):
        self.run_case("invalid_handles", 1)
        self.assertEqual(self.stdout, "4 errors\n")

    def test_it_can_be_turned_off(self):
        for option in "--basic", "--sites=off":
            self.assertFalse({"sites", "traffic", "efficiency"} & self.run_case("paths", 2, options=[option]).keys())

    @needs_yajl
    def test_a_saved_profile_shows_the_same(self):
        self.run_case("late", 2)
        self.execute([PLOGPERF, "view", "out.json", "summary:again.txt,json:again.json"])
        self.assertEqual(self.text("again.txt"), self.text("out.txt"))
        for key in "sites", "traffic", "efficiency", "mpi_time", "stage_mpi_time":
            self.assertEqual(self.profile("again.json")[key], self.profile()[key])


def meet(script, works, transfer, comm="world", rank=None):
    """Each rank works for its milliseconds, and all leave the collective `transfer` after the last has come."""
    own = works[script.rank if rank is None else rank]
    script.timed("Work", own / 1000)
    script.allreduce_takes(round((max(works) - own + transfer) * 1e6))
    script.MPI_Allreduce("sum", "double", comm)


@needs_mpi
class Waiting(Case):
    driver = (BUILD / "test" / "driver_wrapped",)

    def measure(self, body, ranks, *options):
        def whole(script):
            body(script)
            script.allreduce_takes(0)
        return self.record(whole, ranks, (*TO_JSON, "-log_view", "summary:out.txt", "-log_sites", *options))

    def assert_seconds(self, stat, milliseconds):
        for key, value in ("min", min(milliseconds)), ("max", max(milliseconds)), ("sum", sum(milliseconds)):
            self.assertAlmostEqual(stat[key], value / 1000, delta=1e-9, msg=key)

    def test_waiting_and_the_efficiencies_equal_hand_arithmetic(self):
        for ranks in 2, 3, 5:
            def body(script):
                with script.stage("Steady"):
                    for _ in range(4):
                        meet(script, [10 * (1 + rank) for rank in range(ranks)], 1)
                with script.stage("In turns"):
                    for step in range(ranks):
                        meet(script, [12 if rank == step else 2 for rank in range(ranks)], 3)
            profile = self.measure(body, ranks)
            row = site(profile, "MPI_Allreduce")
            waits = [40 * (ranks - 1 - rank) + 10 * (ranks - 1) for rank in range(ranks)]
            self.assert_seconds(row["wait"], waits)
            self.assert_seconds(row["time"], [wait + 4 + 3 * ranks for wait in waits])
            self.assertEqual(row["upper_wait"], 0)
            steady = dict(mean=20 * (ranks + 1), most=40 * ranks, transfer=4, time=40 * ranks + 4)
            in_turns = dict(mean=10 + 2 * ranks, most=10 + 2 * ranks, transfer=3 * ranks, time=15 * ranks)
            for found, known in ((profile.stage("Steady"), steady), (profile.stage("In turns"), in_turns),
                                 (profile, {key: steady[key] + in_turns[key] for key in steady})):
                mean, most, transfer, time = known.values()
                expected = dict(parallel=mean / time, load_balance=mean / most, communication=most / time,
                                serialization=most / (time - transfer), transfer=1 - transfer / time)
                self.assertEqual(found["efficiency"].keys(), expected.keys())
                for key, value in expected.items():
                    self.assertAlmostEqual(found["efficiency"][key], value, msg=key)
            self.assertEqual(fields(self.text("out.txt"), "In turns")[-1][1], "100.0%")

    def test_the_last_rank_and_its_event_are_named(self):
        def body(script):
            for step in range(8):
                script.timed("Small", 0.001)
                meet(script, [1, 11, 1] if step < 6 else [1, 1, 11], 1)
        last = site(self.measure(body, 3), "MPI_Allreduce")["last"]
        self.assertEqual(last, dict(rank=1, percent=75, functions=[], events=["Work"]))
        self.assertIn('rank 1 comes last, for 75% of the waiting. Meanwhile it runs "Work".',
                      re.sub(r"\s+", " ", self.text("out.txt")))

    def test_an_enclosing_events_own_time_is_not_given_to_a_short_event_before_it(self):
        def body(script):
            for _ in range(40):
                with script.event("Jacobian"):
                    script.timed("Scatter", 0.0005), script.wait([0.001, 0.011][script.rank])
                    with script.event("Assembly"):
                        script.allreduce_takes([11, 1][script.rank] * 10**6)
                        script.MPI_Allreduce("sum", "double", "world")
        self.assertEqual(site(self.measure(body, 2), "MPI_Allreduce")["last"]["events"], ["Jacobian"])

    def test_a_last_rank_that_changes_is_said_to(self):
        self.measure(lambda script: [meet(script, [9 if rank == step % 3 else 1 for rank in range(3)], 1)
                                     for step in range(6)], 3)
        self.assertIn("the last rank changes", re.sub(r"\s+", " ", self.text("out.txt")))

    def test_the_parts_of_a_split_wait_apart(self):
        def body(script):
            # The odd ranks' transfer is the longer, and is no waiting.
            script.split(script.rank % 2, -script.rank)
            for _ in range(3):
                meet(script, *(([5, 9], 7) if script.rank % 2 else ([1, 2, 4], 1)), "part", script.rank // 2)
        row = site(self.measure(body, 5), "MPI_Allreduce")
        self.assert_seconds(row["wait"], [9, 12, 6, 0, 0])
        self.assertEqual((row["wait"]["max_rank"], row["upper_wait"]), (1, 0))

    def test_ranks_stay_in_step_across_a_pause_and_a_reset(self):
        def body(script):
            meet(script, [1, 50], 1)
            script.reset()
            if script.rank == 1:
                script.MPI_Pcontrol(0)
            meet(script, [1, 1], 0)
            script.MPI_Pcontrol(1)
            meet(script, [2, 9], 1)
        self.assert_seconds(site(self.measure(body, 2), "MPI_Allreduce")["wait"], [7, 0])

    def test_a_call_that_another_rank_did_not_record_gets_an_upper_estimate(self):
        def body(script):
            meet(script, [3, 1], 0)
            script.MPI_Pcontrol(int(script.rank == 0))
            meet(script, [1, 501], 0)
            script.MPI_Pcontrol(1)
        row = site(self.measure(body, 2), "MPI_Allreduce")
        self.assert_seconds(row["wait"], [500, 2])
        self.assertEqual((row["upper_wait"], "last" in row), (0.25, False))

    def test_the_barrier_of_log_sync_is_waiting(self):
        def body(script):
            script.timed("Work", 0.01 * (1 + script.rank))
            script.sync("Work", "world", 10**7 * (1 - script.rank))
        self.assertAlmostEqual(self.measure(body, 2, "-log_sync")["efficiency"]["load_balance"], 0.75)

    def test_more_calls_than_are_kept_still_give_the_waiting_and_every_long_wait(self):
        generator = random.Random(1)
        steps = [([generator.uniform(1, 2) for _ in range(2)], generator.uniform(0.5, 1.5)) for _ in range(20000)]
        steps[12345] = [5000, 1], 1
        row = site(self.measure(lambda script: [meet(script, *step) for step in steps], 2), "MPI_Allreduce")
        waits = [sum(max(works) - works[rank] for works, _ in steps) / 1000 for rank in range(2)]
        # At least 3,000 short calls are kept by both. In each, the estimate's residual has a spread of under 0.25 ms.
        error = 4 * 20000 * 0.25e-3 / math.sqrt(3000)
        self.assertAlmostEqual(row["wait"]["min"], waits[0], delta=error)
        self.assertAlmostEqual(row["wait"]["max"], waits[1], delta=error)
        self.assertEqual((row["count"]["min"], row["upper_wait"], row["last"]["rank"]), (20000, 0, 0))
