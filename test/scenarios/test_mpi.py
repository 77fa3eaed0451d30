"""How PLog lives beside the program's MPI: start-up orders, communicators and sync."""

import os

from harness import BAD_ARGUMENT, LATE_FINALIZE, MAIN, MPIEXEC, PROGRAMS, TO_JSON, Case, Script, launcher, needs_mpi


@needs_mpi
class Start(Case):
    def test_initialize_before_mpi_init_joins_at_finalize(self):
        def write(s):
            s.scripted_clock(0)
            s.initialize()
            s.timed("A", 1)
            s.mpi_init()
            s.timed("A", s.rank)
            s.finalize()
            s.mpi_finalize()
        self.drive(write, 3, TO_JSON)
        self.assert_stat(self.profile().event("A")["time"], [1, 2, 3])

    def test_the_first_view_hooks_mpi_finalize_and_turns_sync_on(self):
        syncs = []

        def write(s):
            s.initialize()
            s.mpi_init()
            syncs.append(s.sync("A", "world"))
            s.view("csv:/dev/null")
            syncs.append(s.sync("A", "world"))
            s.mpi_finalize()
            s.finalize(error=LATE_FINALIZE)
        self.drive(write, 2, ("-log_sync", *TO_JSON))
        self.assertEqual([sync.value for sync in syncs], [0, 1, 0, 1])
        self.assertEqual(self.profile()["run"]["ranks"], 2)

    def test_processes_that_never_start_mpi_keep_their_files_apart(self):
        self.drive(lambda s: (s.initialize(), s.finalize()), 2, TO_JSON)
        self.assertEqual((self.files(), self.stderr), (["out.json.0", "out.json.1"], ""))

    def test_a_library_may_finalize_from_its_own_hook_on_mpi_finalize(self):
        self.drive(lambda s: (s.mpi_init(), s.initialize(), s.finalize_in_mpi_finalize(), s.mpi_finalize()), 2, TO_JSON)
        self.assertEqual((self.profile()["run"]["ranks"], self.stderr), (2, ""))

    def test_runs_may_follow_each_other(self):
        def write(s):
            s.scripted_clock(0)
            s.mpi_init()
            for run in 1, 2:
                s.option("view", f"{run}.json")
                s.initialize()
                s.timed(f"Run {run}", run)
                s.finalize()
            s.mpi_finalize()
        self.drive(write, 2)
        self.assertEqual([self.profile(f"{run}.json").event_names() for run in (1, 2)], [["Run 1"], ["Run 2"]])

    def drive_with_arguments(self, write, *argument_lists):
        """Gives each rank its own command line."""
        command = [*MPIEXEC]
        for rank, arguments in enumerate(argument_lists):
            script = Script(rank)
            write(script)
            (self.folder / f".script.{rank}").write_text("".join(f"{call}\n" for call in script.calls))
            command += [":"] * (rank > 0) + ["-n", "1", os.environ["TEST_DRIVER"], *arguments]
        self.execute(command)

    def test_every_rank_gets_rank_0s_options(self):
        def write(s):
            s.scripted_clock(0)
            s.mpi_init()
            s.initialize()
            s.timed("Kept", 1)
            s.timed("Dropped", 1)
            s.finalize()
            s.mpi_finalize()
        self.drive_with_arguments(write, ["-log_exclude", "Dropped", *TO_JSON],
                                  ["-log_disable", "-log_exclude", "Kept", "-log_view", "csv:other.csv"])
        self.assertEqual((self.files(), self.profile().event_names()), (["out.json"], ["Kept"]))
        self.assert_stat(self.profile().event("Kept")["time"], [1, 1])

    def test_a_view_is_of_the_moment_after_its_wait_for_other_ranks(self):
        def body(s):
            s.worker(1).begin("Background")
            s.allreduce_takes(10**9)
            s.view("now.json")
            s.worker(1).end("Background")
        self.record(body, 2)
        self.assertEqual(self.profile("now.json")["run"]["time"]["max"], 1)
        self.assertEqual(self.profile("now.json").event("Background")["time"]["max"], 1)

    def test_a_disabled_rank_still_takes_part(self):
        def write(s):
            s.scripted_clock(0)
            s.initialize()
            s.mpi_init()
            s.timed("A", 1)
            s.finalize()
            s.mpi_finalize()
        self.drive_with_arguments(write, TO_JSON, ["-log_disable"])
        self.assert_stat(self.profile().event("A")["time"], [1, 0])
        self.assert_stat(self.profile()["run"]["paused"], [0, 1])


