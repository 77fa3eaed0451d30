"""The petsc bridge, against PETSc's own table of the same run."""

import collections
import csv
import fnmatch
import os
import pathlib
import re

from harness import BUILD, MAIN, PLOGPERF, SOURCE, Case, launcher, only

SOLVER, LINKED = (BUILD / "test" / "bridges" / name for name in ("petsc_solver", "petsc_linked"))
RUN = (PLOGPERF, "run", "--view", "out.json", "--per-rank", "--bridges", "petsc", "--")
OWN_TABLE = ("-log_view", ":petsc.csv:ascii_csv", "-options_left")


class Petsc(Case):
    def compare(self, command):
        """An interrupt between the two handlers' clock reads spoils one event of one run. A bias would be in all."""
        self.errors = collections.defaultdict(list)
        for _ in range(3):
            self.execute(command)
            profile = self.compare_last_run()
        self.assertEqual({key: errors for key, errors in self.errors.items() if len(errors) > 1 and min(errors) > 0.01},
                         {})
        return profile

    def compare_last_run(self):
        profile, table = self.profile(), list(csv.reader(self.text("petsc.csv").splitlines()))[1:]
        for rank, own in enumerate(profile["per_rank"]):
            found = {(stage["name"], event["name"]): event for stage in own["stages"] for event in stage["events"]
                     if event["class"] != "MPI"}
            theirs = {(row[0], row[1]): dict(count=int(row[3]), time=float(row[4]), flop=float(row[8]))
                      for row in table if int(row[2]) == rank and int(row[3]) and row[1] != "summary"}
            self.assertEqual({key: row["count"] for key, row in found.items()},
                             {key: row["count"] for key, row in theirs.items()})
            for key, row in theirs.items():
                # PETSc prints six digits, and the handlers read their clocks one after the other.
                self.assertAlmostEqual(found[key]["flops"], row["flop"], delta=5e-6 * row["flop"], msg=key)
                if row["time"] > 0.05:
                    self.errors[rank, key].append(abs(found[key]["time"] / row["time"] - 1))
        self.assertEqual(profile.warned(), [])
        self.assertIn("There are no unused options", self.stdout)
        return profile

    def test_a_linear_solve_and_a_time_stepper(self):
        for ranks, options in (1, ()), (2, ()), (2, ("-pc_type", "gamg")), (3, ("-pc_type", "asm")):
            profile = self.compare([*launcher(ranks), *RUN, SOLVER, *OWN_TABLE, *options])
            self.assertEqual(profile["steps"]["count"], 25)
            self.assertEqual([profile.event(name, "Poisson")["class"] for name in ("KSPSolve", "Own")],
                             ["Krylov Solver", "Vector"])
            self.assertEqual(profile.event("KSPSolve", "Poisson")["quantity"]["max"], int(self.stdout.split()[0]))
            self.assertEqual(only(row["created"]["max"] for row in profile.stage(MAIN)["objects"]
                                  if row["class"] == "TS"), 1)
        self.assertIn(("VecNorm", "MPI_Allreduce"),
                      {(path[-2], path[-1][:13]) for path in profile.paths() if path[1:]})

    def test_petsc4py_before_or_after_mpi4py(self):
        for first in "", "from mpi4py import MPI":
            (self.folder / "script.py").write_text(f"""{first}
import sys, petsc4py
petsc4py.init(sys.argv)
from petsc4py import PETSc
vector = PETSc.Vec().createMPI(1000)
with PETSc.Log.Stage("Mine"), PETSc.Log.Event("Norms"):
    for _ in range(7):
        vector.setRandom(), vector.norm()
""")
            profile = self.compare([*launcher(2), *RUN, os.environ["TEST_PYTHON"], "script.py", *OWN_TABLE])
            self.assert_stat(profile.node("Mine", "Norms", "VecNorm")["count"], [7, 7])

    def test_a_program_that_starts_petscs_log_only_if_none_is_active(self):
        self.execute([*launcher(1), *RUN, os.environ["TEST_PYTHON"], "-c", """if True:
            from petsc4py import PETSc
            assert not PETSc.Log.isActive()
            PETSc.Log.begin(), PETSc.Log.view()
            assert PETSc.Log.isActive()"""])
        self.assertIn("PETSc Performance Summary", self.stdout)

    def test_only_one_rank_calls_the_package_or_all_do_before_mpi_starts(self):
        for before, after in ("", "PETSc.COMM_WORLD.rank or plogperf.flops(1)"), ("plogperf.attach()", ""):
            script = f"import plogperf\n{before}\nfrom petsc4py import PETSc\n{after}"
            self.execute([*launcher(2), os.environ["TEST_PYTHON"], "-c", script],
                         dict(PLOG_VIEW="out.json", PYTHONPATH=str(BUILD / "python")), seconds=30)
            self.assertEqual((self.files(), self.profile()["run"]["ranks"]), (["out.json"], 2))

    def test_petscs_crash_handler_neither_ends_the_sampling_nor_gets_a_tick(self):
        script = ("from mpi4py import MPI; import plogperf; plogperf.attach(); sum(range(10**6)); "
                  "from petsc4py import PETSc; sum(range(3 * 10**7))")
        python = [os.environ["TEST_PYTHON"], "-c", script]
        for command in [*RUN, SOLVER], [LINKED], [*RUN, *python], python:
            self.execute([*launcher(2), *command],
                         dict(PLOG_VIEW="out.json", PLOG_SAMPLE_RATE="1000", PYTHONPATH=str(BUILD / "python")))
            self.assertEqual((self.profile().warned(), self.stderr), ([], ""))
            self.assertGreater(self.profile()["sampling"]["samples"], 20)

    def test_a_linked_program_joins_a_petsc_that_is_running_and_has_no_unused_option(self):
        self.compare([*launcher(2), LINKED, "-plog_view", "json:out.json", "-plog_per_rank", "-plog_bridges", "petsc",
                      *OWN_TABLE])

    def test_neither_log_overwrites_the_others_file(self):
        for command in [LINKED], [PLOGPERF, "run", "--view", ":both.txt", "--", SOLVER]:
            self.execute([*launcher(2), *command, "-log_view", ":both.txt"])
            self.assertEqual(["written by PLog" in self.text(name) for name in ("both.txt", "both.txt.plog")],
                             [False, True])
            self.assertIn("PETSc's own events are not recorded; add --bridges petsc", self.text("both.txt.plog"))
            self.assertIn("is also the file of PETSc's -log_view", self.stderr)
            (self.folder / "both.txt.plog").unlink()

    def test_the_manual_has_every_call_of_petsclog_h(self):
        header = (pathlib.Path(os.environ["TEST_PYTHON"]).parents[1] / "include" / "petsclog.h").read_text()
        calls = set(re.findall(r"(?m)(?:^ *(?:PETSC_\w+|static|#define)\b.*? )(Petsc[A-Za-z]+)\(", header))
        listed = re.findall(r"`(Petsc[\w*]+)", (SOURCE / "docs" / "petsc.md").read_text())
        self.assertGreater(len(calls), 140)
        self.assertEqual([call for call in calls if not any(fnmatch.fnmatch(call, each) for each in listed)], [])

    def test_another_version_is_named_and_the_program_runs(self):
        self.compile("""#include <dlfcn.h>
                     int PetscInitialize(void) { return 0; }
                     int PetscGetVersionNumber(int *major, int *minor) { *major = 3, *minor = 18; return 0; }
                     int main(int argc, char **argv) {
                         void *bridge = dlopen(argv[1], RTLD_NOW);
                         ((int (*)(void))dlsym(bridge, "PLogAttach"))();
                         return ((int (*)(void))dlsym(bridge, "PetscDLLibraryRegister_plogperf_petsc"))();
                     }""", "-rdynamic")
        self.execute(["./a.out", BUILD / "lib" / "libplogperf_petsc.so"])
        self.assertIn("the program's PETSc 3.18 is another version", self.stderr)
