"""Each tutorial runs, gets its answer, and gives a report whose counts follow from its source."""

import os
import pathlib
import re

from harness import MAIN, Case, launcher, needs_mpi

SOLVER = "Linear solver resolutions Ax=B"
TUTORIALS = pathlib.Path(os.environ["TEST_BUILD"]) / "tutorials"


class Tutorials(Case):
    def test_first(self):
        self.execute([TUTORIALS / "first", "-log_view"])
        self.assertRegex(self.stdout, r"\nCount +1 +[\d.]+ m?s")
        self.assertEqual(self.stderr, "")

    def test_threads(self):
        if not (TUTORIALS / "threads").exists() or "sanitize-threads" in str(TUTORIALS):
            self.skipTest("needs OpenMP, whose runtime ThreadSanitizer cannot follow")
        self.execute([TUTORIALS / "threads", "-log_view=out.json"], {"OMP_NUM_THREADS": "4"})
        profile = self.profile()
        self.assertIn("pi is 3.1415926536, from 96000000 flops", self.stdout)
        self.assertEqual(profile.event("Slice", "Integration")["count"]["sum"], 64)
        self.assertEqual((profile["run"]["openmp_threads"], profile["run"]["recording_threads"]["max"]), (4, 4))
        self.assertLessEqual(profile.event("Slice", "Integration")["time"]["max"],
                             profile.stage("Integration")["time"]["max"])

    @needs_mpi
    def test_heat(self):
        n, steps, images = 60, 20, []
        # Each cut between blocks is crossed by n points each way.
        for ranks, cuts, messages in (1, 0, 0), (2, 1, 2), (3, 2, 4), (4, 2, 8):
            with self.subTest(ranks=ranks):
                self.execute([*launcher(ranks), TUTORIALS / "heat", "-n", str(n), "-log_view=out.json", "-steps",
                              str(steps), "-log_strict", *["-log_sync"] * (ranks == 2)])
                iterations = int(re.search(r"(\d+) iterations; .*: correct", self.stdout).group(1))
                profile = self.profile()
                self.assertEqual(profile.stage_names(), [MAIN, "Start-up", "Time loop", "Post-resolution"])
                self.assertEqual(profile["run"]["elements"]["sum"], n * n)
                self.assert_stat(profile.event(SOLVER, "Time loop")["quantity"], [iterations] * ranks)
                self.assertEqual(profile["steps"]["count"], steps)
                loop, stencils = profile.stage("Time loop"), iterations + steps
                self.assert_stat(loop["reductions"], [2 * iterations + steps] * ranks)
                self.assertEqual(profile.event("Stencil", "Time loop")["flops"]["sum"], 6 * n * n * stencils)
                self.assertEqual([loop[key]["sum"] for key in ("messages", "bytes", "received_bytes")],
                                 [messages * stencils] + [2 * cuts * n * 8 * stencils] * 2)
                images.append((self.folder / "heat.pgm").read_bytes())
                self.assertEqual(len(images[-1]), len(b"P5\n60 60\n255\n") + n * n)
                self.assertLessEqual(max(abs(mine - first) for mine, first in zip(images[-1], images[0])), 1)
