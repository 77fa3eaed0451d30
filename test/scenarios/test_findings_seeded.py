"""Seeded runs with 3% jitter on 2 to 8 ranks: a planted fault is the first finding, and a balanced run has none."""

import collections
import os
import random

from harness import Case, needs_mpi
from simulation import GPU_KERNEL, Plan, simulate

RUNS_PER_RANK_COUNT = int(os.environ.get("TEST_SEEDS", 300)) // 10 + 3
VARIANCE = (("variance",),)
BASE = dict(Assemble=0.03, Solve=0.06, Update=0.01)


class Fault:
    """Each method gives a plan, and what the first finding should be; its cost is worked out without the jitter."""

    def __init__(self, ranks, seed):
        self.random = random.Random(seed)
        self.ranks, self.seed, self.steps = ranks, seed, self.random.choice([20, 41, 60, 100])
        self.event, self.rank = self.random.choice(["Assemble", "Solve"]), self.random.randrange(ranks)
        self.seconds, self.excess = BASE[self.event], self.random.uniform(0.5, 1.5)
        self.others = (ranks - 1) / ranks

    def plan(self, **settings):
        watched = dict(options=VARIANCE, declares_flops=True) if self.seed % 3 == 0 else {}
        return Plan(self.ranks, self.steps, self.seed, **{**watched, **settings})

    def when(self, applies):
        return lambda event, step, rank: 1 + self.excess * (event == self.event) * applies(step, rank)

    def imbalance(self):
        return self.plan(workload=self.when(lambda step, rank: rank == self.rank)), dict(
            kind="imbalance", event=self.event, rank=self.rank,
            cost=self.steps * self.excess * self.seconds * self.others)

    def moving(self):
        slow = [self.random.randrange(self.ranks) if self.seed % 2 and self.steps > 50 else step % self.ranks
                for step in range(self.steps + 1)]
        return self.plan(workload=self.when(lambda step, rank: rank == slow[step])), dict(
            kind="moving_imbalance", event=self.event, cost=self.steps * self.excess * self.seconds * self.others)

    def spike(self):
        when, delay = self.random.randrange(1, self.steps + 1), self.steps * 0.1 * self.random.uniform(0.07, 0.5)
        self.excess = delay / self.seconds
        return self.plan(slowdown=self.when(lambda step, rank: (step, rank) == (when, self.rank))), dict(
            kind="spike", event=self.event, rank=self.rank, step=when, cost=delay)

    def drift(self):
        everywhere = self.seed % 2
        rising = self.when(lambda step, rank: (everywhere or rank == self.rank) * (step - 1) / (self.steps - 1))
        return self.plan(slowdown=rising), dict(kind="drift", event=self.event, **{}
                                                if everywhere else {"rank": self.rank},
                                                cost=self.steps * self.excess * self.seconds / 2)

    def slow_rank(self):
        return self.plan(declares_flops=True, slowdown=self.when(lambda step, rank: rank == self.rank)), dict(
            kind="noise", event=self.event, rank=self.rank, cost=self.steps * self.excess * self.seconds)

    def slow_patch(self):
        length = self.steps // 4
        first = self.random.randrange(1, self.steps - length)
        inside = range(first, first + length)
        plan = self.plan(declares_flops=True, options=VARIANCE,
                         slowdown=lambda event, step, rank: 1 + self.excess * (rank == self.rank and step in inside))
        return plan, dict(kind="noise", rank=self.rank, cost=length * self.excess * 0.1)

    def communication(self):
        halo = 0.1 * self.excess
        return self.plan(halo=halo), dict(kind="communication", event="Halo", cost=self.steps * halo)

    def reductions(self):
        self.steps = 20
        count = self.random.randrange(35, 60)
        return self.plan(reductions=count, latency=0.001), dict(
            kind="reductions", event="Allreduce", cost=20 * count * 0.001)

    def untimed(self):
        return self.plan(untimed=0.05 * self.excess), dict(kind="untimed", stage="Time loop",
                                                           cost=self.steps * 0.05 * self.excess)

    def gpu_idle(self):
        return self.plan(kinds=dict(Assemble=GPU_KERNEL)), dict(kind="gpu_idle", cost=self.steps * 0.07)


KINDS = [Fault.imbalance, Fault.moving, Fault.spike, Fault.drift, Fault.slow_rank, Fault.slow_patch,
         Fault.communication,
         Fault.reductions, Fault.untimed, Fault.gpu_idle]


def is_found(expected, findings):
    return bool(findings) and all(abs(findings[0]["cost"] / value - 1) <= 0.2 if key == "cost" else
                                  findings[0].get(key) == value for key, value in expected.items())


@needs_mpi
class Seeded(Case):
    def test_the_planted_cause_is_the_first_finding_and_the_only_one(self):
        missed, with_more, runs = [], [], collections.Counter()
        for ranks in range(2, 9):
            seeds = range(1000 * ranks, 1000 * ranks + RUNS_PER_RANK_COUNT)
            planted = [KINDS[(seed // 2 + ranks) % len(KINDS)](Fault(ranks, seed)) for seed in seeds]
            for (plan, expected), profile in zip(planted, simulate(self, [plan for plan, _ in planted])):
                runs[expected["kind"]] += 1
                if not is_found(expected, profile["findings"]):
                    missed.append((plan.seed, plan.steps, expected, profile["findings"]))
                elif len(profile["findings"]) > 1:
                    with_more.append((plan.seed, profile["findings"]))
        total = sum(runs.values())
        print(f"{len(missed)} missed and {len(with_more)} with a second finding, of {total}: {dict(runs)}",
              *missed, *with_more, sep="\n")
        self.assertGreaterEqual(total, 200)
        self.assertEqual((missed, with_more), ([], []))

    def test_a_balanced_run_has_no_finding(self):
        found, total = [], 0
        for ranks in range(2, 9):
            plans = [Fault(ranks, seed).plan() for seed in range(5000 * ranks, 5000 * ranks + RUNS_PER_RANK_COUNT)]
            found += [profile["findings"] for profile in simulate(self, plans) if profile["findings"]]
            total += len(plans)
        print(f"{len(found)} of {total} balanced runs had a finding", *found, sep="\n")
        self.assertGreaterEqual(total, 200)
        self.assertEqual(found, [])
