"""The real library on up to 1,024 of SimGrid's simulated ranks, whose names differ."""

import json
import sys

from harness import SOURCE, Case
from timelines import needs_simgrid

sys.path.append(str(SOURCE / "bench"))
import smpi  # noqa: E402


@needs_simgrid
class Scale(Case):
    @classmethod
    def setUpClass(cls):
        smpi.build()

    def test_1024_ranks_give_exact_figures_in_log_rounds_and_the_memory_of_64(self):
        few, many = (smpi.run(self.folder, ranks, 20, "-log_view", "summary:summary.txt,json:out.json")
                     for ranks in (64, 1024))
        self.assertEqual(smpi.wrong_figures(self.folder / "out.json", 1024, 20), [])
        self.assertIn("many_ranks, 1024 ranks", self.text("summary.txt"))
        # At each level of the tree rank 0 makes four calls for one profile.
        self.assertEqual(many.calls - few.calls, 4 * (10 - 6))
        # A level takes four rounds of the merge and one of each of two collectives, three for the bands of ranks, and
        # one of each of five findings' requests for a host. Those have four more rounds of their own.
        for report, levels in (few, 6), (many, 10):
            self.assertLessEqual(report.rounds, (4 + 2 + 3 + 5) * levels + 5 * 4)
        self.assertLessEqual(many.bytes, 2 * few.bytes)

    def test_sites_are_exact_in_bands_and_take_log_rounds(self):
        few, some, many = (smpi.run(self.folder, ranks, 2, "-log_sites", "-log_view", "json:out.json",
                                    program="many_sites") for ranks in (32, 128, 512))
        self.assertEqual(smpi.wrong_site_figures(self.folder / "out.json", 512), [])
        self.assertEqual(many.calls - some.calls, some.calls - few.calls)

    def test_the_calls_of_a_report_do_not_depend_on_its_events(self):
        for views in "summary:summary.txt", "tu:case,detail:detail.txt":
            self.assertEqual(*(smpi.run(self.folder, 16, events, "-log_view", views).calls for events in (10, 2000)))

    def test_per_rank_viewers_hold_one_rank_at_a_time(self):
        views = ("-log_per_rank", "-log_view", "detail:detail.txt,json:out.json,ascii_csv:out.csv,tu_csv:case")
        few, many = (smpi.run(self.folder, ranks, 20, *views) for ranks in (16, 128))
        self.assertEqual(len(json.loads(self.text("out.json"))["per_rank"]), 128)
        self.assertLessEqual(many.bytes, 1.1 * few.bytes)
