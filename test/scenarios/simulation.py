"""A solver on scripted clocks, in which faults can be planted. Its ranks meet in a reduction after each step."""

import dataclasses
import random

from harness import MAIN

LOOP = "Time loop"
MESSAGE, REDUCTION, GPU_KERNEL = 2, 3, 9
JITTER = 0.03


@dataclasses.dataclass
class Plan:
    """`slowdown(event, step, rank)` scales an event's time, and `workload` its time and its flops alike."""
    ranks: int
    steps: int
    seed: int
    events: dict = dataclasses.field(default_factory=lambda: dict(Assemble=0.03, Solve=0.06, Update=0.01))
    slowdown: object = lambda event, step, rank: 1
    workload: object = lambda event, step, rank: 1
    declares_flops: bool = False
    untimed: float = 0
    halo: float = 0.001
    reductions: int = 1
    latency: float = 0.0005
    tiny_calls: int = 0
    kinds: dict = dataclasses.field(default_factory=dict)
    options: tuple = ()

    def __post_init__(self):
        generator = random.Random(self.seed)
        self.times = [[{event: seconds * self.slowdown(event, step, rank) * self.workload(event, step, rank)
                        * generator.gauss(1, JITTER) for event, seconds in self.events.items()}
                       for rank in range(self.ranks)] for step in range(1, self.steps + 1)]

    def play(self, script, output):
        script.scripted_clock(0)
        for option in (("view", output), *self.options):
            script.option(*option)
        script.initialize()
        for name, kind in {"Halo": MESSAGE, "Allreduce": REDUCTION, **self.kinds}.items():
            script.kind(name, kind)
        with script.stage(LOOP):
            for step, of_ranks in enumerate(self.times, 1):
                with script.step():
                    self.play_step(script, step, of_ranks)
        script.finalize()
        for name in self.kinds:
            script.kind(name, 0)

    def play_step(self, script, step, of_ranks):
        script.timed("Halo", self.halo)
        script.wait(self.untimed)
        with script.event("Advance"):
            for event, seconds in of_ranks[script.rank].items():
                with script.event(event):
                    script.wait(seconds)
                    if self.declares_flops:
                        script.flops(1e9 * self.events[event] * self.workload(event, step, script.rank))
        for _ in range(self.tiny_calls):
            script.timed("Tiny", 5e-9)
        busy = [sum(times.values()) for times in of_ranks]
        script.timed("Allreduce", self.latency + max(busy) - busy[script.rank])
        for _ in range(self.reductions - 1):
            script.timed("Allreduce", self.latency)


def simulate(case, plans):
    """Runs plans of one rank count in one job, and gives their profiles."""
    def write(script):
        script.mpi_init()
        for number, plan in enumerate(plans):
            plan.play(script, f"json:{number}.json,summary:{number}.txt")
        script.mpi_finalize()

    case.drive(write, plans[0].ranks)
    profiles = [case.profile(f"{number}.json") for number in range(len(plans))]
    assert all(profile.stage_names() == [MAIN, LOOP] and not profile.warned() for profile in profiles)
    return profiles
