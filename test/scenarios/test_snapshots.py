"""-log_snapshot, and plogperf view on its folder. A rank waits for a snapshot by its contents, never by the clock."""

import json
import re
import signal

from harness import BAD_OPTION, BUILD, EMULATOR, PLOGPERF, SANITIZED, Case, needs_yajl, needs_mpi

KEPT = ("-log_snapshot", "kept", "-log_period", "0.02")


def reach(script, *path):
    """Opens the events, and waits until the rank's snapshot shows them."""
    script.push("Time loop")
    for name in path:
        script.begin(name)
    await_place(script, script.rank, *path)


def await_place(script, rank, *path):
    script.await_file(f"kept/rank-{rank}.json", f'"where": "{" > ".join(["Time loop", *path])}"')


@needs_yajl
class Snapshots(Case):
    def view(self, folder="kept"):
        self.execute([PLOGPERF, "view", folder, "summary,json:merged.json"])
        self.merged = self.profile("merged.json")
        return self.merged["run"]["info"]

    def change_mark(self, rank, **changes):
        saved = self.profile(f"kept/rank-{rank}.json")
        saved["snapshot"].update({key: change(saved["snapshot"][key]) for key, change in changes.items()})
        (self.folder / f"kept/rank-{rank}.json").write_text(json.dumps(saved))

    def test_a_killed_or_crashed_program_leaves_its_profile(self):
        for number in signal.SIGKILL, signal.SIGSEGV:
            def body(script):
                script.timed("Done", number), reach(script, "Solve"), getattr(script, "raise")(int(number))

            self.record(body, 0, KEPT, status=None)
            notes = self.view()
            self.assertEqual((notes["Where"], self.merged.event("Done")["time"]["sum"]),
                             ("rank 0: Time loop > Solve", number))
            self.assertRegex(notes["Snapshot"], r"^1 of 1 rank, written [\d.]+ m?s ago")
            (self.folder / "kept" / "rank-0.json").unlink()

    @needs_mpi
    def test_in_a_deadlock_the_odd_rank_is_named_and_mpi_abort_leaves_it_so(self):
        def body(script):
            script.timed("Done", 1 + script.rank)
            if script.rank < 2:
                script.push("Time loop"), script.begin("Solve"), script.MPI_Allreduce("sum", "double")
                return
            reach(script, "Output")
            for rank in 0, 1:
                await_place(script, rank, "Solve", "MPI_Allreduce")
            script.MPI_Abort(9)

        self.driver = (BUILD / "test" / "driver_wrapped",)
        self.record(body, 3, KEPT, status=None)
        for rank in 0, 1:
            self.change_mark(rank, open_seconds=lambda _: 58 + rank)
        self.assertEqual(self.view()["Where"],
                         "ranks 0-1: Time loop > Solve > MPI_Allreduce for 58 s; rank 2: Time loop > Output")
        self.assert_stat(self.merged.event("Done")["time"], [1, 2, 3])

    @needs_mpi
    def test_ranks_that_wait_in_mpi_finalize_are_told_from_the_one_that_is_late(self):
        def write(script):
            script.mpi_init()
            if script.rank == 1:
                script.await_file("kept/rank-0.json", "MPI_Finalize"), reach(script, "Output"), script.MPI_Abort(9)
            script.mpi_finalize()

        self.driver = (PLOGPERF, "run", *KEPT, "--", *self.driver)
        self.drive(write, 2, status=None)
        self.assertRegex(self.view()["Where"], "^rank 0: Main Stage > MPI_Finalize; rank 1: Time loop > Output")

    def test_a_paused_rank_says_so_and_a_dead_job_passes_no_gate(self):
        def body(script):
            script.begin("A"), script.pause(), script.await_file("kept/rank-0.json", "(paused)")
            getattr(script, "raise")(9)

        self.record(body, 0, KEPT, status=None)
        self.assertEqual(self.view()["Where"], "rank 0: A (paused)")
        self.execute([PLOGPERF, "diff", "merged.json", "kept"])
        self.execute([PLOGPERF, "diff", "merged.json", "kept", "--fail-above", "5"], status=2)
        self.assertIn("has not finished", self.stderr)
        self.execute([PLOGPERF, "view", "kept", "json:kept/rank-0.json"], status=2)
        self.assertIn("over the profile", self.stderr)

    def test_open_time_on_the_real_clock(self):
        def write(script):
            script.initialize(), reach(script, "Solve")
            script.info("Next", "one more"), script.await_file("kept/rank-0.json", "one more")
            getattr(script, "raise")(9)

        self.drive(write, 0, KEPT, status=None)
        saved = self.snapshot("kept/rank-0.json")
        self.assertAlmostEqual(saved["snapshot"]["open_seconds"] / saved.event("Solve", "Time loop")["time"]["sum"], 1,
                               delta=0.01)

    @needs_mpi
    def test_a_finished_job_equals_its_report(self):
        def body(script):
            for step in range(5):
                with script.step():
                    script.timed("Solve", 1 + script.rank + step)

        report = self.record(body, 3, ("-log_view", "json:out.json", "-log_snapshot=kept"))
        notes = self.view()
        self.assertEqual((notes["Where"], notes["Snapshot"].split("; ")[-1]),
                         ("ranks 0-2: at PLogFinalize or past it", "the job has finished"))
        del report["history"]["events"]
        for key in "tree", "steps", "history":
            self.assertEqual(self.merged[key], report[key])
        self.execute([PLOGPERF, "view", "kept", "detail"])
        self.assertEqual(re.findall(r"^Rank (\d)$", self.stdout, re.M), ["0", "1", "2"])
        self.assertIn("Snapshot: 3 of 3 ranks", self.stderr)

    @needs_mpi
    def test_an_earlier_runs_files_are_never_mixed_in(self):
        self.record(lambda script: script.timed("Earlier", 1), 4, KEPT)
        earlier = self.text("kept/rank-1.json")
        self.record(lambda script: script.timed("Later", 1), 3, KEPT)
        self.assertEqual((self.view()["Left out"], self.merged.event_names()), ("1 file of another run", ["Later"]))
        self.record(lambda script: script.timed("Latest", 1), 4, KEPT)
        (self.folder / "kept" / "rank-1.json").write_text(earlier)
        (self.folder / "kept" / "rank-0.json").write_text("{")
        notes = self.view()
        self.assertEqual((notes["Missing"], self.merged.event_names()), ("ranks 0-1", ["Latest"]))
        self.assertRegex(notes["Left out"], "^1 file of another run; 1 that cannot be read .*rank-0.json: line 1")

    @needs_mpi
    def test_ranks_that_initialize_before_mpi_are_one_run(self):
        def write(script):
            script.initialize(), script.mpi_init(), script.finalize(), script.mpi_finalize()

        self.drive(write, 2, KEPT)
        self.assertRegex(self.view()["Snapshot"], "^2 of 2 ranks")
        self.change_mark(1, started=lambda date: date - 60, written=lambda date: date - 60)
        self.assertEqual(self.view()["Missing"], "rank 1")

    @needs_mpi
    def test_it_says_how_old_the_data_is(self):
        self.record(lambda script: None, 2, KEPT)
        for rank in 0, 1:
            self.change_mark(rank, written=lambda date: date - 3600 * (1 + rank), finished=lambda _: False)
        self.assertEqual(self.view()["Snapshot"], "2 of 2 ranks, written 60 min ago; the oldest is rank 1's, from "
                                                  "120 min ago; as the period is 0.02 s, the job has stopped")

    def test_a_bad_folder_gets_a_warning_and_the_run_goes_on(self):
        profile = self.record(lambda script: script.timed("A", 1), 0, ("-log_view", "json:out.json", "-log_snapshot",
                                                                       "/proc/none"), initialize_error=BAD_OPTION)
        self.assertEqual((profile.event_names(), [each[0] for each in profile.warned()]),
                         (["A"], ["bad_option", "write_failed"]))

    def test_a_forked_child_leaves_the_snapshots_alone(self):
        def body(script):
            reach(script, "Solve"), script.fork_and_exit("finalize"), getattr(script, "raise")(9)

        self.record(body, 0, KEPT, status=None)
        self.assertEqual(self.view()["Where"], "rank 0: Time loop > Solve")

    def test_the_thread_does_not_keep_a_program_alive(self):
        if SANITIZED or EMULATOR:
            self.skipTest("a sanitizer or an emulator has threads of its own")
        self.execute(["sh", "-c", 'printf "0 initialize\\n0 end_main_thread\\n" >.script.0; exec "$@"', "-",
                      *self.driver, *KEPT[:2], "-log_period=3600"])
        self.assertIn("was not called", self.stderr)


