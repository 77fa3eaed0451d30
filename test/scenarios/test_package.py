"""The installed package, moved to another folder and used as a program's build would."""

import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

from consumer import CMAKE, CONSUMER, Consumer
from harness import BUILD, MPIEXEC, SOURCE, launcher, needs_fortran, needs_mpi

FORTRAN = os.environ.get("TEST_FORTRAN")
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Wcast-qual", "-Werror"]
C = ["-x", "c", "-std=c99", "-Wstrict-prototypes", "-Wredundant-decls"]
CXX = ["-x", "c++", "-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]


class Package(Consumer):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="plog-package-")
        cls.addClassCleanup(folder.cleanup)
        first, cls.prefix = pathlib.Path(folder.name) / "first", pathlib.Path(folder.name) / "moved"
        subprocess.run([CMAKE, "--install", BUILD, "--prefix", first], check=True,
                       stdout=subprocess.DEVNULL)
        first.rename(cls.prefix)
        cls.libraries = next(cls.prefix.rglob("libplogperf.a")).parent
        cls.environment = {"PKG_CONFIG_PATH": str(cls.libraries / "pkgconfig"), "LD_LIBRARY_PATH": str(cls.libraries)}

    def flags(self, *wanted, package="plogperf"):
        self.execute(["pkg-config", *wanted, package], self.environment)
        return shlex.split(self.stdout)

    def test_every_call_builds_without_a_warning_as_c99_and_cxx11_and_compiled_out(self):
        compilers = [(name, C) for name in ("gcc", "clang")] + [(name, CXX) for name in ("g++", "clang++")]
        cflags, libs = self.flags("--cflags"), self.flags("--libs")
        for compiler, language in compilers:
            with self.subTest(compiler):
                command = [compiler, "-O2", *WARNINGS, *language, *cflags, CONSUMER / "every_call.c", "-o", "program"]
                self.execute([*command, *libs])
                self.check_report("./program", self.environment)
                self.execute([*command, "-DPLOG_COMPILE_OUT"])
                self.execute(["./program", "-log_view"])
                self.assertEqual(self.stdout, "2 inactive, 0 calls, 0 errors\n")

    def test_the_library_exports_the_headers_calls_and_nothing_else(self):
        headers = "".join(path.read_text() for path in (self.prefix / "include" / "plog").glob("*.h"))
        calls = set(re.findall(r"^PLOG_API .*?(PLog\w+)\(", headers, re.M))
        self.execute(["nm", "-D", "--defined-only", self.libraries / "libplogperf.so"])
        self.assertEqual({line.split()[-1] for line in self.stdout.splitlines()},
                         calls | {"PLogRecording", "PLogPrivateLink"})
        pinned = set((SOURCE / "test" / "fixtures" / "symbols.txt").read_text().split())
        self.assertEqual(calls | {"PLogRecording", "PLogPrivateLink", "PLogSetComm", "PLogEventSync"}, pinned)
        self.assertEqual("PLogSetComm" in calls, bool(MPIEXEC))
        used = set(re.findall(r"PLog\w+", (CONSUMER / "every_call.c").read_text() + (CONSUMER / "ranks.c").read_text()))
        self.assertEqual(calls - used, set())
        self.execute(["readelf", "-d", self.libraries / "libplogperf.so"])
        self.assertIn("soname: [libplogperf.so.0]", self.stdout)

    def test_the_library_is_small_and_needs_little(self):
        self.execute(["strip", self.libraries / "libplogperf.so", "-o", "stripped.so"])
        self.assertLess((self.folder / "stripped.so").stat().st_size, 500000)
        self.execute(["readelf", "-d", "stripped.so"])
        self.assertLessEqual(set(re.findall(r"NEEDED.*\[(\w+)\.so", self.stdout)),
                             {"libc", "libm", "libmpich", "libmpi", "libhwloc"})

    @needs_mpi
    def test_the_wrappers_export_only_mpis_names(self):
        # The preloaded one must see an _exit, to say that the program never started MPI, and each start of a program.
        # It also ends its helper thread for a program that changes its namespace or its user, and hides the handler of
        # SIGTERM.
        starts = {"execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe", "posix_spawn", "posix_spawnp",
                  "system", "popen"}
        for library, own in (("mpi", {"PLogPrivateOffer"}),
                             ("preload", {"PLogPrivateOffer", "PLogPrivateSawMpi", "PLogPrivateSawOwnRun", "_exit",
                                          "PLogPrivateStandIn", "sigaction", "signal", "__sysv_signal",
                                          "_Exit", "unshare", "setns", "setuid", "seteuid", "setreuid", "setresuid",
                                          *starts})):
            self.execute(["nm", "-D", "--defined-only", self.libraries / f"libplogperf_{library}.so"])
            self.assertEqual({line.split()[-1] for line in self.stdout.splitlines()
                              if not re.search(" (MPI_|mpi_init|PMPI_Comm_f2c$)", line)}, own)

    def static_flags(self):
        return ["-l:libplogperf.a" if flag == "-lplogperf" else flag for flag in self.flags("--static", "--libs")]

    def test_static_linking_through_pkg_config(self):
        libs = self.static_flags()
        self.execute(["gcc", *self.flags("--cflags"), CONSUMER / "every_call.c", "-o", "program", *libs])
        self.check_report("./program")

    def test_find_package_from_a_project_that_has_only_cxx(self):
        self.cmake("-S", CONSUMER, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.cmake("--build", "build")
        self.check_report("build/with_shared")
        self.check_report("build/with_static")

    @needs_mpi
    def test_an_mpi_program(self):
        command = [os.environ["TEST_MPICC"], *WARNINGS, *self.flags("--cflags"), CONSUMER / "ranks.c", "-o", "program"]
        self.execute([*command, "-DPLOG_COMPILE_OUT"])
        self.execute([*command, *self.flags("--libs")])
        self.execute([*launcher(2), "./program", "-log_view=out.json", "-log_sync"], self.environment)
        self.assert_stat(self.profile().event("Exchange (sync)")["count"], [1, 1])

    def test_cxx_guards_stay_balanced_through_exceptions(self):
        for compiler, standard in ("g++", "11"), ("clang++", "11"), ("g++", "20"):
            command = [compiler, "-O2", *WARNINGS, *CXX, f"-std=c++{standard}", *self.flags("--cflags"),
                       CONSUMER / "guards.cpp", "-o", "program"]
            self.execute([*command, "-DPLOG_COMPILE_OUT"])
            self.execute(["./program"])
            self.execute([*command, *self.flags("--libs")])
            self.check_guards("./program", self.environment)

    @needs_fortran
    def test_a_fortran_program_through_pkg_config(self):
        self.execute([FORTRAN, CONSUMER / "every_call.f90", "-o", "program", *self.flags("--cflags", "--libs")])
        self.check_fortran("./program", self.environment)

    @needs_fortran
    def test_fortran_with_wide_default_kinds_on_the_installed_module_and_on_its_own(self):
        wide = [FORTRAN, "-fdefault-integer-8", "-fdefault-real-8", "-o", "program"]
        self.execute([*wide, CONSUMER / "every_call.f90", *self.flags("--cflags", "--libs")])
        self.check_fortran("./program", self.environment)
        sources = pathlib.Path(*self.flags("--variable=fsrcdir"))
        own = self.flags("--define-variable=fmoddir=.", "--cflags", "--libs")
        for folder in sources, *(self.folder / flag[2:] for flag in own if flag.startswith("-I")):
            self.assertEqual(list(folder.glob("plog*.mod")), [])
        self.execute([*wide, *(sources / f"{name}.f90" for name in ("plog_c", "plog_start", "plog")),
                      CONSUMER / "every_call.f90", *own])
        self.check_fortran("./program", self.environment)

    def test_without_its_module_the_page_is_written_as_the_summary(self):
        (self.folder / "libplogperf.so.0").write_bytes((self.libraries / "libplogperf.so").read_bytes())
        self.execute(["gcc", *self.flags("--cflags"), SOURCE / "tutorials" / "first.c", "-L.", "-l:libplogperf.so.0"])
        self.execute(["./a.out", "-log_view=page.html"], self.environment)
        self.assertIn("<html", self.text("page.html"))
        (self.folder / "libplogperf_html.so").write_text("damaged")
        self.execute(["./a.out", "-log_view=page.html"], {"LD_LIBRARY_PATH": "."})
        self.assertIn("PLog summary", self.text("page.html"))
        self.assertIn("libplogperf_html.so", self.stderr)

    def test_the_fortran_module_has_every_call_and_constant_of_c(self):
        headers = "".join((SOURCE / "include" / "plog" / name).read_text() for name in ("plog.h", "plog_mpi.h"))
        module = (SOURCE / "src" / "fortran" / "plog.f90").read_text()
        constants = r"(PLOG_\w+) = (-?\d+)"
        self.assertEqual(dict(re.findall(constants, module)), dict(re.findall(constants, headers)))
        used = "".join((CONSUMER / name).read_text() for name in ("every_call.f90", "ranks.f90"))
        self.assertEqual(set(re.findall(r"^PLOG_API .*?(PLog\w+)\(", headers, re.M)) - set(re.findall(r"\w+", used)),
                         set())

    @needs_mpi
    def test_the_wrappers_through_pkg_config(self):
        flags = self.flags("--cflags", "--libs", package="plogperf-mpi")
        self.execute([os.environ["TEST_MPICC"], CONSUMER / "ranks.c", "-o", "program", *flags])
        self.execute([*launcher(2), "./program", "-log_view=out.json"], self.environment)
        self.assertEqual(self.profile()["run"]["mpi_wrappers"], 1)
        if FORTRAN:
            self.execute([os.environ["TEST_MPIFORT"], CONSUMER / "ranks.f90", "-o", "program", *flags])
            self.check_fortran_ranks("./program", self.environment)

    @needs_mpi
    def test_mpi_calls_and_events_that_are_all_in_a_library(self):
        mpicc, static = os.environ["TEST_MPICC"], self.static_flags()
        self.execute([mpicc, "-shared", "-fPIC", CONSUMER / "solver.c", "-o", "libsolver.so"])
        program = [mpicc, CONSUMER / "solver_main.c", "-o", "program", *self.flags("--cflags"), "-Wl,--as-needed"]
        for flags, prefix in ((self.flags("--libs", package="plogperf-mpi"), []),
                              (static, [self.prefix / "bin" / "plogperf", "run", "--"])):
            self.execute([*program, *flags, "./libsolver.so"])
            self.check_solver([*prefix, "./program"], self.environment)

    @needs_fortran
    def test_find_package_in_every_language(self):
        self.build_in_every_language(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_dlopen_after_start_up_and_dlclose(self):
        script = ("import ctypes, _ctypes, sys; plog = ctypes.CDLL(sys.argv[1]); plog.PLogInitialize(None, None); "
                  "plog.PLogRegionBegin(b'A'); plog.PLogRegionEnd(b'A'); _ctypes.dlclose(plog._handle); "
                  "plog.PLogFinalize()")
        self.execute([sys.executable, "-c", script, self.libraries / "libplogperf.so"],
                     {"PLOG_VIEW": "out.json"})
        self.assertEqual((self.profile().event_names(), self.profile().warned()), (["A"], []))
        self.assertIn("import ctypes", self.profile()["run"]["command"])
