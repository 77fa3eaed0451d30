"""What a program can ask while it runs, and the history of its steps."""

import csv

from harness import (BAD_ARGUMENT, END_WITHOUT_BEGIN, LIMIT, MAIN, METRICS, NOT_FOUND, PLOGPERF, RANK_COUNTS, TO_JSON,
                     Case, needs_yajl, needs_mpi)

ALL = "#-3"
LAST = METRICS["last_step"]


class Asking(Case):
    def ask(self, body, *arguments, **options):
        """Gives the values of the calls that each rank's body returns."""
        asked = []
        self.found = self.record(lambda s: asked.append(body(s)), arguments=(*TO_JSON, *arguments), **options)
        return [[call.value for call in calls] for calls in asked]


class Getters(Asking):
    def test_listing(self):
        def body(s):
            before = [s.stage_count(), s.event_count(), s.class_count()]
            s.register("A", "Mat"), s.register("B"), s.kind("B", 4), s.create("Vec", 8)
            s.push("S"), s.create("Vec", 8), s.worker(1).create("Vec", 8), s.destroy("Vec", 8), s.pop()
            return [*before, s.stage_count(), s.event_count(), s.class_count(), s.event_class("A"), s.event_class("B"),
                    s.event_kind("B"), s.class_name_is(2, "Vec"), s.class_name_is(0), s.objects("S", "Vec", 0),
                    s.objects("S", "Vec", 1), s.objects(ALL, "Vec", 0), s.objects(ALL, "Mat", 0),
                    s.event_kind("#3", error=BAD_ARGUMENT), s.class_name_is(3, error=BAD_ARGUMENT)]
        self.assertEqual(self.ask(body), [[5, 0, 0, 6, 2, 2, 1, 0, 4, 1, 1, 2, 1, 3, 0, 0, 1]])

    def test_options_as_text(self):
        expected = dict(per_rank="1", strict="0", threshold="2.5", skip_steps="0", exclude="A,B*", period="30",
                        clock="auto", prefix="log", budget="", timeline="", sample="0",
                        view=f"json:{self.folder}/out.json,tree")

        def body(s):
            s.option("threshold", "2.5%")
            return [s.option_is(*pair) for pair in expected.items()] + [s.option_is("nothing", error=NOT_FOUND)]
        answers = self.ask(body, "-log_per_rank", "-log_exclude", "A, B*", "-log_view=tree")
        self.assertEqual((answers, self.found.warned()), ([[1] * (len(expected) + 1)], []))

    def test_the_last_step_is_the_latest_that_has_ended(self):
        def body(s):
            def read():
                return [s.event_metric(MAIN, "A", LAST), s.event_metric(ALL, "A", LAST), s.stage_metric("S", LAST),
                        s.stage_metric(MAIN, LAST), s.stage_metric(ALL, LAST)]
            with s.step():
                s.timed("A", 9)
            readings = read()
            with s.step():
                s.timed("A", 1), s.wait(8)
                with s.stage("S"):
                    s.timed("A", 2), s.wait(4)
            with s.step():
                s.wait(16)
                readings += read()
            return readings + read()
        self.assertEqual(self.ask(body, "-log_skip_steps", "1"), [[0] * 5 + [1, 3, 6, 9, 15] + [0, 0, 0, 16, 16]])

    @needs_mpi
    def test_every_rank_gets_the_statistic_even_if_one_has_a_bad_event(self):
        def body(s):
            with s.step():
                s.timed("A", [2, 7, 0, 7, 4][s.rank])
            event, error = ("#99", BAD_ARGUMENT) if s.rank == 2 else ("A", 0)
            return [s.reduce_event(ALL, event, LAST, part, error=error) for part in range(5)]
        self.assertEqual(self.ask(body, ranks=5), [[0, 4, 7, 2, 1]] * 5)
        self.assert_stat(self.found.event("PLogEventReduce (sync)")["count"], [5] * 5)


class History(Case):
    def solve(self, s):
        s.elements(500)
        for step in 1, 2, 3:
            with s.step():
                s.step_value("dt", 9)
                s.step_value("dt", 0.1 * step)
                with s.event("Solve, all"):
                    s.wait(step)
                    s.timed("Inner", 1 + s.rank)
            if step == 2 and s.rank < 2:
                s.step_value("load", -1 - s.rank)

    def test_events_and_values_by_step(self):
        for ranks in RANK_COUNTS:
            count = max(ranks, 1)
            arguments = (*TO_JSON, "-log_view", "steps_csv:steps.csv,summary")
            history = self.record(self.solve, ranks, arguments)["history"]
            self.assertEqual([(row["event"], row["time"], row["self"]) for row in sorted(history["events"], key=str)],
                             [("Inner", [count] * 3, [(count + 1) / 2] * 3),
                              ("Solve, all", [1 + count, 2 + count, 3 + count], [1, 2, 3])])
            least = -min(count, 2)
            self.assertEqual(history["values"], [
                dict(name="dt", **dict.fromkeys(("min", "mean", "max"), [0.1, 0.2, 0.1 * 3])),
                dict(name="load", min=[None, least, None], mean=[None, (least - 1) / 2, None], max=[None, -1, None])])
            rows = list(csv.DictReader(self.text("steps.csv").splitlines()))
            self.assertEqual([[row[key] for key in ("step", "step_time_min", "load_max", "Main Stage > Solve, all")]
                              for row in rows],
                             [[str(step), str(step + 1), "-1" * (step == 2), str(step + count)] for step in (1, 2, 3)])

    def test_time_per_element(self):
        self.record(self.solve, arguments=["-log_view"])
        self.assertRegex(self.stdout, r"\nPer element +6(\.0+)? ms a step\n")

    def test_values_follow_their_steps_once_the_history_is_full(self):
        def body(s):
            for step in range(1, 3000):
                with s.step():
                    s.wait(1)
                    if step % 3 == 0:
                        s.step_value("n", step)
                if step % 3 == 1:
                    s.step_value("n", step)
        history = self.record(body)["history"]
        self.assertEqual(len(history["step"]), 1024)
        self.assertEqual(history["values"][0]["max"], [step if step % 3 < 2 else None for step in history["step"]])

    def test_bad_values(self):
        def body(s):
            s.step_value("early", 1, error=END_WITHOUT_BEGIN)
            with s.step():
                for name, value in ("x", "nan"), ("x", "-inf"), ("", 1):
                    s.step_value(name, value, error=BAD_ARGUMENT)
                for name in range(65):
                    s.step_value(name, 1, error=LIMIT if name == 64 else 0)
        self.assertEqual(len(self.record(body)["history"]["values"]), 64)

    @needs_yajl
    def test_a_saved_profile_keeps_them(self):
        def body(s):
            self.solve(s)
            with s.step():
                s.timed("Inner", 1 / 7 + s.rank / 3), s.wait(0.3), s.dof("Inner", 1, 5)
        profile = self.record(body, RANK_COUNTS[-1], (*TO_JSON, "-log_view", "steps_csv:steps.csv"))
        self.execute([PLOGPERF, "view", "out.json", "json:again.json,steps_csv:again.csv"])
        self.assertEqual((self.profile("again.json"), self.text("again.csv")), (profile, self.text("steps.csv")))
