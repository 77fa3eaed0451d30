"""What the tests of sampling share."""

import functools
import math
import os
import time
import types
import unittest

from harness import BUILD, EMULATOR, PLOGPERF, SANITIZED, SOURCE, Case

PLANTED, ROUGH = BUILD / "test" / "sampled" / "planted", BUILD / "test" / "sampled" / "rough"
SOURCES = SOURCE / "test" / "sampled"
RUN = (PLOGPERF, "run", "--view", "out.json", "--")
# A timer fires at the first kernel tick after 5 ms, and the slowest kernels tick every 10 ms.
LONGEST_PERIOD = 0.015

on_the_real_machine = unittest.skipIf(SANITIZED or EMULATOR, "a sanitizer or an emulator has its own signals")
needs_libdw = unittest.skipUnless(os.environ.get("TEST_LIBDW"), "built without libdw")


class SampledCase(Case):
    def sample(self, *command):
        self.execute([*command, "-log_sample", "-log_view", "json:out.json"])
        return self.profile()

    def build(self, source, *flags, **options):
        """Builds a program that knows nothing of PLog, and can plant CPU time."""
        self.compile(source, "-O2", f"-I{SOURCES}", "-fno-optimize-sibling-calls", *flags, **options)

    def assert_planted(self, seconds, planted, label=""):
        """One unbroken stretch of CPU time is out by at most a period at each end, if the suite runs alone."""
        self.assertAlmostEqual(seconds, planted, delta=2 * LONGEST_PERIOD, msg=label)

    def assert_most(self, seconds, whole, samples, least_share):
        """Allows four standard errors for a share that is drawn at random."""
        self.assertGreater(seconds / whole, least_share - 4 * math.sqrt(least_share * (1 - least_share) / samples))

    def assert_adds_up(self, profile):
        recorded = profile["run"]["time"]["mean"] - profile["run"]["paused"]["mean"]
        self.assertAlmostEqual(sum(map(profile.part, profile["breakdown"])), recorded, delta=recorded / 1000)


def cpu_seconds_of_others():
    """What the hypervisor and other processes have taken from this test's CPUs, from some origin."""
    names = {f"cpu{cpu}" for cpu in os.sched_getaffinity(0)}
    with open("/proc/stat") as lines:
        rows = [list(map(int, row[1:9])) for row in map(str.split, lines) if row[0] in names]
    taken = sum(user + nice + system + steal for user, nice, system, _, _, _, _, steal in rows)
    return taken / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


class QuietCase(SampledCase):
    """A test that needs the CPUs to itself. A busy machine is rightly reported as noise, and hides the planted fault.

    A test that fails while the kernel's own accounts show a disturbance is repeated. It is skipped, with that reason,
    only if every attempt is badly disturbed. A program that crashes or hangs fails the test at once.
    """

    ATTEMPTS, DISTURBED, BADLY_DISTURBED = 4, 0.01, 0.05  # The last two are fractions of one CPU.

    def __init__(self, name="runTest"):
        super().__init__(name)
        self.has_crashed = False
        if hasattr(self, name):
            test = getattr(self, name)
            repeating = functools.wraps(test)(lambda case: case.repeat_if_disturbed(test))
            setattr(self, name, types.MethodType(repeating, self))

    def execute(self, *arguments, **options):
        self.has_crashed = True
        super().execute(*arguments, **options)
        self.has_crashed = False

    def repeat_if_disturbed(self, test):
        shares = []
        while True:
            began, taken = time.monotonic(), cpu_seconds_of_others()
            try:
                return test()
            except (AssertionError, LookupError):
                shares.append((cpu_seconds_of_others() - taken) / (time.monotonic() - began))
                is_last = len(shares) == self.ATTEMPTS
                if is_last and min(shares) > self.BADLY_DISTURBED and not self.has_crashed:
                    self.skipTest(f"the machine took at least {min(shares):.0%} of a CPU in each attempt")
                if is_last or shares[-1] < self.DISTURBED or self.has_crashed:
                    raise
            self.setUp()
