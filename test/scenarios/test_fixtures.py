"""What a saved profile of an earlier version says, today's says too, under the same keys."""

import json
import os
import pathlib

from harness import PLOGPERF, TO_JSON, Case, needs_yajl, needs_mpi

FIXTURES = pathlib.Path(os.environ["TEST_SOURCE"]) / "test" / "fixtures"
# These differ from run to run, or between machines.
UNSETTLED = ("machine", "program", "command", "date", "plog_version", "overhead", "host", "binding", "text")
# What is made of the figures is no part of the format.
UNSETTLED += ("findings",)


def saved_run(s):
    s.info("Case", "fixture")
    s.register("Linear solver resolutions Ax=B", "Algebra")
    with s.stage("Time loop"):
        for seconds in 9, 3, 5:
            with s.step(), s.event("Linear solver resolutions Ax=B"):
                s.wait(seconds + s.rank)
                s.flops(1e9)
                s.quantity(10)
                s.send(800)
                s.timed("MPI_sumdouble", 1 - s.rank)
        s.create("Algebra", 64)
    s.pop(error=None)


class Fixtures(Case):
    def assert_holds(self, today, saved, place):
        if isinstance(saved, dict):
            for key in saved.keys() - set(UNSETTLED):
                self.assertIn(key, today, place)
                self.assert_holds(today[key], saved[key], f"{place}.{key}")
        elif isinstance(saved, list) and saved and isinstance(saved[0], dict):
            self.assertEqual(len(today), len(saved), place)
            for number, pair in enumerate(zip(today, saved)):
                self.assert_holds(*pair, f"{place}[{number}]")
        else:
            self.assertEqual(today, saved, place)

    @needs_mpi
    def test_version_1(self):
        profile = self.record(saved_run, 2, (*TO_JSON, "-log_per_rank", "-log_skip_steps=1"))
        self.assert_holds(profile, json.loads((FIXTURES / "profile-v1.json").read_text()), "profile")

    @needs_yajl
    def test_version_1_with_samples_opens_whole(self):
        self.execute([PLOGPERF, "view", FIXTURES / "profile-v1-sampled.json", "json:out.json"])
        self.assert_holds(self.profile(), json.loads((FIXTURES / "profile-v1-sampled.json").read_text()), "profile")

    @needs_yajl
    def test_snapshots_of_each_version_open_whole(self):
        for version in 1, 2:
            first = FIXTURES / f"snapshot-v{version}" / "rank-0.json"
            self.assertEqual(json.loads(first.read_text())["version"], version)
            saved = json.loads((first.parent / "merged.json").read_text())
            self.execute([PLOGPERF, "view", first.parent, "json:out.json"])
            for key in "stages", "tree", "steps", "sections":
                self.assert_holds(self.profile()[key], saved[key], key)
            self.assertEqual(self.profile()["run"]["info"]["Case"], "fixture")
