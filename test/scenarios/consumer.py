"""Builds the programs of test/package as a user's project would, and checks what they report."""

import os

from harness import MPIEXEC, SOURCE, Case, launcher

CONSUMER = SOURCE / "test" / "package"
CMAKE = os.environ["TEST_CMAKE"]


class Consumer(Case):
    def cmake(self, *arguments, environment=None):
        """Uses Make, as most users do. Paths are cached relative to the test's folder, so the tests share objects."""
        self.execute([CMAKE, *arguments], seconds=600, environment={
            "CMAKE_GENERATOR": "Unix Makefiles", "CCACHE_BASEDIR": str(self.folder), **(environment or {})})

    def check_report(self, program, environment=None):
        self.execute([program, "-log_view=out.json"], environment)
        self.assertEqual(self.stdout, "1 active, 3 calls, 0 errors\n")
        self.assertEqual(self.profile().event("work", "Stage")["count"]["sum"], 3)
        self.assertEqual(self.profile().warned(), [])

    def check_guards(self, program, environment=None):
        self.execute([program, "-log_view=out.json"], environment)
        profile = self.profile()
        self.assertEqual(profile.paths(), [(), ("Outer",), ("Outer", "Loop"), ("Outer", "Loop", "After"),
                                           ("Outer", "Loop", "Throws"), ("Outer", "Loop", "Throws", "Moved")])
        self.assertEqual([profile.event(name, "Loop")["count"]["sum"] for name in ("Throws", "Moved", "After")],
                         [3, 3, 3 * 2])
        self.assertEqual((profile["steps"]["count"], profile.event("After", "Loop")["quantity"]["sum"]), (3, 3 * 5))
        self.assertEqual([each[:2] for each in profile.warned()],
                         [("bad_argument", name) for name in
                          ("PLogStagePush", "PLogEventBegin", "PLogEventRegister", "PLogStageRegister")])

    def check_fortran(self, program, environment=None):
        self.execute([program, "input", "-log_view", "json:a b.json"], environment)
        self.assertEqual((self.stdout.splitlines()[0], self.stderr), ("0 wrong", ""))
        self.assertIn("PLog call tree", self.stdout)
        profile = self.profile("a b.json")
        self.assertEqual([profile.event("work", "Stage")[key]["sum"] for key in ("count", "time", "flops", "quantity")],
                         [1 + 2 + 3, 2, 10, 4 + 5 + 6])
        self.assertEqual((profile["run"]["info"], profile["run"]["elements"]["sum"]), ({"key": "a value"}, 2**40 + 1))
        self.assertEqual((profile["steps"]["time"]["max_step"], profile.warned()), (7, []))
        self.assertEqual([profile["history"]["values"][0]["mean"], profile["run"]["gpu_time"]["sum"],
                          [row["value"] for row in profile["fields"]]], [[-0.25], 1.5, [100, 0.5]])
        self.assertTrue(profile["run"]["command"].endswith(" input -log_view 'json:a b.json'"))

    def check_fortran_ranks(self, program, environment=None):
        self.execute([*launcher(2), program, "-log_view=out.json", "-log_sync"], environment)
        self.assert_stat(self.profile().event("Exchange (sync)")["count"], [1, 1])
        self.assert_stat(self.profile().node("Exchange", "MPI_Barrier")["count"], [1, 1])

    def check_solver(self, command, environment=None):
        self.execute([*launcher(2), *command], {**(environment or {}), "PLOG_VIEW": "out.json"})
        self.assertEqual(self.profile().paths(), [(), ("Solve",), ("Solve", "MPI_Barrier")])
        (self.folder / "out.json").unlink()

    def build_in_every_language(self, *settings):
        if MPIEXEC:
            settings += (f"-DMPI_C_COMPILER={os.environ['TEST_MPICC']}",
                         f"-DMPI_Fortran_COMPILER={os.environ['TEST_MPIFORT']}")
        self.cmake("-S", CONSUMER / "languages", "-B", "build", f"-DWITH_MPI={bool(MPIEXEC)}", *settings)
        self.cmake("--build", "build", "--parallel", "2")
        self.check_report("build/in_c")
        self.check_guards("build/in_cxx")
        self.check_fortran("build/in_fortran")
        self.check_fortran("build/in_fortran_static")
        if MPIEXEC:
            self.check_fortran_ranks("build/ranks")
            self.check_fortran_ranks("build/ranks_static")
            self.check_solver(["build/solver_main"])
