"""Time steps against hand arithmetic."""

import csv
import io
import math
import re
import statistics

from harness import (BAD_ARGUMENT, BAD_OPTION, END_WITHOUT_BEGIN, LEFT_OPEN, MAIN, RANK_COUNTS, TO_JSON, WRONG_THREAD,
                     Case, fields, needs_mpi)

FORMATS = ("summary", "tree", "detail", "csv", "tu", "tu_csv", "ascii_info", "ascii_csv", "ascii_info_detail",
           "flamegraph")
EVERYTHING = (*TO_JSON, "-log_per_rank", "-log_view", ",".join(f"{name}:{name}.TU" for name in FORMATS))


def steps_of(s, *seconds, name="A"):
    for each in seconds:
        with s.step():
            s.timed(name, each)


class Steps(Case):
    def assert_steps(self, stat, mean, least, most, sd, step, rank=0):
        self.assertEqual([stat[key] for key in ("min", "max", "max_step", "max_rank")], [least, most, step, rank])
        self.assertAlmostEqual(stat["mean"], mean, places=12)
        self.assertAlmostEqual(stat["sd"], sd, places=12)

    def sensible(self, body, ranks=0, arguments=(), **options):
        """Runs every viewer, and looks for what no report may hold."""
        profile = self.record(body, ranks, (*EVERYTHING, *arguments), **options)
        for name in FORMATS:
            figures = re.sub(r"(?m)^(Command|Date|OS|Host|CPU|MPI  |# [A-Z]).*\n( {16}\S.*\n)*", "",
                             self.text(f"{name}.TU"))
            self.assertNotRegex(figures, r"(?i)\b(nan|inf)\b|e\+308|(?<![\w-])-\d*\.\d", name)
        self.assertNotIn(": -", re.sub('"(command|os_build)".*', "", self.text("out.json")))
        return profile

    def section_times(self, profile):
        return [section["time"]["mean"] for section in profile["sections"]]

    def test_steps_of_3_4_5_and_6_seconds(self):
        for ranks in RANK_COUNTS:
            with self.subTest(ranks=ranks):
                profile = self.sensible(lambda s: steps_of(s, 3, 4, 6, 5), ranks)
                self.assertEqual((profile["steps"]["count"], profile["steps"]["skipped"]), (4, 0))
                for stat in profile["steps"]["time"], profile.event("A")["per_step"]:
                    self.assert_steps(stat, 4.5, 3, 6, math.sqrt(1.25), 3)
                expected = ["4.500 s", "3.000 s", "6.000 s", "1.118 s", "3"] + ["0"] * (ranks > 1)
                self.assertEqual(fields(self.text("summary.TU"), "(whole step)"), [expected])
                self.assertEqual(fields(self.text("summary.TU"), "A")[-1], expected)
                row = list(csv.DictReader(io.StringIO(self.text("csv.TU"))))[1]
                self.assertEqual({key: float(row[f"per_step_{key}"]) for key in stat}, stat)

    @needs_mpi
    def test_the_sd_is_between_steps_not_between_ranks(self):
        profile = self.record(lambda s: steps_of(s, *[(1, 3), (10, 16), (20, 20)][s.rank]), 3)
        self.assert_steps(profile["steps"]["time"], 70 / 6, 1, 20, math.sqrt((1 + 9 + 0) / 3), 1, 2)

    @needs_mpi
    def test_ranks_with_different_step_counts(self):
        profile = self.sensible(lambda s: steps_of(s, *[(), (2, 4), (1, 1, 1, 9)][s.rank], name=f"On {s.rank}"), 3)
        self.assertEqual(profile["steps"]["count"], 4)
        self.assert_steps(profile["steps"]["time"], 18 / 6, 1, 9, math.sqrt((1 + 12) / 2), 4, 2)
        self.assert_steps(profile.event("On 1")["per_step"], 6 / 6, 0, 4, math.sqrt(1 / 2), 2, 1)
        self.assertEqual(fields(self.text("summary.TU"), "Steps")[0], ["from 0 on rank 0 to 4 on rank 2"])

    def test_no_steps(self):
        profile = self.sensible(lambda s: s.timed("A", 2))
        self.assertEqual((profile["steps"], self.section_times(profile)), ({"count": 0, "skipped": 0}, [2, 0, 0, 0]))
        self.assertNotIn("per_step", profile.event("A"))
        self.assertIn("No time step", self.text("tu.TU"))
        self.assertNotIn("Average time per time step", self.text("tu.TU"))
        self.assertNotIn("Steps", self.text("summary.TU"))

    def test_one_step(self):
        self.assert_steps(self.sensible(lambda s: steps_of(s, 2))["steps"]["time"], 2, 2, 2, 0, 1)

    def test_more_skipped_steps_than_steps(self):
        profile = self.sensible(lambda s: steps_of(s, 1, 2), arguments=["-log_skip_steps", "5"])
        self.assertEqual((profile["steps"], self.section_times(profile)), ({"count": 0, "skipped": 2}, [0, 0, 0, 3]))

    def test_an_event_first_seen_in_step_50_took_zero_until_then(self):
        profile = self.sensible(lambda s: (steps_of(s, *[1] * 49), steps_of(s, 5, name="Late")))
        self.assert_steps(profile.event("Late")["per_step"], 0.1, 0, 5, 0.7, 50)
        self.assert_steps(profile.event("A")["per_step"], 0.98, 0, 1, 0.14, 1)

    def test_a_step_never_ended_is_counted_up_to_the_end(self):
        profile = self.sensible(lambda s: (steps_of(s, 1), s.step_begin(), s.timed("A", 3)), finalize_error=LEFT_OPEN)
        self.assert_steps(profile.event("A")["per_step"], 2, 1, 3, 1, 2)
        self.assertEqual(profile.warned(), [("left_open", "the last step", 1, 0)])

    def test_without_the_three_stages_the_steps_decide_the_sections(self):
        def body(s):
            with s.event("Program"):
                s.timed("A", 1)
                steps_of(s, 2)
                s.timed("A", 4)
                steps_of(s, 8)
                s.timed("A", 16)
                with s.stage("Start-up"):
                    s.timed("A", 32)
        profile = self.sensible(body)
        self.assertEqual(self.section_times(profile), [33, 14, 16, 0])
        self.assertEqual([[(event["count"]["sum"], event["time"]["sum"]) for event in section["events"]]
                          for section in profile["sections"]],
                         [[(1, 33), (2, 33)], [(0, 14), (3, 14)], [(0, 16), (1, 16)], []])
        self.assert_steps(profile.event("Program")["per_step"], 5, 2, 8, 3, 2)

    def test_events_that_run_only_now_and_then_under_two_parents(self):
        seconds = {1: 2, 30: 5, 31: 3, 70: 7}

        def body(s):
            s.timed("Never again", 1), s.timed("Rare", 16), s.timed("After", 32)
            for step in range(1, 101):
                with s.step():
                    with s.event("Solve"):
                        s.timed("Rare", 1)
                    if step in seconds:
                        s.timed("Rare", seconds[step]), s.timed("Rarer", seconds[step])
            s.timed("Rarer", 64), s.timed("After", 128)
        profile = self.sensible(body)
        for name, base in ("Rare", 1), ("Rarer", 0):
            times = [base + seconds.get(step, 0) for step in range(1, 101)]
            self.assert_steps(profile.event(name)["per_step"], sum(times) / 100, base, base + 7,
                              statistics.pstdev(times), 70)
        self.assertEqual([{event["name"]: event["time"]["sum"] for event in section["events"]}
                          for section in profile["sections"][:3]],
                         [{"Never again": 1, "Rare": 16, "After": 32}, {"Solve": 100, "Rare": 117, "Rarer": 17},
                          {"Rarer": 64, "After": 128}])

    def test_an_event_that_has_been_idle_since_before_a_reset(self):
        def body(s):
            s.timed("Rare", 16), steps_of(s, *[1] * 20), s.reset(), steps_of(s, 1), steps_of(s, 4, name="Rare")
        profile = self.sensible(body)
        self.assert_steps(profile.event("Rare")["per_step"], 2, 0, 4, 2, 22)
        self.assertEqual(self.section_times(profile), [0, 5, 0, 0])

    def test_an_event_is_split_where_it_spans_two_steps_even_when_detached(self):
        def body(s):
            with s.step():
                s.begin("Open")
                with s.event("Output"):
                    s.begin("Detached")
                    s.wait(1)
                s.wait(2)
            s.wait(100)
            with s.step():
                s.wait(5)
                s.end("Detached")
                s.end("Open")
                s.wait(10)
        profile = self.record(body)
        for name in "Open", "Detached":
            self.assert_steps(profile.event(name)["per_step"], 4, 3, 5, 1, 2)

    def test_a_spanning_call_that_never_ends_has_no_step_times(self):
        def body(s):
            with s.step(), s.event("Outer"):
                s.begin("Forgotten")
                s.wait(1)
            steps_of(s, 2)
        profile = self.sensible(body, finalize_error=LEFT_OPEN)
        self.assertNotIn("per_step", profile.event("Forgotten"))
        self.assert_steps(profile.event("Outer")["per_step"], 0.5, 0, 1, 0.5, 1)

    def test_in_each_step_the_slowest_thread_counts(self):
        def body(s):
            for first, second in (1, 2), (4, 1):
                with s.step():
                    s.worker(1).timed("W", first)
                    s.worker(2).timed("W", second)
        self.assert_steps(self.record(body).event("W")["per_step"], 3, 2, 4, 1, 2)

    def test_skipped_steps_go_to_warm_up_with_the_stages_pushed_in_them(self):
        def body(s):
            s.option("skip_steps", 2)
            with s.stage("Time loop"):
                for seconds in 10, 20, 3, 5:
                    with s.step(), s.stage("Inner"):
                        s.timed("A", seconds)
                        s.worker(1).timed("W", 0)
                        s.flops(seconds)
                    s.wait(0.25)
            s.option("skip_steps", 3, error=BAD_OPTION)
        profile = self.sensible(body)
        self.assertEqual([[profile.stage(name)[key]["sum"] for key in ("count", "time", "flops")]
                          for name in ("Warm-up", "Inner", "Time loop")], [[2, 30, 30], [2, 8, 8], [1, 1, 0]])
        self.assertEqual(profile.event_names("Warm-up"), ["A", "W"])
        self.assertEqual((profile["steps"]["skipped"], self.section_times(profile)), (2, [0, 9, 0, 30]))
        self.assert_steps(profile.event("A", "Inner")["per_step"], 4, 3, 5, 1, 4)

    def test_a_step_begun_in_a_pushed_warm_up_is_skipped_too(self):
        def body(s):
            s.push("Warm-up")
            s.pause()
            with s.step():
                s.pop()
                s.resume()
                s.wait(5)
            steps_of(s, 1)
        profile = self.record(body)
        self.assertEqual((profile["steps"]["count"], profile["steps"]["skipped"]), (1, 1))
        self.assertEqual([profile.stage("Warm-up")[key]["sum"] for key in ("count", "time")], [2, 5])

    def test_a_restarted_run_numbers_its_steps_on(self):
        def body(s):
            s.step_number(1000)
            s.step_number(-1, error=BAD_ARGUMENT)
            steps_of(s, 9, 1, 2, 1)
        self.assertEqual(self.record(body, 0, (*TO_JSON, "-log_skip_steps=1"))["steps"]["time"]["max_step"], 1002)

    def test_pauses_and_resets(self):
        def body(s):
            steps_of(s, 50)
            with s.step():
                s.wait(60)
                s.reset()
                s.wait(2)
                s.pause()
                s.wait(70)
                s.resume()
            s.pause()
            steps_of(s, 80)
            s.resume()
            steps_of(s, 4)
        steps = self.record(body)["steps"]
        self.assertEqual(steps["count"], 2)
        self.assert_steps(steps["time"], 3, 2, 4, 1, 4)

    def test_a_view_counts_the_open_step_and_changes_nothing(self):
        def body(s):
            steps_of(s, 3)
            with s.step(), s.event("A"):
                s.wait(1)
                s.view("now.json")
                s.wait(4)
        profile = self.record(body)
        self.assert_steps(self.profile("now.json").event("A")["per_step"], 2, 1, 3, 1, 1)
        self.assert_steps(profile.event("A")["per_step"], 4, 3, 5, 1, 2)

    def test_misuse(self):
        def body(s):
            s.step_end(error=END_WITHOUT_BEGIN)
            s.step_begin()
            s.wait(1)
            for call in s.worker(1).step_begin, s.worker(1).step_end:
                call(error=WRONG_THREAD)
            s.step_begin(error=LEFT_OPEN)
            s.wait(3)
            s.step_end()
        profile = self.record(body)
        self.assert_steps(profile["steps"]["time"], 2, 1, 3, 1, 2)
        self.assertEqual([warning[0] for warning in profile.warned()],
                         ["end_without_begin", "wrong_thread", "wrong_thread", "left_open"])
        self.assertEqual(profile.stage_names(), [MAIN])
