"""plogperf run profiles a program that never starts MPI, and leaves its wrappers and helpers alone."""

import os

from harness import PLOGPERF, PROGRAMS, launcher, needs_fortran, needs_mpi, only
from sampled import PLANTED, RUN, SampledCase, on_the_real_machine

SOLVER = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "spin.h"
int main(int argc, char **argv) {
    SPIN(atof(argv[1]));
    printf("answer\\n");
    if (argc > 2 && *argv[2] == '_')
        _exit(5);
    if (argc > 2 && *argv[2] == '!')
        clearenv(), closefrom(3);
    else if (argc > 2 && *argv[2] == 't')
        pthread_exit(0);
    else if (argc > 2)
        freopen(argv[2], "w", stdout);
    return 3;
}"""
PLAIN = (PLOGPERF, "run", "--")


@on_the_real_machine
class Serial(SampledCase):
    def setUp(self):
        super().setUp()
        self.build(SOLVER, "-o", "solver")

    def test_it_gets_a_finished_report_with_no_warning_and_keeps_its_status(self):
        self.execute([*RUN, "./solver", "0.1"], status=3)
        profile = self.profile()
        self.assertIn("main", [row["name"] for row in profile["functions"]])
        self.assertEqual((self.stdout, self.stderr, profile["run"].get("finished", True)), ("answer\n", "", True))
        self.assertEqual(profile["run"].keys() & {"before_init", "in_init"}, set())

    def test_the_summary_follows_the_programs_output(self):
        self.execute([*PLAIN, "./solver", "0"], status=3)
        self.assertRegex(self.stdout, "^answer\n=+\nPLog summary: solver, 1 rank")

    @needs_fortran
    def test_it_also_follows_a_fortran_programs_output(self):
        self.compile("print *, 'answer'\nend\n", compiler="gfortran", name="source.f90")
        self.execute(["sh", "-c", '"$@" >output', "-", *PLAIN, "./a.out"])
        self.assertRegex(self.text("output"), "^ answer\n=+\nPLog summary")

    def test_leaving_by_underscore_exit_reports_and_flushes_nothing(self):
        self.execute([*PLAIN, "./solver", "0", "_"], status=5)
        self.assertRegex(self.stdout, "^=+\nPLog summary")

    def test_the_summary_stays_out_of_a_file_that_took_the_place_of_standard_output(self):
        self.execute([*PLAIN, "./solver", "0", "data"], status=3)
        self.assertEqual((self.text("data"), self.stderr.count("PLog summary")), ("", 1))
        self.execute([*PLAIN, "sh", "-c", "exec ./solver 0 >data"], status=3)
        self.assertEqual((self.text("data"), self.stderr.count("PLog summary")), ("answer\n", 1))

    def test_a_program_that_clears_its_environment_and_descriptors_or_ends_its_first_thread_reports(self):
        for how, status in ("!", 3), ("thread", 0):
            self.execute([*PLAIN, "./solver", "0.03", how], status=status)
            self.assertRegex(self.stdout, "(?s)^answer\n=+\nPLog summary.*\nmain ")

    def test_a_script_gets_one_report_of_its_longest_program_and_its_pipes_stay_clean(self):
        script = "./solver 0.21 | cat >piped; date >/dev/null; ./solver 0.3; ./solver 0.22; echo end"
        self.execute([*PLAIN, "sh", "-c", script])
        self.assertRegex(self.stdout, "^answer\nanswer\nend\n=+\nPLog summary.*\n=+\nVerdict ")
        self.assertRegex(self.stdout, "\nCommand +./solver 0.3\n")
        self.assertEqual((self.stdout.count("PLog summary"), self.text("piped"), self.stderr), (1, "answer\n", ""))

    def test_a_script_of_small_helpers_gets_none(self):
        for shell in "sh", "bash":
            self.execute([*RUN, shell, "-c", "./solver 0.01; /bin/true; :"])
            self.assertEqual(self.files(), ["solver", "source.c"])
            self.assertIn("never called MPI_Init", self.stderr)

    @needs_mpi
    def test_the_report_of_an_mpi_program_is_the_only_one(self):
        driver = f"import os; os.system('./solver 0.21'); os.system(\"'{PROGRAMS}/calls' edges\")"
        self.execute([PLOGPERF, "run", "--view=summary,out.json", "--", "python3", "-c", driver])
        self.assertEqual((self.stdout.count("PLog summary"), self.stdout.count("summary: calls"), self.stderr),
                         (1, 1, ""))
        self.assertEqual([name for name in self.files() if "json" in name], ["out.json"])

    @needs_mpi
    def test_of_several_ranks_the_first_reports_alone_and_says_so(self):
        # A launcher that saw one rank's status of 3 might kill the other.
        self.execute([*launcher(2), "sh", "-c", '"$@"; test $? = 3', "-", *PLAIN, "./solver", "0.21"])
        self.assertEqual((self.stdout.count("PLog summary"), self.stdout.count("rank 0 alone")), (1, 1))
        self.assertIn("never called MPI_Init", self.stderr)

    def test_a_program_with_its_own_run_has_one_report(self):
        loader = f"import ctypes; p = ctypes.CDLL('{PLOGPERF.parent}/../lib/libplogperf.so'); " \
                 "p.PLogInitialize(None, None); p.PLogFinalize()"
        for command in [PLANTED], ["python3", "-c", loader]:
            self.execute([*PLAIN, *command])
            self.assertEqual((self.stdout.count("PLog summary"), self.stdout.count("\nSamples "), self.stderr),
                             (1, 1, ""))

    def test_basic_starts_no_timer_handler_or_thread(self):
        self.execute([PLOGPERF, "run", "--basic", "--", "cat", "/proc/self/status"])
        self.assertRegex(self.stdout, "(?s)Threads:\t1\n.*SigCgt:\t0+[01]0{8}\n")
        self.assertNotIn("PLog summary", self.stdout + self.stderr)

    def test_an_option_that_needs_events_or_mpi_is_named(self):
        self.execute([*RUN[:-1], "--timeline", "trace", "--", "./solver", "0"], status=3)
        self.assertIn('"timeline" has no effect', only(self.printed_warnings()))
        self.assertEqual(self.files(), ["out.json", "solver", "source.c"])

    def test_a_program_can_still_enter_a_namespace(self):
        if os.system("unshare --user true 2>/dev/null") != 0:
            self.skipTest("this machine has no user namespaces")
        self.execute([*RUN, "unshare", "--user", "true"])

    def test_root_can_still_become_another_user(self):
        if os.geteuid() != 0:
            self.skipTest("only root can")
        self.execute([*RUN, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "id", "-u"])
        self.assertEqual(self.stdout, "65534\n")
