"""Routes by which MPI calls could get past the wrappers, and jobs that are measured only in part."""

import os
import signal
import subprocess
import sys
import unittest

from harness import (BUILD, MPIEXEC, PLOGPERF, PROGRAMS, SANITIZED, Case, Script, clean_environment, launcher,
                     needs_fortran, needs_mpi, only)

RUN = (PLOGPERF, "run", "--view=out.json", "--")
CALLS = f"{PROGRAMS}/calls"
BARRIER = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }"
plain_programs = unittest.skipIf(SANITIZED, "the wrappers need a sanitizer's runtime in the program")


class MpiCase(Case):
    def compile_mpi(self, source, *flags):
        self.compile(source, *flags, compiler=os.environ["TEST_MPICC"])


@needs_mpi
class LaunchScripts(Case):
    def test_a_script_that_sets_its_own_preload_is_measured_and_keeps_it(self):
        python = f"import os, subprocess; os.environ['LD_PRELOAD'] = 'libm.so.6'; words = ['{CALLS}', 'edges']; "
        for command in (["sh", "-c", f"export LD_PRELOAD=libm.so.6; exec {CALLS} edges"],
                        ["bash", "-c", f"unset LD_PRELOAD; {CALLS} edges; true"],
                        ["env", "LD_PRELOAD=", CALLS, "edges"],
                        [sys.executable, "-c", python + "subprocess.run(words, close_fds=False)"],
                        [sys.executable, "-c", python + "os.waitpid(os.posix_spawn(words[0], words, os.environ), 0)"],
                        ["perl", "-e", f"delete $ENV{{LD_PRELOAD}}; exec '{CALLS} edges; true'"]):
            self.execute([*launcher(2), *RUN, *command])
            self.assertEqual((self.profile()["run"]["ranks"], self.stderr), (2, ""), command)
            (self.folder / "out.json").unlink()
        self.execute([*RUN, "env", "LD_PRELOAD=libm.so.6", "printenv", "LD_PRELOAD"])
        self.assertRegex(self.stdout, "^libm.so.6:/[^:]*/libplogperf_preload.so\n$")

    def test_where_it_cannot_follow_the_cause_is_named(self):
        for command, cause in ((["env", "-i", "true"], "cleared environment"),
                               (["sh", "-c", "env -i true; true"], "cleared environment"),
                               ([sys.executable, "-c", "import os; del os.environ['LD_PRELOAD']; os.system('true')"],
                                "reset LD_PRELOAD")):
            self.execute([*launcher(2), *RUN, *command])
            self.assertIn(cause, only(self.stderr.splitlines()))

    def test_a_helper_with_a_cleared_environment_is_no_cause_for_a_notice(self):
        self.execute([*launcher(2), *RUN, "sh", "-c", f"env -i true; {CALLS} edges"])
        self.assertEqual(self.stderr, "")


