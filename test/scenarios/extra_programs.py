"""Debian's builds of real programs under plogperf run, from a build of PLog on MPICH."""

import pathlib
import re

from harness import PLOGPERF, PLOGPERF_RUN, Case, launcher

WATER = """start water
geometry units angstrom
  O 0  0     0.1173
  H 0  0.7572 -0.4692
  H 0 -0.7572 -0.4692
end
basis
  * library sto-3g
end
task scf energy
"""


class Programs(Case):
    def with_and_without(self, ranks, command, pattern, environment=None):
        """Gives what the pattern finds in the output, which must be the same both ways."""
        found = []
        for prefix in (), PLOGPERF_RUN:
            self.execute([*launcher(ranks), *prefix, *command], environment)
            found.append(re.findall(pattern, self.stdout + self.stderr))
        self.assertEqual(found[0], found[1])
        self.assertEqual((self.profile()["run"]["ranks"], self.profile().warned()), (ranks, []))
        sampling = self.profile()["sampling"]
        self.assertLessEqual((1 - sampling["complete"]) * sampling["samples"], 1.5 + 0.005 * sampling["samples"])
        return found[0]

    def check_all_that_was_sent_arrived(self):
        stage = self.profile()["stages"][0]
        self.assertGreater(stage["messages"]["sum"], 100)
        self.assertEqual((stage["messages"]["sum"], stage["bytes"]["sum"]),
                         (stage["receives"]["sum"], stage["received_bytes"]["sum"]))
        self.assertEqual([sum(map(sum, self.profile()["traffic"][key])) for key in ("messages", "bytes")],
                         [stage["messages"]["sum"], stage["bytes"]["sum"]])

    def test_netpipe(self):
        checks = self.with_and_without(2, ["NPmpich2", "-i", "-n", "10", "-u", "65536"], r"Integrity check (\w+)")
        self.assertEqual((set(checks), len(checks) > 20), ({"passed"}, True))
        self.check_all_that_was_sent_arrived()

    def test_scalapacks_lu(self):
        tests = next(pathlib.Path("/usr/lib").glob("*/scalapack/mpich-tests"))
        (self.folder / "LU.dat").write_text((tests / "LU.dat").read_text())
        outcome = self.with_and_without(4, [tests / "xdlu"], r"(\d+) tests completed and (\w+)")
        self.assertEqual(outcome, [("240", "passed"), ("0", "failed")])
        self.check_all_that_was_sent_arrived()

    def test_nwchem(self):
        (self.folder / "water.nw").write_text(WATER)
        energy, = self.with_and_without(2, ["nwchem.mpich", "water.nw"], r"Total SCF energy = +(-\d+\.\d{8})",
                                        {"ARMCI_USE_WIN_ALLOCATE": "0"})
        self.assertAlmostEqual(float(energy), -74.963, places=3)
        self.assertGreater(self.profile().event("MPI_Win_flush_local")["count"]["min"], 0)
        self.assertEqual(sum(site["count"]["sum"] for site in self.profile()["sites"]),
                         sum(event["count"]["sum"] for event in self.profile()["stages"][0]["events"]))

    def test_mpi4py_on_open_mpi_is_left_alone(self):
        script = "from mpi4py import MPI; print(MPI.COMM_WORLD.allreduce(21))"
        self.execute(["mpiexec.openmpi", "-n", "2", PLOGPERF, "run", "--", "/usr/bin/python3", "-c", script])
        self.assertEqual((self.stdout.count("42"), self.stderr.count("built on another MPI")), (2, 1))
