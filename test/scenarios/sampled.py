"""What the tests of sampling share."""

import math
import os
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
