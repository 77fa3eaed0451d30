"""What the html report holds, without a browser."""

import collections
import html
import json
import re
import unittest

import test_gpu
from harness import BUILD, PLOGPERF, RANK_COUNTS, Case, launcher, needs_mpi, needs_yajl
from test_view import varied_run

VIEWS = ("-log_view", "summary:out.txt,html:out.html,json:out.json")
FIGURE = re.compile(r"\d[\d.]*(?: [kMGTmun]?i?[sB]\b|%)?")


class PageCase(Case):
    def assert_every_figure_of_the_summary(self):
        page = html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", self.text("out.html")))
        # The page draws the map, and has only its coverage and its patches as text.
        summary = re.sub(r"(?s)(Performance map, of \S+).*?\n\n", r"\1 ", self.text("out.txt"))
        wanted, found = (collections.Counter(FIGURE.findall(" ".join(text.split()))) for text in (summary, page))
        self.assertGreater(sum(wanted.values()), 50)
        self.assertEqual(wanted - found, {})

    def subjects(self, name="out.html"):
        data = json.loads(re.search(r'id="data">(.*?)</script>', self.text(name), re.S)[1])
        return {subject["name"]: subject for subject in data["subjects"]}


class Page(PageCase):
    def test_every_figure_of_a_varied_run(self):
        self.record(varied_run, RANK_COUNTS[-1], (*VIEWS, "-log_variance", "-log_memory", "-log_counters=page_faults"),
                    finalize_error=None)
        self.assert_every_figure_of_the_summary()
        self.assertNotIn("Secret", self.text("out.html"))
        self.assertIn("<dfn>Untimed</dfn> is ", self.text("out.html"))

    @needs_mpi
    def test_every_figure_of_a_sampled_mpi_run(self):
        self.execute([*launcher(2), PLOGPERF, "run", "--view", VIEWS[1], "--", BUILD / "tutorials" / "faults",
                      "imbalance"])
        self.assert_every_figure_of_the_summary()

    @needs_mpi
    @needs_yajl
    def test_the_costliest_rows_have_times_by_rank_and_by_step(self):
        def body(script):
            for step in range(3):
                with script.step():
                    for number in range(40):
                        if number != 39 or script.rank == 1:
                            script.timed(f"E{number}", (1 + number) * (1 + script.rank) + step)

        self.record(body, 3, (*VIEWS, "-log_per_rank", "-log_snapshot=kept"))
        subjects = self.subjects()
        self.assertEqual({name for name, subject in subjects.items() if "by_rank" in subject},
                         {"Main Stage", *(f"E{number}" for number in range(8, 40))})
        self.assertEqual([subjects["E9"][key] for key in ("by_rank", "by_step")],
                         [dict(ranks=3, mean=[33, 63, 93]), [30, 31, 32]])
        self.assertEqual(subjects["E39"]["by_rank"]["mean"], [0, 243, 0])
        # Snapshots, and profiles from before the bands, have what it takes to work them out.
        (self.folder / "old.json").write_text(re.sub(r',\s*"by_rank": {.*}', "", self.text("out.json")))
        for source in "kept", "old.json":
            self.execute([PLOGPERF, "view", source, "again.html"])
            self.assertEqual(self.subjects("again.html")["E9"]["by_rank"], subjects["E9"]["by_rank"])


@unittest.skipUnless(test_gpu.HIP, "built without HIP")
class Gpu(PageCase):
    libraries, run_on_device = test_gpu.Hip.libraries, test_gpu.OnStandIn.run_on_device

    def test_every_figure_of_a_gpu_run(self):
        self.run_on_device(gpu_steps, 0, VIEWS)
        self.assert_every_figure_of_the_summary()


def gpu_steps(script):
    for step in range(3):
        with script.step(), script.event("Solver"):
            script.wait(1), test_gpu.launch(script, "Kernel", 1, 2 + step), script.gpu_flops(16e6), script.to_gpu(4096)
