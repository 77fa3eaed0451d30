"""The kokkos bridge, on Debian's Kokkos."""

import os

from harness import BUILD, PLOGPERF, SOURCE, Case, launcher, needs_mpi

RUN = (PLOGPERF, "run", "--view", "out.json,summary")


@needs_mpi
class Kokkos(Case):
    def test_counts_and_bytes_with_mpi_in_either_order_or_without(self):
        self.execute([os.environ["TEST_MPICC"].replace("mpicc", "mpicxx"), "-O2", "-w", "-I/usr/include/trilinos",
                      SOURCE / "test" / "bridges" / "kokkos_kernels.cpp", "-ltrilinos_kokkoscore"])
        # This Kokkos has only the variable's old name, which PLog sets too late for a rank that starts Kokkos first.
        old_name = {"KOKKOS_PROFILE_LIBRARY": str(BUILD / "lib" / "libplogperf_kokkos.so")}
        for ranks, order, environment in (0, [], {}), (2, ["before"], {}), (1, ["after"], {}), (2, ["after"], old_name):
            self.execute([*launcher(ranks), *RUN, "--bridges", "kokkos", "--", "./a.out", *order], environment)
            profile, copy, ranks = self.profile(), "Kokkos::deep_copy Host to Host", max(ranks, 1)
            for path, count in (("Step", "Fill"), 20), (("Step", "Sum"), 60), (("Step", copy), 20), (("Scan",), 1):
                self.assert_stat(profile.node(*path)["count"], [count] * ranks)
            self.assert_stat(profile.event(copy)["quantity"], [20 * 800000] * ranks)
            self.assertEqual((profile.event("Fill")["class"], profile.warned(), self.stderr), ("Kokkos kernel", [], ""))
        self.execute([*RUN, "--", "./a.out"])
        self.assertRegex(self.stdout, "Kokkos's own events are not recorded; add --bridges kokkos")
