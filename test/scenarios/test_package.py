"""The installed package, moved to another folder and used as a program's build would."""

import os
import pathlib
import re
import shlex
import subprocess
import sys
import tempfile

from harness import MPIEXEC, Case, launcher, needs_mpi

SOURCE = pathlib.Path(os.environ["TEST_SOURCE"])
CONSUMER = SOURCE / "test" / "package"
CMAKE = os.environ["TEST_CMAKE"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Wcast-qual", "-Werror"]
C = ["-x", "c", "-std=c99", "-Wstrict-prototypes", "-Wredundant-decls"]
CXX = ["-x", "c++", "-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]


class Package(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="plog-package-")
        cls.addClassCleanup(folder.cleanup)
        first, cls.prefix = pathlib.Path(folder.name) / "first", pathlib.Path(folder.name) / "moved"
        subprocess.run([CMAKE, "--install", os.environ["TEST_BUILD"], "--prefix", first], check=True,
                       stdout=subprocess.DEVNULL)
        first.rename(cls.prefix)
        cls.libraries = next(cls.prefix.rglob("libplogperf.a")).parent
        cls.environment = {"PKG_CONFIG_PATH": str(cls.libraries / "pkgconfig"), "LD_LIBRARY_PATH": str(cls.libraries)}

    def flags(self, *wanted):
        self.execute(["pkg-config", *wanted, "plogperf"], self.environment)
        return shlex.split(self.stdout)

    def check_report(self, program, environment=None):
        self.execute([program, "-log_view=out.json"], environment)
        self.assertEqual(self.stdout, "1 active, 3 calls, 0 errors\n")
        self.assertEqual(self.profile().event("work", "Stage")["count"]["sum"], 3)
        self.assertEqual(self.profile().warned(), [])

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
        headers = "".join(path.read_text() for path in (self.prefix / "include" / "plog").iterdir())
        calls = set(re.findall(r"^PLOG_API .*?(PLog\w+)\(", headers, re.M))
        self.execute(["nm", "-D", "--defined-only", self.libraries / "libplogperf.so"])
        self.assertEqual({line.split()[-1] for line in self.stdout.splitlines()}, calls | {"PLogRecording"})
        self.assertEqual("PLogSetComm" in calls, bool(MPIEXEC))
        used = set(re.findall(r"PLog\w+", (CONSUMER / "every_call.c").read_text() + (CONSUMER / "ranks.c").read_text()))
        self.assertEqual(calls - used, set())
        self.execute(["readelf", "-d", self.libraries / "libplogperf.so"])
        self.assertIn("soname: [libplogperf.so.0]", self.stdout)

    def test_static_linking_through_pkg_config(self):
        libs = ["-l:libplogperf.a" if flag == "-lplogperf" else flag for flag in self.flags("--static", "--libs")]
        self.execute(["gcc", *self.flags("--cflags"), CONSUMER / "every_call.c", "-o", "program", *libs])
        self.check_report("./program")

    def test_find_package_from_a_project_that_has_only_cxx(self):
        self.execute([CMAKE, "-S", CONSUMER, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"])
        self.execute([CMAKE, "--build", "build"])
        self.check_report("build/with_shared")
        self.check_report("build/with_static")

    @needs_mpi
    def test_an_mpi_program(self):
        command = [os.environ["TEST_MPICC"], *WARNINGS, *self.flags("--cflags"), CONSUMER / "ranks.c", "-o", "program"]
        self.execute([*command, "-DPLOG_COMPILE_OUT"])
        self.execute([*command, *self.flags("--libs")])
        self.execute([*launcher(2), "./program", "-log_view=out.json", "-log_sync"], self.environment)
        self.assert_stat(self.profile().event("Exchange (sync)")["count"], [1, 1])

    def test_dlopen_after_start_up_and_dlclose(self):
        script = ("import ctypes, _ctypes, sys; plog = ctypes.CDLL(sys.argv[1]); plog.PLogInitialize(None, None); "
                  "plog.PLogRegionBegin(b'A'); plog.PLogRegionEnd(b'A'); _ctypes.dlclose(plog._handle); "
                  "plog.PLogFinalize()")
        self.execute([sys.executable, "-c", script, self.libraries / "libplogperf.so"],
                     {"PLOG_VIEW": "out.json"})
        self.assertEqual((self.profile().event_names(), self.profile().warned()), (["A"], []))
        self.assertIn("import ctypes", self.profile()["run"]["command"])
