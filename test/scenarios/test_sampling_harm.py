"""Sampling at the highest rate does not interrupt, hang or crash a program, whatever that program does."""

import os

from harness import TO_JSON, only
from sampled import ROUGH, RUN, SampledCase, on_the_real_machine


@on_the_real_machine
class Rough(SampledCase):
    def act(self, *words):
        self.execute([ROUGH, *words, "-log_sample_rate", "10000", *TO_JSON])

    def check_sampled(self, *words, least=10):
        self.act(*words)
        self.assertEqual(self.stderr, "")
        self.assertGreater(self.profile()["sampling"]["samples"], least)

    def test_no_sleep_poll_or_read_is_interrupted(self):
        self.check_sampled("sleep")
        self.assertGreaterEqual(int(self.stdout), 100000)

    def test_threads_that_throw_load_allocate_fork_reset_handlers_and_switch_stacks(self):
        self.check_sampled("all", os.environ.get("TEST_ROUGH_SECONDS", "2"), least=100)
        self.assertLessEqual({"throw_and_catch", "on_own_stack", "reset_every_handler"},
                             {row["name"] for row in self.profile()["functions"]})

    def test_the_programs_own_profiling_timer(self):
        self.check_sampled("sigprof")

    def test_a_small_signal_stack(self):
        self.check_sampled("altstack")

    def test_waiting_for_any_signal_gets_no_tick(self):
        self.act("sigwait")

    def test_an_exec_outlives_the_ticks(self):
        self.act("exec")

    def test_a_program_that_closes_and_reuses_every_descriptor(self):
        self.check_sampled("close")

    def test_a_program_that_takes_the_signal_keeps_it_and_is_told(self):
        self.act("sigurg")
        self.assertIn("ended early, because the program set its own handler for SIGURG", only(self.printed_warnings()))
        self.assertGreater(self.profile().function("(not sampled)")["self"]["mean"], 0.04)

    def test_petscs_handler_is_set_aside_even_in_a_library_that_is_loaded_later(self):
        self.compile("#include <signal.h>\nstatic void crash(int number) { abort(); }\n"
                     "void PetscPushSignalHandler(void) { signal(SIGURG, crash); }",
                     "-shared", "-fPIC", "-o", "petsc.so")
        for linked in [], ["-Wl,--no-as-needed", "./petsc.so"]:
            self.build("""#include "spin.h"
                       #include <dlfcn.h>
                       int main(void) {
                           ((void (*)(void))dlsym(dlopen("./petsc.so", RTLD_NOW), "PetscPushSignalHandler"))();
                           SPIN(0.2);
                       }""", *linked)
            self.execute([*RUN, "./a.out"])
            self.assertEqual((self.profile().warned(), self.profile()["sampling"]["samples"] > 0), ([], True))

    def test_with_a_handler_already_there_sampling_stays_off_and_says_why(self):
        self.compile("#include <signal.h>\nstatic void own(int number) {}\n"
                     "__attribute__((constructor)) static void take(void) { signal(SIGURG, own); }",
                     "-shared", "-fPIC", "-o", "early.so")
        self.execute([ROUGH, "-log_sample", *TO_JSON], {"LD_PRELOAD": "./early.so"})
        self.assertIn("is off, because the program has its own handler", only(self.printed_warnings()))
        self.assertNotIn("sampling", self.profile())
