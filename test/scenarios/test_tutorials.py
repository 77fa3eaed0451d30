"""Each tutorial runs, gets its answer, and gives a report whose counts follow from its source."""

import os
import re

from harness import BUILD, MAIN, Case, launcher, needs_fortran, needs_mpi

SOLVER = "Linear solver resolutions Ax=B"
TUTORIALS = BUILD / "tutorials"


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

    def test_scopes(self):
        self.execute([TUTORIALS / "scopes", "-log_view=out.json", "-log_strict"])
        self.assertEqual(self.stdout, "the root of 2 is 1.414214\n-2 has no real root\nthe root of 9 is 3.000000\n")
        newton, update = (self.profile().event(name, "Time loop") for name in ("Newton", "Update"))
        self.assertEqual((self.profile()["steps"]["count"], newton["count"]["sum"]), (3, 3))
        self.assertEqual(update["count"]["sum"], newton["quantity"]["sum"] + 50)

    def test_heat_gpu(self):
        if not (TUTORIALS / "heat_gpu").exists():
            self.skipTest("built without nvcc")
        if not os.path.exists("/dev/nvidiactl"):
            self.execute([TUTORIALS / "heat_gpu"], status=1)
            self.assertRegex(self.stderr, "^heat_gpu: .*CUDA")
            self.skipTest("there is no GPU")
        self.execute([TUTORIALS / "heat_gpu", "-log_view=out.json", "-log_strict"])
        stencil = self.profile().event("Stencil", "Time loop")
        self.assertEqual(stencil["gpu_flops"]["sum"], 500 * 6 * 2048**2)
        self.assertTrue(0 < stencil["gpu_time"]["sum"] < self.profile().stage("Time loop")["time"]["sum"])

    @needs_mpi
    @needs_fortran
    def test_ring(self):
        self.execute([*launcher(3), TUTORIALS / "ring", "-log_view", "summary,json:out.json", "-log_strict"])
        self.assertTrue(self.stdout.startswith("the mean is still 2.000000\n"))
        self.assert_stat(self.profile().event("Exchange", "Time loop")["bytes"], [50 * 2 * 8] * 3)
        self.assert_stat(self.profile().event("MPI_Allreduce")["quantity"], [8] * 3)

    @needs_mpi
    def test_faults(self):
        """Whether each is found depends on real time, and is for scripts/bench."""
        self.execute([TUTORIALS / "faults", "unheard_of"], status=2)
        self.assertIn("FAULT is one of: none imbalance", self.stderr)
        self.execute([*launcher(2), TUTORIALS / "faults", "imbalance",
                     "-log_view=out.json", "-log_variance", "-log_strict"])
        self.assert_stat(self.profile().event("Assemble", "Time loop")["flops"], [2e8, 6e8])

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
