"""Programs that PLog must not crash, hang or slow, however they treat their threads, streams and exits."""

import concurrent.futures
import os
import subprocess
import unittest

from harness import (BAD_ARGUMENT, BAD_OPTION, BUILD, EMULATOR, END_WITHOUT_BEGIN, PLOGPERF, SANITIZED, TO_JSON,
                     Case, clean_environment, launcher, needs_mpi, only)
from timelines import TRACED, TimelineCase

HOSTS = BUILD / "test" / "hosts"
NO_REPORT = "so there is no report"
on_the_real_libc = unittest.skipIf(SANITIZED or EMULATOR, "a sanitizer or an emulator has its own heap and stacks")


class Threads(Case):
    @on_the_real_libc
    def test_the_helper_threads_stack_follows_thread_local_data_and_not_the_limit(self):
        sizes = []
        for limit in 1024, 8192, "$(ulimit -Hs)", "$(test $(ulimit -Hs) = unlimited && echo 4194304 || ulimit -Hs)":
            self.execute(["sh", "-c", f'rm -rf kept; ulimit -s {limit}; exec "$@"', "sh", HOSTS / "big_tls",
                          "-log_snapshot", "kept", "-log_period", "0.01"])
            sizes.append(int(self.stdout))
        # A thread's first allocation maps 128 MiB for a moment.
        self.assertLessEqual(max(sizes) - min(sizes), 128)

    @on_the_real_libc
    def test_every_call_works_on_the_smallest_stack(self):
        def write(script):
            small, other = script.worker(1), script.worker(2)
            small.scripted_clock(0), small.option("view", "csv:no/such/%q", error=BAD_OPTION)
            small.option("view", "json:out.json,html:out.html"), small.initialize()
            other.region_end("x" * 1024, error=END_WITHOUT_BEGIN), other.region_end("x" * 1025, error=END_WITHOUT_BEGIN)
            other.flops("nan", error=BAD_ARGUMENT), other.repeat("Spills", 50000), other.end_thread()
            small.option("view", "tu:more/case"), small.view("tree:tree.txt"), small.finalize()

        self.drive(write, 0, (*TRACED, "-log_counters=rusage", "-log_snapshot=kept"),
                   environment={"DRIVER_SMALL_STACKS": "1"})
        self.assertEqual(self.profile().event("Spills")["count"]["sum"], 50000)
        self.assertEqual(len(self.printed_warnings()), 4)

    @on_the_real_libc
    def test_files_are_written_after_the_first_thread_has_ended(self):
        self.execute(["sh", "-c", 'printf "0 initialize\\n0 end_main_thread\\n" >.script.0; exec "$@"', "-",
                      *self.driver, *TO_JSON, "-log_snapshot=kept", "-log_period=0.01"])
        self.assertEqual((self.files(), len(self.printed_warnings())), (["kept/rank-0.json", "out.json"], 1))

    def test_a_plug_in_with_the_static_library_can_be_unloaded(self):
        self.execute([HOSTS / "plugin_host", HOSTS / "libplugin.so"], {"PLOG_VIEW": "out.json"})
        self.assertEqual(self.profile().event_names(), ["Plug-in"])


@on_the_real_libc
class SuddenExit(TimelineCase):
    def test_a_handler_on_a_small_signal_stack_gets_its_report(self):
        self.execute([HOSTS / "sudden_exit", "computing", *TO_JSON], status=7)
        self.assertEqual((self.profile().event_names(), self.profile()["run"]["finished"]), (["Solve"], False))
        self.assertEqual(self.files(), ["out.json"])

    def test_a_locked_or_damaged_heap_gets_one_line_and_keeps_the_timeline(self):
        for where in "locked", "damaged":
            self.execute([HOSTS / "sudden_exit", where, *TO_JSON, *TRACED], status=7)
            self.assertIn(NO_REPORT, only(self.printed_warnings()))
            self.assertEqual(self.files(), ["trace/rank-0.timeline"])
            self.assertEqual(sum('"Solve"' in line for line in self.lines()), 2)

    def test_wherever_the_signal_lands_the_process_ends_with_its_status_and_a_word(self):
        def run(where):
            return subprocess.run([HOSTS / "sudden_exit", where, "-log_view"], capture_output=True, text=True,
                                  timeout=100,
                                  env=clean_environment())

        places = ["allocating", "alone"] * int(os.environ.get("TEST_EXITS", 50))
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            for done in pool.map(run, places):
                self.assertEqual(done.returncode, 7, done.stderr)
                self.assertTrue(NO_REPORT in done.stderr or "Solve" in done.stdout, done.stderr)

    def test_a_disabled_run_does_nothing_at_exit(self):
        self.execute([HOSTS / "sudden_exit", "locked", "-log_disable"], status=7)
        self.assertEqual(self.stderr, "")

    def test_strict_still_aborts_at_exit(self):
        self.execute([HOSTS / "sudden_exit", "computing", "-log_strict"], status=None)
        self.assertIn("aborts, as -log_strict asks", self.stderr.splitlines()[1])
        self.assertNotIn(NO_REPORT, self.stderr)


class Streams(TimelineCase):
    def test_no_file_takes_the_place_of_a_closed_standard_stream(self):
        for descriptor in 0, 1, 2:
            def write(script):
                script.close_descriptor(descriptor), script.scripted_clock(0), script.initialize(), script.timed("A", 1)
                # The helper thread may be holding its placeholder there, which can be neither read nor written.
                self.is_usable = script.is_usable(descriptor)
                script.finalize()
                self.is_left_open = script.is_open(descriptor)

            self.drive(write, 0, (*TRACED, "-log_memory"))
            self.assertEqual((self.is_usable.value, self.is_left_open.value, len(self.entries())), (0, 0, 4))

    def test_a_report_outlasts_a_slow_pipe(self):
        for habit in "start_interval_timer", "make_stdout_nonblocking", "print_wide":
            def body(script):
                for number in range(3000):
                    script.timed(f"Event {number}", 1)
                getattr(script, habit)()

            self.driver = ("sh", "-c", '"$@" | (sleep 0.3; cat)', "sh", *Case.driver)
            self.record(body, 0, ["-log_view", "csv"])
            self.assertEqual((self.stdout.count("\nMain Stage,Event "), self.stderr), (3000, ""), habit)

    def test_what_the_program_has_buffered_comes_before_the_report(self):
        self.record(lambda script: script.print_half(), 0, ["-log_view", "csv"])
        self.assertTrue(self.stdout.startswith("half is 0.5\nstage,event,"))


@needs_mpi
class Waiting(Case):
    def test_ranks_that_have_finished_sleep(self):
        for prefix, words in (([PLOGPERF, "run", "--view=off", "--"], []), ([PLOGPERF, "run", "--disable", "--"], []),
                              ([], ["own"])):
            self.execute([*launcher(2), *prefix, HOSTS / "early_finalize", *words])
            # A rank that spins never sleeps. One that waits half a second in naps of a millisecond does so often.
            self.assertGreater(int(self.stdout), 40)

    @unittest.skipIf(SANITIZED, "it builds a plain library")
    def test_a_rank_that_may_be_the_target_of_one_sided_calls_keeps_polling(self):
        self.compile("int lock(void) { return MPI_Win_lock(); }", "-shared", "-fPIC", "-o", "windows.so")
        self.execute([*launcher(2), "env", "LD_PRELOAD=./windows.so", HOSTS / "early_finalize", "own"])
        self.assertLess(int(self.stdout), 40)
