"""-log_timeline: what is recorded, and that it adds up to the profile."""

import collections
import os
import signal

from harness import BAD_ARGUMENT, BAD_OPTION, FAST_DRIVER, LEFT_OPEN, MAIN, RANK_COUNTS, needs_mpi, only
from test_property import SEEDS, Sequence
from timelines import SECOND, TRACED, TimelineCase, blocks_of, totals


class Records(TimelineCase):
    def test_stages_steps_events_and_marks_come_at_their_times(self):
        def body(s):
            s.step_number(7)
            with s.stage("Loop"), s.step():
                s.wait(1), s.begin("Solve"), s.wait(2), s.mark("Restart", 'line\n"two"'), s.mark("Restart")
                s.end_with("Solve", 3, 0), s.wait(0.5)
            s.pause(), s.mark("Unseen"), s.timed("Unseen", 1), s.resume(), s.reset()
            s.deactivate("Off"), s.mark("Off"), s.timed("Off", 1), s.mark("#99", error=BAD_ARGUMENT)
        self.record(body, 0, TRACED)
        self.assertEqual(self.lines(), [
            '0.000000000 0 0 push "Main Stage"', '0.000000000 0 0 push "Loop"', "0.000000000 0 0 step_begin 7",
            '1.000000000 0 0 begin "Solve"', r'3.000000000 0 0 mark "Restart" "line\u000a\"two\""',
            '3.000000000 0 0 mark "Restart"', '3.000000000 0 0 end "Solve"', '3.000000000 0 0 calls "Solve" 3',
            "3.500000000 0 0 step_end 7", '3.500000000 0 0 pop "Loop"', "3.500000000 0 0 pause",
            "4.500000000 0 0 resume", "4.500000000 0 0 reset", '5.500000000 0 0 pop "Main Stage"'])
        self.assertEqual(self.stderr, "")

    def test_a_mark_is_cut_between_characters_and_is_in_no_report(self):
        profile = self.record(lambda s: (s.mark("M", "x" + "é" * 600), s.mark("M", b"\xff")), 0, TRACED)
        self.assertEqual([entry.words[1] for entry in self.entries() if entry.what == "mark"],
                         ["x" + "é" * 511, "\ufffd"])
        self.assertEqual(profile.event_names(), [])

    def test_without_the_option_a_mark_does_nothing(self):
        self.record(lambda s: s.mark("M", "text"))
        self.assertEqual(self.files(), ["out.json"])

    def test_what_is_left_open_ends_with_its_thread_or_with_the_run(self):
        def body(s):
            s.worker(1).begin("Dropped"), s.wait(1), s.worker(1).end_thread(), s.wait(1)
            s.worker(2).begin("Idle"), s.begin("Open"), s.wait(3)
        profile = self.record(body, 0, TRACED, finalize_error=LEFT_OPEN)
        self.assertEqual([(entry.time / SECOND, entry.thread, *entry.words) for entry in self.entries()
                          if entry.what == "end"],
                         [(1, 1, "Dropped", "cut"), (5, 0, "Open", "cut"), (5, 1, "Idle", "cut")])
        self.assertEqual([profile.event(name)["time"]["sum"] for name in ("Dropped", "Open", "Idle")], [1, 3, 3])

    def test_threads_spill_into_one_file_and_lose_nothing(self):
        calls = {0: 100000, 1: 50000, 2: 10}
        profile = self.record(lambda s: [s.worker(thread).repeat(f"E{thread}", count // 2)
                                         for _ in range(2) for thread, count in calls.items()], 0, TRACED)
        entries = self.entries()
        self.assertEqual([entry.time for entry in entries], sorted(entry.time for entry in entries))
        for thread, count in calls.items():
            own = [entry for entry in entries if entry.thread == thread]
            counts, times, _ = totals(own)
            self.assertEqual((sum(counts.values()), sum(times.values())), (count, count * 1000))
            self.assertEqual(profile.event(f"E{thread}")["time"]["sum"], count * 1000 / SECOND)
            self.assertEqual(sum(entry.what == "spill_begin" for entry in own), count * 24 // (2**20 - 2**15))
        self.assertLess((self.folder / "trace" / "rank-0.timeline").stat().st_size, 24.1 * sum(calls.values()))

    def test_the_fast_lane_gives_the_profiles_totals_and_spills_take_time(self):
        def write(s):
            s.initialize(), s.begin("Outer"), s.repeat("Inner", 50000), s.pause(), s.repeat("Inner", 1000), s.resume()
            s.region_begin("Named"), s.repeat("Inner", 50000), s.region_end("Named"), s.end("Outer"), s.finalize()
        self.drive(write, 0, TRACED)
        entries = self.entries()
        counts, times, _ = totals(entries)
        for name, count in ("Outer", 1), ("Inner", 100000), ("Named", 1):
            event = self.profile().event(name)
            self.assertEqual((counts[MAIN, name], event["count"]["sum"]), (count, count))
            # Each time is rounded to a nanosecond, and the two measure the counter's rate apart.
            self.assertAlmostEqual(times[MAIN, name], event["time"]["sum"] * SECOND,
                                   delta=count + 1e-4 * times[MAIN, name])
        spills = [entry.time for entry in entries if entry.what.startswith("spill")]
        self.assertEqual(len(spills), 4)
        self.assertTrue(spills[0] < spills[1] < spills[2] < spills[3], spills)

    def check_random_calls(self, seeds):
        class Traced(Sequence):
            def is_varied(self, seed):
                """A timeline has no spans, and splits a call at a pause of the events."""
                return False

            def prepare(self, script, seed):
                script.option("timeline", f"trace{seed}")

            def call(self, script, thread, command, *words):
                if command != "reset":
                    super().call(script, thread, command, *words)

        self.drive(lambda s: (s.scripted_clock(777), [Traced(s, seed, 1, f"{seed}.json") for seed in seeds]))
        for seed in seeds:
            counts, times, late = totals(self.entries(f"trace{seed}"))
            rows = [(stage["name"], event) for stage in self.profile(f"{seed}.json")["stages"]
                    for event in stage["events"]]
            for name in "ABCD":
                with self.subTest(seed=seed, name=name):
                    self.assertEqual(sum(time for key, time in times.items() if key[1] == name) + late[name],
                                     sum(round(row["time"]["sum"] * SECOND) for _, row in rows if row["name"] == name))
                    self.assertEqual(sum(count for key, count in counts.items() if key[1] == name),
                                     sum(row["count"]["sum"] for _, row in rows if row["name"] == name))

    def test_random_calls_give_the_profiles_totals(self):
        self.check_random_calls(range(SEEDS // 2))

    def test_so_they_do_on_the_fast_path(self):
        self.driver = FAST_DRIVER
        self.check_random_calls(range(SEEDS // 10))

    def test_each_ranks_totals_are_those_of_the_profile(self):
        def body(s):
            s.timed("Own" + str(s.rank), 1 + s.rank), s.timed("Shared", 5 - s.rank)
        for ranks in RANK_COUNTS:
            profile, entries = self.record(body, ranks, TRACED), self.entries()
            times = [totals([entry for entry in entries if entry.rank == rank])[1] for rank in range(max(ranks, 1))]
            for name in profile.event_names():
                self.assert_stat(profile.event(name)["time"], [own[MAIN, name] / SECOND for own in times])


@needs_mpi
class Clocks(TimelineCase):
    def test_clocks_seconds_apart_that_drift_are_aligned_to_within_a_round_trip(self):
        driver, truths = self.driver, collections.defaultdict(list)
        self.driver = (driver[0] + "_wrapped",)

        def write(s):
            s.skewed_clock((7, 2, 40, 11)[s.rank] * SECOND, (0, 100, -100, 50)[s.rank]), s.mpi_init(), s.initialize()
            for _ in range(10):
                s.wait(0 if s.rank else 10)
                s.MPI_Allreduce("sum", "int"), s.MPI_Sendrecv(8, "world"), s.MPI_Allreduce("sum", "int")
                before = s.true_time()
                s.mark("Now")
                truths[s.rank].append((before, s.true_time()))
                s.MPI_Allreduce("sum", "int")
            s.finalize(), s.mpi_finalize()
        self.drive(write, 4, TRACED)
        entries = self.entries()
        self.assertEqual(self.stderr, "")
        sends, receives = ([[entry.time for entry in entries if (entry.rank, entry.what) == (rank, what)]
                            for rank in range(4)] for what in ("send", "receive"))
        for rank in range(4):
            self.assertEqual([sent < heard for sent, heard in zip(sends[rank - 1], receives[rank])], [True] * 10)
        # The true time of the timeline's zero, as each mark has it. Uncorrected, drift would move it by 10 ms.
        marks = [(truth, entry.time) for rank in range(4) for truth, entry in
                 zip(truths[rank], [entry for entry in entries if (entry.rank, entry.what) == (rank, "mark")])]
        zero = [(before.value - time, after.value - time) for (before, after), time in marks]
        round_trip = 1000
        self.assertEqual(len(zero), 40)
        self.assertLessEqual(max(early for early, _ in zero) - min(late for _, late in zero), round_trip)

    def test_ranks_that_initialize_before_mpi_are_aligned_when_they_meet(self):
        def write(s):
            s.scripted_clock(s.rank * 1000), s.initialize(), s.wait(3 * s.rank), s.mpi_init(), s.timed("A", 1)
            s.finalize(), s.mpi_finalize()
        for driver in self.driver[0], self.driver[0] + "_wrapped":
            self.driver = (driver,)
            self.drive(write, 2, TRACED)
            self.assertEqual([(entry.rank, entry.time / SECOND) for entry in self.entries()
                              if entry.what in ("push", "begin") and entry.words[0] in (MAIN, "A")],
                             [(1, 0), (0, 3), (0, 3), (1, 3)])
            self.assertEqual(self.stderr, "")

    def test_clocks_that_cannot_both_be_right_keep_their_own_durations(self):
        self.record(lambda s: s.timed("A", 1 + s.rank), 2, TRACED)
        self.assertEqual([entry.time / SECOND for entry in self.entries() if entry.what == "end"], [1, 2])
        self.assertIn("aligned only at their start", self.stderr)

    def test_a_view_on_one_rank_alone_does_not_hang_the_last_alignment(self):
        self.record(lambda s: s.rank == 1 and s.view("summary:early.txt"), 2, TRACED)
        self.assertEqual(len(self.entries()), 4)


class Mishaps(TimelineCase):
    def test_a_killed_job_reads_up_to_its_last_whole_block(self):
        def write(s):
            s.scripted_clock(5 * SECOND * s.rank)
            if ranks:
                s.mpi_init()
            s.initialize(), s.push("Loop"), s.register(f"Only on {s.rank}"), s.repeat(f"Only on {s.rank}", 60000)
            if ranks:
                s.MPI_Allreduce("sum", "int")
            getattr(s, "raise")(signal.SIGKILL.value)
        for ranks in RANK_COUNTS[:2]:
            self.drive(write, ranks, TRACED, status=None)
            entries = self.entries()
            self.assertIn("the run's end is missing", self.stderr)
            for rank in range(max(ranks, 1)):
                own = [entry for entry in entries if entry.rank == rank]
                calls = (2**20 - 2**15 - 24) // 24 + 1
                self.assertEqual(totals(own)[1], {("Loop", f"Only on {rank}"): calls * 1000})
                self.assertEqual((own[0].time, own[-2].time, own[-2].words), (0, calls * 1000, ["Loop", "cut"]))

    def test_a_slow_job_spills_once_a_period(self):
        def write(s):
            s.scripted_clock(0), s.initialize(), s.timed("Kept", 29), s.timed("Kept", 2), s.timed("Lost", 29)
            getattr(s, "raise")(signal.SIGKILL.value)
        self.drive(write, 0, TRACED, status=None)
        self.assertEqual(totals(self.entries())[1], {(MAIN, "Kept"): 31 * SECOND})

    def test_with_snapshots_a_hung_job_shows_where_it_hangs(self):
        def write(s):
            s.initialize(), s.begin("Hangs here"), s.mark("M", "last words")
            # Only the second snapshot is sure to begin after the mark, and only the third to follow its flush.
            for word in "Note 1", "Note 2", "Note 3":
                s.info("Seen", word), s.await_file("kept/rank-0.json", word)
            getattr(s, "raise")(signal.SIGKILL.value)
        self.drive(write, 0, (*TRACED, "-log_snapshot", "kept", "-log_period", "0.01"), status=None)
        times = {tuple(entry.words): entry.time for entry in self.entries()}
        self.assertGreater(times["Hangs here", "cut"], times["M", "last words"])

    def test_a_full_disk_stops_the_timeline_and_not_the_program(self):
        def body(s):
            s.limit_file_size(1500000), s.repeat("A", 200000), s.timed("B", 1)
        profile = self.record(body, 0, TRACED)
        self.assertIn("stops at its last whole block", only(self.printed_warnings()))
        self.assertEqual((profile.event("A")["count"]["sum"], profile.warned()),
                         (200000, [("write_failed", "the timeline", 1, 0)]))
        data = (self.folder / "trace" / "rank-0.timeline").read_bytes()
        self.assertEqual(blocks_of(data)[-1][0], len(data))
        self.assertEqual(totals(self.entries())[0][MAIN, "A"], (2**20 - 2**15 - 12) // 24 + 1)

    def test_a_folder_that_cannot_be_written_is_a_bad_option_on_every_rank(self):
        (self.folder / "trace").write_text("mine")
        for ranks in RANK_COUNTS[:2]:
            profile = self.record(lambda s: s.timed("A", 1), ranks, TRACED, initialize_error=BAD_OPTION)
            self.assertIn("cannot take a timeline", only(self.printed_warnings()))
            self.assertEqual((profile.event_names(), self.text("trace")), (["A"], "mine"))

    def test_a_forked_child_leaves_its_parents_file_alone(self):
        self.record(lambda s: (s.timed("A", 1), s.fork_and_exit("finalize"), s.fork_and_exit(), s.timed("B", 2)), 0,
                    TRACED)
        self.assertEqual(totals(self.entries())[1], {(MAIN, "A"): SECOND, (MAIN, "B"): 2 * SECOND})

    def test_a_forgotten_finalize_still_ends_the_timeline(self):
        self.drive(lambda s: (s.scripted_clock(0), s.initialize(), s.timed("A", 1)), 0, TRACED)
        self.assertEqual((len(self.entries()), self.stderr), (4, ""))

    def test_a_link_in_a_files_place_is_replaced_and_not_followed(self):
        (self.folder / "trace").mkdir(), (self.folder / "precious").write_text("mine")
        os.symlink("../precious", self.folder / "trace" / "rank-0.timeline")
        self.record(lambda s: None, 0, TRACED)
        self.assertEqual((len(self.entries()), self.text("precious")), (2, "mine"))

    def test_a_disabled_run_writes_nothing(self):
        self.record(lambda s: s.mark("A"), 0, ("-log_timeline", "trace", "-log_disable"))
        self.assertEqual(self.files(), [])