@needs_mpi
class Communicators(Case):
    def in_parts(self, body, arguments=()):
        """Ranks 0 and 2 are one part, and rank 1 another."""
        def write(s):
            s.scripted_clock(0)
            s.mpi_init()
            s.split(s.rank % 2)
            s.set_comm("null", error=BAD_ARGUMENT)
            s.set_comm("part")
            s.option("view", f"part{s.rank % 2}.json")
            body(s)
            s.finalize()
            s.mpi_finalize()
        self.drive(write, 3, arguments)

    def test_each_communicator_gets_its_own_report(self):
        def body(s):
            s.initialize()
            s.free_part()
            s.set_comm("world", error=BAD_ARGUMENT)
            s.timed("A", 1 + s.rank)
        self.in_parts(body)
        self.assert_stat(self.profile("part0.json").event("A")["time"], [1, 3])
        self.assert_stat(self.profile("part1.json").event("A")["time"], [2])

    def test_a_communicator_freed_too_soon_gives_lone_reports(self):
        self.in_parts(lambda s: (s.free_part(), s.initialize()))
        self.assertEqual(self.files(), ["part0.json.0", "part0.json.2", "part1.json.1"])

    def test_a_rank_outside_the_communicator_waits_for_no_other(self):
        def write(s):
            s.mpi_init()
            s.split(s.rank // 2)
            s.set_comm("null", error=BAD_ARGUMENT) if s.rank == 2 else s.set_comm("part")
            s.initialize()
            s.finalize()
            s.mpi_finalize()
        self.drive(write, 3, TO_JSON)
        self.assertEqual((self.files(), self.profile()["run"]["ranks"]), (["out.json", "out.json.2"], 2))

    def test_sync_refuses_ranks_that_may_have_other_options(self):
        syncs = []
        self.in_parts(lambda s: (s.initialize(), syncs.extend([s.sync("A", "world", error=BAD_ARGUMENT),
                                                               s.sync("A", "part")])), ["-log_sync"])
        self.assertEqual([sync.value for sync in syncs], [0, 1] * 3)


@needs_mpi
class Sync(Case):
    def body(self, s):
        with s.event("Outer"):
            self.syncs.append(s.sync("A", "world", 10**9 * s.rank))
            s.timed("A", 4)

    def setUp(self):
        super().setUp()
        self.syncs = []

    def test_without_the_option_it_does_nothing(self):
        profile = self.record(self.body, 2)
        self.assertEqual([sync.value for sync in self.syncs], [0, 0])
        self.assertEqual(profile.event_names(), ["Outer", "A"])

    def test_the_wait_is_reported_apart_and_is_no_reduction(self):
        profile = self.record(self.body, 3, ("-log_sync", *TO_JSON))
        self.assert_stat(profile.event("A (sync)")["time"], [0, 1, 2])
        self.assert_stat(profile.event("A")["time"], [4, 4, 4])
        self.assert_stat(profile.event("Outer")["self"], [0, 0, 0])
        self.assert_stat(profile.stage(MAIN)["reductions"], [0, 0, 0])

    def test_a_rank_that_does_not_record_still_comes_to_the_barrier(self):
        def body(s):
            if s.rank == 1:
                s.pause()
            if s.rank == 2:
                s.deactivate("A")
            self.syncs.append(s.sync("#0", "world", error=BAD_ARGUMENT) if s.rank == 3 else s.sync("A", "world"))
        profile = self.record(body, 4, ("-log_sync", *TO_JSON))
        self.assertEqual([sync.value for sync in self.syncs], [1] * 4)
        self.assertEqual(profile.event("A (sync)")["ranks"], 1)

    def test_no_rank_hangs_whichever_allocation_fails_on_whichever_rank(self):
        self.execute([*launcher(3), PROGRAMS / "no_memory"], seconds=600)
        self.assertGreater(int(self.stdout.split()[-2]), 300)
