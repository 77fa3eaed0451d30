"""Each row of the misuse table: the call's result, the warning, and that the other figures stay right."""

import os
import signal

from harness import (BAD_ARGUMENT, BAD_OPTION, EMPTY_POP, END_WITHOUT_BEGIN, LATE_FINALIZE, LEFT_OPEN, LIMIT, MAIN,
                     TO_JSON, WRITE_FAILED, WRONG_THREAD, Case, needs_mpi)


class OneRank(Case):
    def around(self, misuse, **options):
        """Commits the misuse inside a call of 3 s, which must not notice."""
        def body(s):
            with s.event("Outer"):
                s.wait(1)
                misuse(s)
                s.flops(5)
                s.wait(2)
        profile = self.record(body, **options)
        self.assertEqual([profile.event("Outer")[key]["sum"] for key in ("count", "time", "flops")], [1, 3, 5])
        self.assertEqual(len(self.printed_warnings()), len(profile["warnings"]))
        for warning in profile["warnings"]:
            self.assertIn(f'({warning["kind"]}, rank 0): "{warning["name"]}"', self.stderr)
        return profile

    def test_end_without_begin(self):
        def misuse(s):
            s.end("A", error=END_WITHOUT_BEGIN)
            s.end("A", error=END_WITHOUT_BEGIN)
            s.region_end("Never registered", error=END_WITHOUT_BEGIN)
            s.worker(1).end("Outer", error=END_WITHOUT_BEGIN)
            s.resume(error=END_WITHOUT_BEGIN)
        profile = self.around(misuse)
        self.assertEqual(profile.warned(), [("end_without_begin", name, count, 0) for name, count in (
            ("A", 2), ("Never registered", 1), ("Outer", 1), ("PLogResume", 1))])
        self.assertEqual(profile.event_names(), ["Outer"])

    def test_detached_call_never_ended(self):
        def body(s):
            with s.event("Outer"):
                s.begin("Forgotten")
                s.wait(1)
            s.wait(2)
        profile = self.record(body, finalize_error=LEFT_OPEN)
        self.assertEqual(profile.event("Forgotten")["time"]["sum"], 1)
        self.assertEqual(profile.warned(), [("left_open", "Forgotten", 1, 0)])

    def test_open_at_the_end_of_the_run_or_of_a_thread(self):
        def body(s):
            s.worker(1).begin("Ends with its thread")
            s.worker(2).begin("Runs on")
            s.wait(1)
            s.worker(1).end_thread()
            s.wait(2)
        profile = self.record(body, finalize_error=LEFT_OPEN)
        self.assertEqual([event["time"]["sum"] for event in profile.stage(MAIN)["events"]], [1, 3])
        self.assertEqual(profile.warned(), [("left_open", name, 1, 0) for name in profile.event_names()])

    def test_stage_call_from_a_worker(self):
        def misuse(s):
            s.worker(1).push("S", error=WRONG_THREAD)
            s.worker(1).pop(error=WRONG_THREAD)
            s.worker(1).stage_active(MAIN, 0, error=WRONG_THREAD)
        profile = self.around(misuse)
        self.assertEqual({warning["kind"] for warning in profile["warnings"]}, {"wrong_thread"})
        self.assertEqual(profile.stage_names(), [MAIN])

    def test_empty_pop(self):
        profile = self.around(lambda s: s.pop(error=EMPTY_POP))
        self.assertEqual(profile.warned(), [("empty_pop", "PLogStagePop", 1, 0)])

    def test_unknown_handles_and_bad_amounts(self):
        def misuse(s):
            for handle in "#0", "#-1", "#999", "#16777216", "#2147483647":
                s.begin(handle, error=BAD_ARGUMENT)
                s.end(handle, error=BAD_ARGUMENT)
            for handle in "#-1", "#-2", "#999", "#2147483647":
                s.push(handle, error=BAD_ARGUMENT)
            for amount in "nan", "-nan", "inf", -1, -1e-300:
                for command in s.flops, s.quantity, s.send, s.receive:
                    command(amount, error=BAD_ARGUMENT)
                s.create("Vector", amount, error=BAD_ARGUMENT)
            s.flops("-0.0")
            s.elements(-1, error=BAD_ARGUMENT)
            s.kind("Outer", 99, error=BAD_ARGUMENT)
            s.region_begin(error=BAD_ARGUMENT)
            s.region_begin("", error=BAD_ARGUMENT)
            s.event_metric(MAIN, "Outer", -1, error=BAD_ARGUMENT)
            s.scripted_clock(0, error=BAD_ARGUMENT)
            s.wait(1)
        profile = self.around(misuse)
        self.assertEqual({warning["kind"] for warning in profile["warnings"]}, {"bad_argument"})
        self.assertEqual(profile["run"]["not_measured"],
                         ["messages", "bytes", "receives", "received_bytes", "reductions", "quantity"])

    def test_end_with_a_bad_amount_still_ends_the_call(self):
        def misuse(s):
            s.begin("A")
            s.end_with("A", -1, 7, error=BAD_ARGUMENT)
            s.begin("A")
            s.end_with("A", 4, "nan", error=BAD_ARGUMENT)
        event = self.around(misuse).event("A")
        self.assertEqual([event[key]["sum"] for key in ("count", "time", "quantity")], [5, 0, 7])

    def test_name_past_the_limit_is_shortened(self):
        def misuse(s):
            s.region_begin("x" * 1025)
            s.region_end("x" * 1025)
            s.timed("y" * 1024, 0)
            s.push("z" * 1025)
            s.pop()
        profile = self.around(misuse)
        self.assertEqual(profile.event_names(), ["Outer", profile.event_names()[1], "y" * 1024])
        self.assertRegex(profile.event_names()[1] + profile.stage_names()[1],
                         r"^x+\.{3}\w{16}\.{3}x+z+\.{3}\w{16}\.{3}z+$")
        self.assertEqual(profile["warnings"], [])

    def test_calls_below_the_deepest_node_stay_balanced_and_are_charged_to_it(self):
        def body(s):
            for depth in range(1030):
                s.begin("A" if depth < 1023 else "Deep", error=0 if depth < 1024 else LIMIT)
            s.push("S", error=LIMIT)
            s.wait(1)
            s.flops(5)
            s.pop()
            for depth in reversed(range(1030)):
                s.end("A" if depth < 1023 else "Deep")
            s.wait(2)
        profile = self.record(body, arguments=("-log_view", "summary:out.txt,tree:out.txt", *TO_JSON))
        self.assertEqual([profile.event("Deep")[key]["sum"] for key in ("count", "self", "flops")], [1, 1, 5])
        self.assertEqual(max(map(len, profile.paths())), 1024)
        self.assertEqual(profile.warned(), [("limit", "tree depth", 7, 0)])
        self.assertLessEqual(max(map(len, self.text("out.txt").splitlines())), 120)

    def test_a_flood_of_causes_is_capped_but_counted(self):
        def misuse(s):
            for number in range(1500):
                s.region_end(f"Name {number}", error=END_WITHOUT_BEGIN)
        profile = self.around(misuse)
        self.assertEqual(len(profile["warnings"]), 1001)
        self.assertEqual(sum(warning["count"] for warning in profile["warnings"]), 1500)

    def test_bad_option_and_unwritable_path(self):
        (self.folder / "file").write_text("")
        profile = self.around(lambda s: None, initialize_error=BAD_OPTION, arguments=(
            "-log_threshold", "lots", "-log_view=nonsense:x,csv:file/out.csv,tree:.", *TO_JSON))
        self.assertEqual([warning[:2] for warning in profile.warned()], [("bad_option", name) for name in (
            "-log_threshold", "nonsense:x", f"{self.folder}/file/out.csv", f"{self.folder}/.")])
        self.assertEqual(len(self.stderr.splitlines()), 4)

    def test_the_only_report_is_not_lost_to_an_unwritable_path(self):
        self.record(lambda s: s.timed("A", 1), arguments=["-log_view", "csv:/proc/none/out.csv"],
                    initialize_error=BAD_OPTION)
        self.assertIn("\nMain Stage,A,", self.stderr)

    def test_a_failed_write_keeps_the_old_file_and_reports_to_standard_error(self):
        for spec in "csv:out.csv", "csv:out.csv:append":
            with self.subTest(spec):
                (self.folder / "out.csv").write_text("the old report")
                self.record(lambda s: (s.timed("A", 1), s.limit_file_size(160)), arguments=["-log_view", spec],
                            finalize_error=WRITE_FAILED)
                self.assertEqual(self.text("out.csv"), "the old report")
                self.assertEqual(self.files(), ["out.csv"])
                self.assertIn("stage,event,", self.stderr)
                self.assertIn("\nMain Stage,A,", self.stderr)
                self.assertIn("write_failed", self.printed_warnings()[0])

    def test_a_full_device_a_closed_pipe_and_a_pipe_with_no_reader_neither_kill_nor_hang(self):
        os.mkfifo(self.folder / "fifo")
        for spec, harm in ("csv:/dev/full", None), ("csv", "close_reader_of_stdout"), ("csv:fifo", None):
            with self.subTest(spec):
                self.record(lambda s: (s.timed("A", 1), harm and getattr(s, harm)()), arguments=["-log_view", spec],
                            finalize_error=WRITE_FAILED)
                self.assertIn("\nMain Stage,A,", self.stderr)

    def test_finalize_forgotten(self):
        self.drive(lambda s: (s.scripted_clock(0), s.initialize(), s.timed("A", 1)), arguments=TO_JSON)
        self.assertEqual(self.profile().event("A")["time"]["sum"], 1)
        self.assertEqual(self.profile().warned(), [("late_finalize", "PLogFinalize", 1, 0)])

    def test_finalize_from_an_exit_handler_is_in_time(self):
        self.drive(lambda s: (s.finalize_at_exit(), s.initialize()), arguments=TO_JSON)
        self.assertEqual(self.profile().warned(), [])

    def test_a_forked_child_does_not_report_at_its_exit(self):
        self.record(lambda s: (s.fork_and_exit(), s.fork_and_exit("finalize")), arguments=["-log_view"])
        self.assertEqual(self.stdout.count("PLog summary"), 1)
        self.assertEqual(self.stderr, "")

    def test_strict_prints_and_aborts(self):
        self.record(lambda s: s.end("A"), arguments=["-log_strict"], status=-signal.SIGABRT)
        self.assertIn('(end_without_begin, rank 0): "A"', self.stderr)


