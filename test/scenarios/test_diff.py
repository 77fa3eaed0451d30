"""plogperf diff."""

import json
import re

from harness import PLOGPERF, Case, fields, needs_yajl, needs_mpi


@needs_yajl
class Diff(Case):
    def save(self, name, steps=10, ranks=0, setup=5, jitter=0, **events):
        def body(script):
            script.timed("Setup", setup)
            with script.stage("Loop"):
                for step in range(steps):
                    with script.step():
                        for event, seconds in events.items():
                            script.timed(event, seconds + jitter * (-1)**step)

        self.record(body, ranks, ("-log_view", f"json:{name}"))

    def diff(self, *words, status=0):
        self.execute([PLOGPERF, "diff", "old", "new", *words], status=status)
        table = self.stdout.split("---\n")[-1].split("\n\n")[0]
        return [re.split(r"  +", line) for line in table.splitlines()]

    def test_rows_are_matched_by_name_and_sorted_by_their_change(self):
        self.save("old", A=1, B=4, Gone=0.5)
        self.save("new", Added=0.25, B=2, A=2)
        self.assertEqual(self.diff(), [
            ["Loop: B", "40.00 s", "20.00 s", "-20.00 s", "-50.0%", "-20.00 s", "-"],
            ["Loop", "55.00 s", "42.50 s", "-12.50 s", "-22.7%", "0 s", "-"],
            ["Loop: A", "10.00 s", "20.00 s", "+10.00 s", "+100.0%", "+10.00 s", "-"],
            ["Loop: Gone", "5.000 s", "-", "-5.000 s", "-100.0%", "-5.000 s", "vanished"],
            ["Loop: Added", "-", "2.500 s", "+2.500 s", "-", "+2.500 s", "new"],
            ["Main Stage", "5.000 s", "5.000 s", "0 s", "+0.0%", "0 s", "-"],
            ["Main Stage: Setup", "5.000 s", "5.000 s", "0 s", "+0.0%", "0 s", "-"]])
        self.assertNotIn("Differs", self.stdout)

    def test_unequal_step_counts_are_compared_step_for_step(self):
        self.save("old", 10, A=1)
        self.save("new", 40, setup=6, A=1.1)
        rows = {row[0]: row[1:5] for row in self.diff("--fail-above=11")}
        self.assertEqual([rows[name] for name in ("Loop: A", "Loop", "Main Stage: Setup")],
                         [["1.000 s/step", "1.100 s/step", "+4.000 s", "+10.0%"]] * 2
                         + [["5.000 s", "6.000 s", "+1.000 s", "+20.0%"]])
        self.assertEqual(fields(self.stdout, "Differs"), [["steps: 10, then 40"]])

    def test_several_runs_tell_a_change_from_noise(self):
        def gate(olds, news, status):
            for name, seconds in {**olds, **news}.items():
                self.save(name, A=seconds)
            self.execute([PLOGPERF, "diff", *olds, "--fail-above=5", "--versus", *news], status=status)

        # Each side has an SD of 1 s, so the noise is 2.132 * sqrt(2 / 3) = 1.741 s.
        gate(dict(a=9, b=11, c=10), dict(d=12.5, e=11.5, f=10.5), 0)
        self.assertIn("10.00 s, then 11.50 s: +1.500 s +15.0%, within the run-to-run noise", self.stdout)
        self.assertIn("from 9.000 s to 11.00 s, then from 10.50 s to 12.50 s; noise explains up to 1.741 s",
                      self.stdout)
        self.assertEqual([fields(self.stdout, side)[0][0][:16] for side in ("Old", "New")],
                         ["c, the median of", "e, the median of"])
        gate(dict(a=9, b=11, c=10), dict(d=13, e=12, f=11), 1)
        gate(dict(a=10, b=10), dict(d=10.6), 1)
        gate(dict(a=10, b=10), dict(d=10.4), 0)
        for words in "a b d", "--versus a b", "a --versus", "a --versus b --versus d":
            self.execute([PLOGPERF, "diff", *words.split()], status=2)
            self.assertIn("needs two profiles", self.stderr)

    @needs_mpi
    def test_other_rank_counts_give_a_speed_up(self):
        self.save("old", ranks=1, A=9), self.save("new", ranks=3, A=4), self.diff()
        # The step counts are equal, so the whole runs are compared, of 95 s and 45 s.
        self.assertEqual(fields(self.stdout, "Speed-up"),
                         [["2.11 on 3 times the cores, an efficiency of 70.4% in strong scaling"]])
        self.execute([PLOGPERF, "diff", "old", "new", "--versus", "new"], status=2)
        self.assertIn("must have the same ranks", self.stderr)

    def test_findings_that_came_and_went(self):
        def save(name, spiking):
            def body(script):
                for step in range(50):
                    with script.step():
                        for event in "A", "B":
                            script.timed(event, 50 if (event, step) == (spiking, 20) else 1)
            self.record(body, 0, ("-log_view", f"json:{name}"))

        save("old", "A"), save("new", "B"), self.diff()
        self.assertRegex(self.stdout, r'(?s)Finding came +spike: .*?"B".*Finding went +spike: .*?"A"')
        save("new", "A"), self.diff()
        self.assertNotIn("Finding", self.stdout)

    def test_a_change_within_the_noise_is_marked(self):
        self.save("old", jitter=0.1, A=1, B=1)
        self.save("new", jitter=0.1, A=1.05, B=1.2)
        notes = {row[0]: row[-1] for row in self.diff()}
        self.assertEqual((notes["Loop: A"], notes["Loop: B"]), ("noise", "-"))

    def test_the_gate_goes_by_the_step_or_else_the_run(self):
        self.save("old", A=1)
        self.save("new", setup=500, A=1.05)
        self.diff("--fail-above", "5"), self.diff("--fail-above", "4.9%", status=1)
        self.assertIn("FAILED: the time per step changed by +5.0%, and the limit is +4.9%.", self.stdout)
        self.save("old", 0)
        self.save("new", 0, setup=6)
        self.diff(), self.diff("--fail-above", "21"), self.diff("--fail-above", "19", status=1)
        self.assertIn("FAILED: the run time changed by +20.0%", self.stdout)

    @needs_mpi
    def test_another_machine_or_rank_count_is_stated(self):
        self.save("old", ranks=1, A=1)
        self.save("new", ranks=2, A=1)
        for name, cpu in ("old", "Slow"), ("new", "Fast"):
            profile = self.profile(name)
            profile["machine"]["cpu"] = cpu
            (self.folder / name).write_text(json.dumps(profile))
        self.diff()
        self.assertIn(["ranks: 1, then 2"], fields(self.stdout, "Differs"))
        self.assertIn(["cpu: Slow, then Fast"], fields(self.stdout, "Differs"))

    def test_an_error_is_status_2_and_never_a_verdict(self):
        self.save("old", A=1)
        for words, text in (([], "new: No such file"), (["third"], "two profiles"), (["--fail-above"], "a percentage"),
                            (["--fail-above", "nan"], "a percentage"), (["--fast"], "no option")):
            self.diff(*words, status=2)
            self.assertIn(text, self.stderr)
