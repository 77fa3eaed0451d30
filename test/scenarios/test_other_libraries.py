"""Programs that bring another MPI, hwloc or PAPI than PLog was built with, or another PLog."""

import os
import subprocess
import sys
import unittest

from harness import BUILD, EMULATOR, SANITIZED, SOURCE, TO_JSON, Case, launcher, needs_mpi, only

LINK = (f"-I{SOURCE}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib")
# An MPI whose handles are pointers. PLog would survive none of its calls.
OTHER_MPI = """
#include <stdio.h>
#include <stdlib.h>
int LANDMARK(void) { return 0; }
int PMPI_Initialized(int *flag) { abort(); }
int PMPI_Init(int *argc, char ***argv) { return 0; }
int PMPI_Barrier(const char *comm) { return puts(comm) < 0; }
int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }
int MPI_Barrier(const char *comm) { return PMPI_Barrier(comm); }
"""
SOLVER = 'int solve(void) { return MPI_Barrier("its own"); }\nint start(void) { return MPI_Init(0, 0); }\n'
PROGRAM = """#include <plog/plog.h>
int main(int argc, char **argv) {
    return start() || PLogInitialize(&argc, &argv) || PLogRegionBegin("Solve") || solve() || PLogRegionEnd("Solve") ||
           PLogFinalize();
}
"""


@unittest.skipIf(SANITIZED or EMULATOR, "these build plain programs with this machine's compiler")
class Replaced(Case):
    def library(self, name, source, *flags):
        self.compile(source, "-shared", "-fPIC", "-o", f"lib{name}.so", "-L.", f"-Wl,-rpath,{self.folder}", *flags)
        return str(self.folder / f"lib{name}.so")

    @needs_mpi
    def test_a_program_on_another_mpi_gets_one_line_and_reports_alone(self):
        needed = subprocess.check_output(["readelf", "-d", BUILD / "lib" / "libplogperf.so"])
        own = "MPICH" if b".so.12]" in needed else "another MPI" if b"libmpi_abi" in needed else "Open MPI"
        other, landmark = ("MPICH", "MPIR_Dup_fn") if own == "Open MPI" else ("Open MPI", "ompi_mpi_finalize")
        self.library("mpi_other", OTHER_MPI, f"-DLANDMARK={landmark}")
        self.library("solver", SOLVER, "-lmpi_other")
        # Behind a library, the program's MPI comes after PLog's in the loader's order.
        for source, libraries in ((SOLVER + PROGRAM, ["-lplogperf", "-lmpi_other"]),
                                  (PROGRAM, ["-lplogperf", "-lsolver"]),
                                  (SOLVER + PROGRAM, ["-lplogperf_mpi", "-lplogperf", "-lmpi_other"])):
            self.compile(source, *LINK, "-L.", f"-Wl,-rpath,{self.folder}", "-Wl,--no-as-needed", *libraries)
            self.execute([*launcher(2), "./a.out", *TO_JSON])
            self.assertEqual(self.stdout.count("its own"), 2)
            self.assertRegex(only(self.stderr.splitlines()),
                             rf"uses {other} \(.*libmpi_other.so\), .* built on {own} \(")
            for rank in 0, 1:
                self.assertEqual(self.profile(f"out.json.{rank}").event_names(), ["Solve"])
                (self.folder / f"out.json.{rank}").unlink()
        # Under wrappers that are preloaded by hand, it may also come late, as mpi4py's does.
        self.execute(["env", f"LD_PRELOAD={BUILD}/lib/libplogperf_mpi.so", sys.executable, "-c",
                      "import ctypes; solver = ctypes.CDLL('./libsolver.so'); solver.start(); solver.solve()"])
        self.assertEqual(self.stdout, "its own\n")
        self.assertIn(f"uses {other} (", only(self.stderr.splitlines()))

    @needs_mpi
    def test_wrappers_beside_a_library_of_another_version_measure_nothing_and_say_so(self):
        older = self.library("older",
                             "static const int link[32] = {1};\nconst int *PLogPrivateLink(void) { return link; }")
        self.execute([*launcher(2), "env", f"LD_PRELOAD={older}", BUILD / "test" / "mpi" / "calls_linked", "edges"],
                     {"PLOG_VIEW": "summary"})
        self.assertEqual(self.stdout, "")
        self.assertRegex(only(self.stderr.splitlines()), "libolder.so and the MPI wrappers .* different versions")

    @unittest.skipUnless(os.environ["TEST_HWLOC"] == "1", "built without hwloc")
    def test_another_hwloc_is_never_called(self):
        for version, words in (0x10b00, "hwloc 1.11"), (0x20000, "hwloc 2.0"), (0x30000, "hwloc 3.0"):
            other = self.library("hwloc_other", f"int hwloc_get_api_version() {{ return {version}; }}\n"
                                 "int hwloc_topology_init() { abort(); }")
            self.driver = ("env", f"LD_PRELOAD={other}", *Case.driver)
            machine = self.record(lambda script: None)["machine"]
            self.assertEqual(("cores" in machine, machine["threads"]), (False, os.cpu_count()))
            self.assertIn(f"brings {words},", only(self.printed_warnings()))

    @unittest.skipUnless((BUILD / "lib" / "libplogperf_papi.so").exists(), "built without PAPI")
    def test_another_papi_that_the_program_has_started_is_left_alone(self):
        other = self.library("papi_other",
                             "int PAPI_is_initialized() { return 1; }\nint PAPI_get_opt() { return 3 << 24; }\n"
                             "int PAPI_thread_init() { abort(); }")
        self.driver = ("env", f"LD_PRELOAD={other}", *Case.driver)
        self.record(lambda script: None, 0, ["-log_counters=PAPI_TOT_CYC"], initialize_error=None)
        self.assertIn("PAPI is not of the version", only(self.printed_warnings()))
        # One that is yet to be started rejects the version that PLog gives it, with PAPI_EINVAL.
        self.library("papi_other", "int PAPI_is_initialized() { return 0; }\nint PAPI_library_init() { return -1; }")
        self.record(lambda script: None, 0, ["-log_counters=PAPI_TOT_CYC"], initialize_error=None)
        self.assertIn("PAPI is not of the version", only(self.printed_warnings()))

    def test_roctx_is_found_beside_a_hip_runtime_that_is_on_no_path(self):
        self.library("roctx64", "int roctxRangePushA(char *name) { puts(name); }\nint roctxRangePop() {}", "-w")
        hip = self.library("amdhip64", "int hipRuntimeGetVersion() { return 0; }")
        self.driver = ("env", f"LD_PRELOAD={hip}", *Case.driver)
        self.record(lambda script: script.timed("Solve", 1), 0, ["-log_ranges"])
        self.assertEqual((self.stdout.split()[-1], self.stderr), ("Solve", ""))