@needs_mpi
class ManyRanks(Case):
    def test_each_cause_is_printed_once_for_the_job_viewer_or_not(self):
        def body(s):
            s.end("Everywhere", error=END_WITHOUT_BEGIN)
            for _ in range(s.rank):
                s.end("Not on rank 0", error=END_WITHOUT_BEGIN)
        for arguments in (), TO_JSON:
            self.record(body, 3, arguments)
            self.assertEqual([line.split(" was ")[0] for line in self.printed_warnings()],
                             ['PLog warning (end_without_begin, rank 0): "Everywhere"',
                              'PLog warning (end_without_begin, rank 1): "Not on rank 0"'])
        self.assertEqual(self.profile().warned(),
                         [("end_without_begin", "Everywhere", 3, 0), ("end_without_begin", "Not on rank 0", 3, 1)])

    def test_before_mpi_init_the_launcher_tells_who_speaks(self):
        def write(s):
            s.initialize(error=BAD_OPTION)
            s.pop(error=EMPTY_POP)
            s.mpi_init()
            s.finalize()
            s.mpi_finalize()
        self.drive(write, 3, ("-log_sync=maybe", *TO_JSON))
        self.assertEqual(len(self.printed_warnings()), 2)
        self.assertEqual(self.profile().warned(),
                         [("bad_option", "-log_sync", 1, 0), ("empty_pop", "PLogStagePop", 3, 0)])

    def test_all_ranks_get_rank_0s_errors(self):
        self.record(lambda s: s.view("json:/dev/full", error=WRITE_FAILED), 2, ["-log_view", "csv:/proc/none/x"],
                    initialize_error=BAD_OPTION)
        self.assertEqual(len(self.printed_warnings()), 2)

    def test_strict_aborts_on_the_offending_rank(self):
        self.record(lambda s: s.rank == 1 and s.pop(), 2, ["-log_strict"], status=None)
        self.assertIn("(empty_pop, rank 1)", self.stderr)

    def late(self, commands, **options):
        def write(s):
            s.scripted_clock(0)
            for command in commands(s.rank) if callable(commands) else commands:
                if command == "work":
                    s.timed("A", 1 + s.rank)
                elif command == "late":
                    s.finalize(error=LATE_FINALIZE)
                else:
                    getattr(s, command)()
        self.drive(write, 2, TO_JSON, **options)

    def test_a_hooked_mpi_finalize_writes_the_merged_report(self):
        for commands in (["mpi_init", "initialize", "work", "mpi_finalize"],
                         ["mpi_init", "initialize", "work", "mpi_finalize", "work", "late"],
                         lambda rank: ["mpi_init", "initialize", "work", *["finalize"] * rank, "mpi_finalize"]):
            self.late(commands)
            self.assert_stat(self.profile().event("A")["time"], [1, 2])
            self.assertEqual([warning[0] for warning in self.profile().warned()], ["late_finalize"])
            self.assertEqual((self.files(), len(self.printed_warnings())), (["out.json"], 1))
            (self.folder / "out.json").unlink()

    def test_without_a_hook_each_rank_writes_its_own(self):
        for commands in (["initialize", "mpi_init", "work", "mpi_finalize", "late"],
                         ["initialize", "mpi_init", "work", "mpi_finalize"]):
            self.late(commands)
            self.assertEqual((self.files(), len(self.printed_warnings())), (["out.json.0", "out.json.1"], 1))
            for rank in 0, 1:
                profile = self.profile(f"out.json.{rank}")
                self.assertEqual((profile["run"]["lone_rank"], profile.event("A")["time"]["max"]), (rank, 1 + rank))
                self.assertEqual(profile.warned(), [("late_finalize", "PLogFinalize", 1, rank)])
                (self.folder / f"out.json.{rank}").unlink()

    def test_a_rank_that_exits_alone_does_not_wait_for_the_others(self):
        self.late(lambda rank: ["mpi_init", "initialize", "work", "fail" if rank else "finalize"], status=None)
        self.assertEqual(self.profile("out.json.1").event("A")["time"]["max"], 2)

    def test_a_view_on_some_ranks_alone_does_not_hang_the_final_report(self):
        for viewing_rank in 0, 1:
            profile = self.record(lambda s: (s.timed("A", 1), s.rank == viewing_rank and s.view("tree")), 2)
            self.assert_stat(profile.event("A")["time"], [1, 1])

    def test_a_rank_with_a_null_viewer_still_takes_part(self):
        self.record(lambda s: s.view(error=BAD_ARGUMENT) if s.rank else s.view("json:now.json"), 2)
        self.assertEqual(self.profile("now.json")["run"]["ranks"], 2)

    def test_the_forked_child_of_a_rank_leaves_mpi_alone(self):
        profile = self.record(lambda s: s.rank == 1 and s.fork_and_exit("finalize"), 2)
        self.assertEqual((profile["run"]["ranks"], self.files()), (2, ["out.json"]))
