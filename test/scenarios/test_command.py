"""The plogperf command, and what `run` leaves of the program as it was."""

import os
import signal
import unittest

from harness import PLOGPERF, PROGRAMS, SANITIZED, Case, launcher, needs_mpi

NEVER = "plogperf run: the program never called MPI_Init"
# An MPI of one rank whose handles are pointers.
OTHER_MPI = """
#include <stdio.h>
int PMPI_Init(int *argc, char ***argv) { return 0; }
int MPI_Init(int *argc, char ***argv) { return 0; }
int MPI_Send(const char *text, int count, const char *type, int peer, int tag, const char *comm) {
    printf("%s %d %s %d %d %s\\n", text, count, type, peer, tag, comm);
    return 7;
}
"""
CALLER = 'int work(void) { MPI_Init(0, 0); return MPI_Send("text", 1, "type", -2, 3, "comm"); }\n'


class Usage(Case):
    def test_help_and_version(self):
        for words, text in ((["--help"], "plogperf run "), (["run", "--help"], "--per_rank"),
                            (["--version"], "plogperf 0.")):
            self.execute([PLOGPERF, *words])
            self.assertIn(text, self.stdout)

    def test_a_mistake_is_named_and_the_program_is_not_started(self):
        touch = ["--", "touch", "started"]
        for words, text in (([], "usage"), (["fly"], '"fly" is no command'), (["run"], "needs a program"),
                            (["run", "--per-rank", "--"], "needs a program"),
                            (["run", "--veiw", *touch], '"--veiw" is no option'),
                            (["run", "--view", "tabel", *touch], '"tabel"'),
                            (["run", "--threshold=much", *touch], "--threshold needs a percentage"),
                            (["run", "--skip-steps", *touch], "--skip-steps needs a whole number")):
            self.execute([PLOGPERF, *words], status=2)
            self.assertIn(text, self.stderr)
            self.assertEqual(self.files(), [])

    def test_the_command_needs_no_mpi(self):
        self.execute(["readelf", "-d", os.path.relpath(PLOGPERF, self.folder)])
        self.assertNotIn("mpi", " ".join(line for line in self.stdout.splitlines() if "NEEDED" in line))


@needs_mpi
class Run(Case):
    def test_arguments_output_and_status_are_the_programs(self):
        words = ["", "a b", "-log_view", "--", "--help"]
        self.execute([PLOGPERF, "run", "--", "sh", "-c", 'printf "[%s]" "$@"; echo oops >&2; exit 42', "-", *words],
                     status=42)
        self.assertEqual(self.stdout, "[][a b][-log_view][--][--help]")
        self.assertTrue(self.stderr.startswith("oops\n" + NEVER))
        self.execute([PLOGPERF, "run", "sh", "-c", "kill -USR1 $$"], status=-signal.SIGUSR1)
        self.execute([PLOGPERF, "run", "--", "./missing"], status=2)
        self.assertEqual(self.stderr, "plogperf run: cannot run ./missing: No such file or directory\n")

    def test_the_programs_own_preload_stays_and_comes_first(self):
        self.compile("int getuid(void) { return 4321; }", "-shared", "-fPIC", "-o", "own.so")
        self.execute([PLOGPERF, "run", "--", "sh", "-c", 'id -ru; echo "$LD_PRELOAD"'], {"LD_PRELOAD": "./own.so"})
        self.assertRegex(self.stdout, r"^4321\n\./own.so:/.*libplogperf_preload.so\n$")

    def test_it_says_once_for_the_job_that_mpi_was_never_called(self):
        for program in ["echo"], ["sh", "-c", "/bin/true; /bin/true"], ["bash", "-c", "(exit 0); exec true"]:
            self.execute([*launcher(3), PLOGPERF, "run", "--", *program])
            self.assertEqual((self.stderr.count(NEVER), self.stderr.count("\n")), (1, 1))

    def test_a_script_that_starts_the_mpi_program_gets_its_report_and_no_complaint(self):
        self.execute([*launcher(2), PLOGPERF, "run", "--", "sh", "-c", f"'{PROGRAMS}/calls' edges; echo done"])
        self.assertEqual((self.stdout.count("PLog summary: calls, 2 ranks"), self.stdout.count("done"), self.stderr),
                         (1, 2, ""))

    def test_options_beat_the_environment_and_lists_add_up(self):
        self.execute([*launcher(2), PLOGPERF, "run", "--view=out.json", "-log_view", "tree", "--exclude", "MPI_S*",
                      "--exclude=MPI_[CIRT]*", "--", PROGRAMS / "calls", "edges"], {"PLOG_VIEW": "other.csv"})
        self.assertEqual(sorted(self.profile().event_names()), ["MPI_Wait", "MPI_Waitall", "MPI_Waitany"])
        self.assertEqual((self.stdout.count("PLog call tree"), self.files()), (1, ["answer.0", "answer.1", "out.json"]))
        self.execute([*launcher(2), PLOGPERF, "run", "--view", "off", "--", PROGRAMS / "calls"])
        self.assertEqual(self.stdout + self.stderr, "")

    def test_a_program_on_another_mpi_runs_as_it_would_and_is_told(self):
        self.compile(OTHER_MPI, "-shared", "-fPIC", "-o", "libmpi_other.so")
        link = ["-L.", "-lmpi_other", f"-Wl,-rpath,{self.folder}"]
        self.compile(CALLER + "int main(void) { return work(); }", "-o", "linked", *link)
        self.compile(CALLER, "-shared", "-fPIC", "-o", "plugin.so", *link)
        self.compile('#include <dlfcn.h>\n'
                     'int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), '
                     '"work"))(); }', "-o", "loading", "-ldl")
        for program in "linked", "loading":
            self.execute([PLOGPERF, "run", "--", "./" + program], status=7)
            self.assertEqual(self.stdout, "text 1 type -2 3 comm\n")
            self.assertRegex(self.stderr,
                             rf"^plogperf run: {program} was built on another MPI \(.*libmpi_other.so\).*\n$")

    @unittest.skipIf(SANITIZED, "the wrappers need a sanitizer's runtime in the program")
    def test_mpi_loaded_late_as_python_loads_it(self):
        (self.folder / "plugin.c").write_text(
            "#include <mpi.h>\nint work(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }")
        self.execute([os.environ["TEST_MPICC"], "-shared", "-fPIC", "plugin.c", "-o", "plugin.so"])
        self.execute([*launcher(2), PLOGPERF, "run", "--view=out.json", "--", "python3", "-c",
                      "import ctypes; ctypes.CDLL('./plugin.so').work()"])
        self.assert_stat(self.profile().event("MPI_Barrier")["count"], [1, 1])

    def test_a_program_that_only_probes_for_mpi_goes_on(self):
        self.compile("int MPI_Init() __attribute__((weak));\nint main(void) { return MPI_Init && !MPI_Init(0, 0); }")
        self.execute([PLOGPERF, "run", "--", "./a.out"])
        self.assertIn("has no MPI library", self.stderr)

    def test_a_static_program_runs_and_is_told(self):
        self.compile("int main(void) { return 3; }", "-static", "-o", "static")
        self.execute([PLOGPERF, "run", "--", "./static"], status=3)
        self.assertIn("./static is linked statically", self.stderr)
