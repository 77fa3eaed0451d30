"""The real library on thousands of SimGrid's simulated ranks, for the test and the benchmark alike."""

import collections
import json
import math
import os
import pathlib
import re
import statistics
import subprocess

SOURCE = pathlib.Path(__file__).resolve().parent.parent
STEPS, FAMILIES = 4, 16
# A message takes one second whatever its size, and computing takes none. So the seconds of a report are its rounds.
PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="all" prefix="host-" suffix="" radical="0-%d" speed="1Gf" bw="1e15Bps" lat="0.5s"/>
</platform>
"""
SETTINGS = ("network/model:CM02", "network/TCP-gamma:0", "smpi/simulate-computation:no", "smpi/bcast:binomial_tree",
            "smpi/allreduce:rdb", "smpi/barrier:ompi_recursivedoubling", "smpi/wtime:0", "contexts/stack-size:512")
Report = collections.namedtuple("Report", "calls rounds bytes")


def check_output(*command, **options):
    done = subprocess.run(["timeout", "600", *map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def build():
    check_output("cmake", "--preset", "smpi", cwd=SOURCE)
    check_output("cmake", "--build", "build/smpi", "--parallel", os.cpu_count(), "--target", "many_ranks",
                 "many_sites", cwd=SOURCE)


def run(folder, ranks, events, *options, program="many_ranks"):
    (folder / "platform.xml").write_text(PLATFORM % (ranks - 1))
    text = check_output("smpirun", "-np", ranks, "-platform", "platform.xml", *(f"--cfg={each}" for each in SETTINGS),
                        SOURCE / "build" / "smpi" / "bench" / program, events, *options, cwd=folder)
    calls, seconds, peak = re.search(r"^calls (\d+) seconds (\S+) bytes (\d+)$", text, re.M).groups()
    return Report(int(calls), round(float(seconds)), int(peak))


def milliseconds_a_step(ranks, events):
    """For each event, each rank's time: what many_ranks.c does, worked out apart."""
    times = {f"Shared {number}": [1 + number * rank % 7 for rank in range(ranks)] for number in range(events)}
    times.update({f"Family {number}": [(1 + rank) * (rank % FAMILIES == number) for rank in range(ranks)]
                  for number in range(FAMILIES)})
    return {**times, "Last 0": [0] * (ranks - 1) + [5]}


def wrong_figures(path, ranks, events):
    """Extremes, their ranks and counts must be exact; sums of times, up to rounding."""
    stage, = (stage for stage in json.loads(path.read_text())["stages"] if stage["name"] == "Time loop")
    found, expected = {event["name"]: event for event in stage["events"]}, milliseconds_a_step(ranks, events)
    wrong = sorted(found.keys() ^ expected.keys())
    if sum("by_rank" in event for event in found.values()) != min(32, len(found)):
        wrong.append("the number of rows with bands")
    for name in found.keys() & expected.keys():
        event, times = found[name], [STEPS * each / 1000 for each in expected[name]]
        running, flops = sum(map(bool, times)), int(name.split()[1]) + 1
        exact = [(event["ranks"], running), (event["count"]["sum"], STEPS * running),
                 (event["flops"]["sum"], STEPS * running * flops),
                 (event["per_step"]["max"], max(expected[name]) / 1000)]
        for key, pick in ("min", min), ("max", max):
            exact += [(event["time"][key], pick(times)), (event["time"][key + "_rank"], times.index(pick(times)))]
        rounded = [(event["time"][key], summary(times))
                   for key, summary in (("sum", math.fsum), ("mean", statistics.fmean), ("sd", statistics.pstdev))]
        width = -(-ranks // 256)
        for key, summary in (("mean", statistics.fmean), ("max", max))[:(1 + (width > 1)) * ("by_rank" in event)]:
            exact.append((event["by_rank"][key],
                          [round(summary(times[at:at + width]), 9) for at in range(0, ranks, width)]))
        if any(one != other for one, other in exact) or not all(
                math.isclose(*pair, rel_tol=1e-12, abs_tol=1e-15) for pair in rounded):
            wrong.append((name, exact, rounded))
    return wrong


def wrong_site_figures(path, ranks):
    """What many_sites does, worked out apart. Each rank has a host of its own."""
    profile = json.loads(path.read_text())
    sites, traffic = {site["call"]: site for site in profile["sites"]}, profile["traffic"]
    width = math.ceil(ranks / 256)
    matrix = [[0] * math.ceil(ranks / width) for _ in range(0, ranks, width)]
    for rank in range(ranks):
        matrix[rank // width][(rank + 1) % ranks // width] += STEPS * 8 * (1 + rank % 3)
    wait = sites["MPI_Allreduce"]["wait"]
    pairs = dict(
        matrix=(traffic["bytes"], matrix), bands=(traffic["ranks_per_band"], width),
        inside=(traffic["inside_hosts"]["messages"], 0),
        sizes=([size["messages"] for size in traffic["sizes"]], [STEPS * len(range(at, ranks, 3)) for at in range(3)]),
        counts=({call: site["count"]["sum"] for call, site in sites.items()},
                dict(MPI_Allreduce=STEPS * ranks, MPI_Sendrecv=STEPS * ranks, MPI_Barrier=ranks)),
        bytes=(sites["MPI_Sendrecv"]["bytes"]["sum"], sum(map(sum, matrix))),
        wait=([round(wait[key] * 1e6) for key in ("min", "max", "sum")],
              [0, STEPS * 1000 * (ranks - 1), STEPS * 500 * ranks * (ranks - 1)]),
        last=([sites["MPI_Allreduce"]["last"][key] for key in ("rank", "percent")], [ranks - 1, 100]))
    return [name for name, (found, expected) in pairs.items() if found != expected]
