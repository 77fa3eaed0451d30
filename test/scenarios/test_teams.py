"""The times by thread of the events that several threads ran, on a scripted clock."""

import csv
import io

from harness import MAIN, PLOGPERF, RANK_COUNTS, Case, fields, needs_yajl, needs_mpi, only

EVERY_VIEW = ("-log_view", "json:out.json", "-log_per_rank",
              "-log_view", "summary:summary.txt,detail:detail.txt,csv:out.csv,html:out.html")


def together(script, seconds, *names):
    """Thread n runs the nested events for seconds[n]. All start at once, and None leaves a thread out."""
    times = {thread: time for thread, time in enumerate(seconds) if time is not None}
    for thread in times:
        for name in names:
            script.worker(thread).begin(name)
    now = 0
    for thread in sorted(times, key=times.get):
        script.wait(times[thread] - now)
        now = times[thread]
        for name in reversed(names):
            script.worker(thread).end(name)


def uneven(script):
    script.timed("Alone", 1)
    with script.event("Region"):
        script.worker(1).flops(16)
        together(script, (2, 1, 9 + 4 * script.rank, 4), "Work")


class Statistics(Case):
    def test_they_are_those_of_the_slowest_rank(self):
        for ranks in RANK_COUNTS:
            profile, last = self.record(uneven, ranks, EVERY_VIEW), max(ranks - 1, 0)
            self.assertEqual(profile.event("Work")["threads"],
                             dict(count=4, min=1, mean=4 + last, max=9 + 4 * last, elapsed=9 + 4 * last, rank=last,
                                  first_thread=0, max_thread=2))
            self.assertEqual([rank["stages"][0]["events"][-1]["threads"]["mean"] for rank in profile["per_rank"]],
                             [4 + rank for rank in range(last + 1)])

    def test_giving_work_to_an_event_is_not_running_it(self):
        profile = self.record(uneven)
        self.assertEqual(profile.event("Region")["flops"]["sum"], 16)
        self.assertNotIn("threads", profile.event("Region"))
        self.assertNotIn("threads", profile.event("Alone"))

    @needs_mpi
    def test_a_slower_rank_with_one_thread_does_not_hide_them(self):
        profile = self.record(lambda script: together(script, (1, 3) if script.rank == 1 else (8,), "Work"), 3)
        self.assertEqual([profile.event("Work")["threads"][key] for key in ("count", "mean", "rank")], [2, 2, 1])

    def test_a_reset_forgets_the_threads_before_it(self):
        def body(script):
            together(script, (1, 2, 3), "Work")
            script.reset()
            together(script, (4, None, 6), "Work")
        threads = self.record(body).event("Work")["threads"]
        self.assertEqual([threads[key] for key in ("count", "min", "max")], [2, 4, 6])

    def test_every_report_has_them(self):
        self.record(uneven, 0, EVERY_VIEW)
        for name in "summary.txt", "detail.txt":
            self.assertIn(["4", "1.000 s", "4.000 s", "9.000 s", "2.25", "2"], fields(self.text(name), "Work"))
            self.assertIn("Flop/s is the flops of all its threads over the slowest thread's time", self.text(name))
        rows = {row["event"]: [row[f"threads_{part}"] for part in ("count", "min", "mean", "max")]
                for row in csv.DictReader(io.StringIO(self.text("out.csv")))}
        self.assertEqual(rows, {"": [""] * 4, "Alone": [""] * 4, "Region": [""] * 4, "Work": ["4", "1", "4", "9"]})
        self.assertRegex(self.text("out.html"),
                         r">Work<.*>4</td><td[^>]*>1.000 s</td><td[^>]*>4.000 s</td><td[^>]*>9.000 s<")

    @needs_yajl
    def test_they_survive_saving(self):
        profile = self.record(uneven, RANK_COUNTS[-1], EVERY_VIEW)
        self.execute([PLOGPERF, "view", "out.json", "--view", "json:again.json,csv:again.csv", "--per-rank"])
        self.assertEqual(self.profile("again.json"), profile)
        self.assertEqual(self.text("again.csv"), self.text("out.csv"))


class Findings(Case):
    def test_the_slow_thread_is_named(self):
        finding = only(self.record(uneven)["findings"])
        self.assertEqual({key: finding[key] for key in ("kind", "stage", "event", "thread", "rank", "cost")},
                         dict(kind="thread_imbalance", stage=MAIN, event="Work", thread=2, rank=0, cost=5))

    def test_an_event_around_the_uneven_one_is_not_blamed(self):
        finding = only(self.record(lambda script: together(script, (9, 1), "Outer", "Inner"))["findings"])
        self.assertEqual((finding["event"], finding["thread"], finding["cost"]), ("Inner", 0, 4))

    def test_a_nearly_balanced_team_has_none(self):
        self.assertEqual(self.record(lambda script: together(script, (10, 9, 11, 10), "Work"))["findings"], [])

    @needs_mpi
    def test_threads_that_end_before_another_ranks_one_are_not_blamed(self):
        profile = self.record(lambda script: together(script, (1, 3) if script.rank == 1 else (8,), "Work"), 3)
        self.assertNotIn("thread_imbalance", [finding["kind"] for finding in profile["findings"]])

    @needs_yajl
    def test_successive_threads_are_not_one_slow_thread(self):
        def body(script):
            script.timed("Task", 1)
            for worker in 1, 2, 3:
                script.worker(worker).timed("Task", 1)
                script.worker(worker).end_thread()
        profile = self.record(body, 0, EVERY_VIEW)
        self.assertEqual((profile.event("Task")["threads"]["max_in_turn"], profile["findings"]), (True, []))
        self.assertIn("several in turn", self.text("summary.txt"))
        self.execute([PLOGPERF, "view", "out.json", "--view", "json:again.json", "--per-rank"])
        self.assertEqual(self.profile("again.json"), profile)

    def test_workers_that_cover_the_run_in_turn_leave_nothing_untimed(self):
        def body(script):
            for worker in 1, 2, 3, 4:
                script.worker(worker).timed("Task", 1)
        self.assertEqual(self.record(body)["findings"], [])

    def test_what_no_thread_covers_is_still_untimed(self):
        def body(script):
            together(script, (4, 4, 4, 4), "Work")
            script.worker(1).timed("Output", 1)
            script.wait(3)
        finding = only(self.record(body)["findings"])
        self.assertEqual((finding["kind"], finding["cost"]), ("untimed", 3))