@needs_yajl
class Large(Case):
    def test_a_snapshot_gives_way_to_new_paths_steps_and_resets(self):
        self.execute([BUILD / "test" / "sampled" / "hot", "large_tree", "-log_strict", *KEPT])
        profile = self.snapshot("kept/rank-0.json")
        self.assertEqual((profile["steps"]["count"], len(profile.event_names())), (10000, 10000))

    def test_an_event_takes_at_most_300_bytes(self):
        def body(script):
            with script.stage("Time loop"):
                for step in range(3):
                    with script.step():
                        for number in range(1000):
                            with script.event(f"An event with a usual name, {number}"):
                                script.flops(123456789 + number), script.send(800)
                                script.wait((1234567 + 7919 * number * step**2) / 1e9)

        self.record(body, 0, (*KEPT[:2], "-log_view=out.json"))
        self.assertLess(len(self.text("kept/rank-0.json")), 300 * 1000)
        kept, final = (profile.stage("Time loop")["events"]
                       for profile in (self.snapshot("kept/rank-0.json"), self.profile()))
        self.assertEqual([(event["name"], event["flops"]) for event in kept],
                         [(event["name"], event["flops"]) for event in final])
        for one, other in zip(kept, final):
            self.assertAlmostEqual(one["time"]["sum"], other["time"]["sum"], delta=1e-9)
            self.assertAlmostEqual(one["per_step"]["sd"], other["per_step"]["sd"], delta=1e-12)
