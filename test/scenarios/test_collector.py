"""The example collector of test/collector, whose option and table reach every report from its declarations alone."""

import re

from harness import BUILD, MPIEXEC, PLOGPERF, Case, fields, needs_yajl

COMMAND = BUILD / "test" / "collector" / "example_command"
RANKS = 3 if MPIEXEC else 1
VIEWS = "summary:a.txt,html:a.html,detail:a.detail"


class Example(Case):
    driver = (BUILD / "test" / "driver_example",)

    def run_example(self, *more):
        def body(script):
            with script.stage("Loop"):
                script.timed("Solve <1>", 1), script.timed("Solve <1>", 2 + 2 * script.rank)
                if script.rank == RANKS - 1:
                    with script.event("Output"):
                        script.timed("Write", 30)
            with script.stage("Hidden"):
                script.stage_visible("Hidden", 0), script.timed("Secret", 1)

        return self.record(body, RANKS if MPIEXEC else 0,
                           ("-log_view", "json:out.json", "-log_view", VIEWS, "-log_per_rank", *more))

    def check_table(self, profile):
        rows = {(row["stage"], row["name"]): row for row in profile["longest_calls"]}
        self.assertEqual(set(rows),
                         {("Loop", "Solve <1>"), ("Loop", "Output"), ("Loop", "Write"), ("Hidden", "Secret")})
        solve, write = rows["Loop", "Solve <1>"], rows["Loop", "Write"]
        self.assert_stat(solve["time"], [2, 4, 6][:RANKS])
        self.assert_stat(write["time"], [0] * (RANKS - 1) + [30])
        self.assertEqual([[row[key] for key in ("ranks", "calls", "depth")] for row in (solve, write)],
                         [[RANKS, 2 * RANKS, 2], [1, 1, 3]])

    def test_the_table_is_merged_and_shown_in_json_the_summary_and_the_page(self):
        profile = self.run_example("-log_example")
        self.check_table(profile)
        self.assertEqual([rank["longest_calls"][0]["time"] for rank in profile["per_rank"]], [2, 4, 6][:RANKS])
        cells = ["4.000 s", "6.000 s", "2", "6", "2"] if MPIEXEC else ["2.000 s", "2", "2"]
        self.assertEqual(fields(self.text("a.txt"), "Loop > Solve <1>"), [cells])
        self.assertEqual(re.findall(r"^Loop > (\w+)", self.text("a.txt"), re.M), ["Output", "Write", "Solve"])
        self.assertIn("Loop &#62; Solve &#60;1&#62;</td><td>" + "</td><td>".join(cells), self.text("a.html"))
        self.assertNotIn("Secret", self.text("a.txt") + self.text("a.html") + self.text("a.detail"))

    def test_without_its_option_there_is_no_table(self):
        self.assertNotIn("longest_calls", self.run_example("-log_help"))
        self.assertRegex(self.stdout, "-log_example +report each event's longest call")
        self.assertNotIn("Longest", self.text("a.txt") + self.text("a.html"))

    @needs_yajl
    def test_view_gives_the_same_bytes_and_snapshots_the_same_table(self):
        self.run_example("-log_example", "-log_snapshot=kept")
        self.execute([COMMAND, "view", "out.json", "json:b.json," + VIEWS.replace(":a.", ":b."), "--per-rank"])
        for ours, its in ("out.json", "b.json"), ("a.txt", "b.txt"), ("a.html", "b.html"), ("a.detail", "b.detail"):
            self.assertEqual(self.text(its), self.text(ours))
        self.execute([COMMAND, "view", "kept", "json:merged.json"])
        self.check_table(self.profile("merged.json"))
        # A command that lacks the collector passes over its table.
        self.execute([PLOGPERF, "view", "out.json"])

    @needs_yajl
    def test_a_row_whose_owner_is_missing_is_named(self):
        self.run_example("-log_example")
        (self.folder / "bad.json").write_text(self.text("out.json").replace('"stage": "Hidden"', '"stage": "Gone"'))
        self.execute([COMMAND, "view", "bad.json"], status=2)
        self.assertRegex(self.stderr, r"longest_calls\[\d\].stage is not in the profile")