@needs_mpi
@plain_programs
class PastTheWrappers(MpiCase):
    def test_functions_from_a_dlopen_handle(self):
        self.compile_mpi("#include <mpi.h>\nint keep(void) { return MPI_Finalize(); }",
                         "-shared", "-fPIC", "-o", "mpi.so")
        script = "from ctypes import *; mpi = CDLL('./mpi.so', RTLD_GLOBAL); mpi.MPI_Init(0, 0); mpi.MPI_Finalize()"
        for prefix in [], ["sh", "-c", '"$@"; true', "sh"]:
            self.execute([*launcher(2), *RUN, *prefix, sys.executable, "-c", script])
            self.assertIn("from a dlopen handle", only(self.stderr.splitlines()))

    def test_a_program_that_leaves_by_exit_without_handlers_is_told(self):
        self.compile_mpi(BARRIER.replace("return MPI_Finalize()", "_exit(4)"))
        self.execute([*RUN, "./a.out"], status=4)
        self.assertIn("left by _exit, so there is no report", only(self.printed_warnings()))

    def tool(self, source):
        self.compile_mpi("#include <mpi.h>\n" + source, "-shared", "-fPIC", "-o", "tool.so")
        self.compile_mpi(BARRIER)
        self.execute([*launcher(2), "env", "LD_PRELOAD=./tool.so", *RUN, "./a.out"])

    def test_another_tool_that_takes_mpi_init(self):
        self.tool("int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }")
        self.assertIn("another PMPI tool (./tool.so)", only(self.stderr.splitlines()))

    def test_another_tool_that_takes_some_calls(self):
        self.tool("int MPI_Barrier(MPI_Comm comm) { return PMPI_Barrier(comm); }")
        self.assertEqual(self.profile().warned(), [("limit", "MPI_Barrier", 2, 0)])
        self.assertIn("./tool.so wraps it first", only(self.printed_warnings()))

    def test_wrappers_that_are_linked_after_mpi(self):
        mpi = only(word for word in subprocess.check_output(["ldd", CALLS], text=True).split()
                   if word.startswith("/")
                   and os.path.basename(word).startswith(("libmpi.", "libmpich.", "libmpi_abi.")))
        self.compile_mpi(BARRIER, "-Wl,--no-as-needed", mpi, f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib",
                         "-lplogperf_mpi")
        self.execute([*launcher(2), "./a.out"], {"PLOG_VIEW": "summary"})
        self.assertIn("comes before them on the link line", only(self.printed_warnings()))

    @needs_fortran
    def test_a_fortran_library_that_is_loaded_after_mpi_init(self):
        self.compile_mpi("#include <dlfcn.h>\n" + BARRIER.replace(
            "MPI_Barrier(MPI_COMM_WORLD)", '((void (*)(void))dlsym(dlopen("./kernel.so", RTLD_NOW), "work"))()'),
                         "-ldl")
        for module in "mpi", "mpi_f08":
            self.compile(f"subroutine work() bind(c)\nuse {module}\ninteger :: e\ncall MPI_Barrier(MPI_COMM_WORLD, e)\n"
                         "call MPI_Barrier(MPI_COMM_WORLD, e)\nend\n", "-shared", "-fPIC", "-o", "kernel.so",
                         compiler=os.environ["TEST_MPIFORT"], name="kernel.f90")
            self.execute([*launcher(2), *RUN, "./a.out"])
            if module == "mpi_f08" and "MPICH" in self.profile()["machine"]["mpi"]:
                self.assertIn("was loaded after MPI_Init", only(self.printed_warnings()))
            else:
                self.assert_stat(self.profile().event("MPI_Barrier")["count"], [2, 2])
                self.assertEqual(self.stderr, "")


@needs_mpi
class PartlyMeasured(MpiCase):
    def write_scripts(self, *bodies):
        for rank, body in enumerate(bodies):
            script = Script(rank)
            script.mpi_init(), body(script), script.mpi_finalize()
            (self.folder / f".script.{rank}").write_text("".join(f"{call}\n" for call in script.calls))

    @plain_programs
    def test_a_linked_program_without_plog_calls_leaves_the_run_to_the_one_that_has_them(self):
        self.compile_mpi(BARRIER.replace("MPI_Barrier(", "MPI_Bcast(0, 0, MPI_BYTE, 0, "), f"-L{BUILD}/lib",
                         f"-Wl,-rpath,{BUILD}/lib", "-lplogperf_mpi")
        self.write_scripts(*[lambda s: (s.initialize(), s.MPI_Bcast(0), s.finalize())] * 3)
        self.execute([*launcher(1), "./a.out", ":", "-n", "2", BUILD / "test" / "driver_wrapped"],
                     {"PLOG_VIEW": "out.json"})
        self.assertEqual((self.profile()["run"]["ranks"], self.profile()["run"]["program"], self.stderr),
                         (2, "driver_wrapped", ""))

    def test_a_rank_that_waits_for_unmeasured_ones_says_what_it_waits_for(self):
        self.write_scripts(lambda s: s.initialize(), lambda s: s.MPI_Recv())
        jobs = [(subprocess.Popen(["timeout", "100", *MPIEXEC, "-n", "1", *prefix, *self.driver, ":", "-n", "1",
                                   *self.driver],
                                  cwd=self.folder, env=clean_environment(), stdin=subprocess.DEVNULL,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True), call)
                for prefix, call in ((RUN, "MPI_Init"), ((), "PLogInitialize"))]
        lines = [job.stderr.readline() for job, _ in jobs]
        for job, _ in jobs:
            job.send_signal(signal.SIGTERM), job.communicate()
        for line, (_, call) in zip(lines, jobs):
            self.assertRegex(line, rf"^PLog: rank 0 of 2 has waited \d+ s in {call} for the other ranks to join")
