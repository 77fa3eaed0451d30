"""The Python package with mpi4py, and as pip installs it."""

import os

from harness import PLOGPERF, SOURCE, launcher
from test_python import PYTHON, Scripted

ORDERS = ("import plogperf\nwork = plogperf.event('Work')\nfrom mpi4py import MPI\n",
          "from mpi4py import MPI\nimport plogperf\nwork = plogperf.event('Work')\n")
BODY = "with work: MPI.COMM_WORLD.Barrier()\nassert work.reduce('count') == (1, 1, 1, 0, 0)\n"
ONLY_RANK_1 = """
    from mpi4py import MPI
    import plogperf
    if MPI.COMM_WORLD.rank == 1:
        with plogperf.event("Work"): pass
    MPI.COMM_WORLD.Barrier()
    """


class Ranks(Scripted):
    def test_either_order_with_and_without_the_wrappers_and_an_own_finalize(self):
        for start in ORDERS:
            for run in (), (PLOGPERF, "run", "--"):
                for body in BODY, BODY.split("assert")[0]:
                    for end in "", "MPI.Finalize()\nwith work: pass":
                        self.script(start + body + end, *launcher(2), *run)
                        counts = self.counts()
                        self.assertEqual((counts["Work"], counts.get("Work/MPI_Barrier"), self.stderr),
                                         (2, 2 if run else None, ""))
                        self.assertEqual(self.files(), ["out.json", "script.py"])
                        (self.folder / "out.json").unlink()

    def test_a_rank_that_records_nothing_holds_nobody_up(self):
        self.script(ONLY_RANK_1, *launcher(3))
        self.assert_stat(self.profile().event("Work")["count"], [0, 1, 0])
        self.script(ONLY_RANK_1 + "MPI.Finalize()", *launcher(3), PLOG_VIEW="")
        self.assertEqual(self.stderr, "")


class Pip(Scripted):
    def test_it_installs_from_a_git_url_with_its_library_and_its_command(self):
        path = {"PATH": os.path.dirname(PYTHON) + ":" + os.environ["PATH"], "MPICH_CC": "cc"}
        self.execute([PYTHON, "-m", "pip", "install", "--no-build-isolation", "--no-index", "--target", "site",
                      f"git+file://{SOURCE}"], path, seconds=800)
        self.script(ORDERS[1] + BODY, *launcher(2), PYTHON, "site/bin/plogperf", "run", "--", PYTHONPATH="site")
        self.assertEqual(self.counts()["Work/MPI_Barrier"], 2)
        self.assertEqual(len(list(self.folder.glob("site/plogperf/_native.abi3.so"))), 1)
