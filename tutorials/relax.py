"""Relaxes a rod's temperature, and times itself with the package plogperf.

    PLOG_VIEW=summary,run.json python3 relax.py
"""

import plogperf

CELLS = 2000


@plogperf.event("Sweep")
def sweep(rod: list[float]) -> list[float]:
    plogperf.flops(2 * (len(rod) - 2))
    return [rod[0], *((left + right) / 2 for left, right in zip(rod, rod[2:])), rod[-1]]


with plogperf.stage("Start-up"):
    plogperf.add_elements(CELLS)
    rod = [1.0] + [0.0] * (CELLS - 1)

with plogperf.stage("Time loop"):
    for _ in plogperf.steps(range(100)):
        before, rod = rod, sweep(rod)
        with plogperf.event("Residual"):
            plogperf.step_value("residual", max(abs(new - old) for new, old in zip(rod, before)))

print(f"A sweep took {plogperf.event('Sweep').metric('last_step') * 1e6:.0f} us in the last step.")
