"""The memory of recording and merging a long timeline, and how close predict and replay come to a real run."""

import os
import re
import shutil
import tempfile

from figures import BUILD, PLOGPERF, finish, heading, on_two_cores, output, report


def peak_kilobytes(*command, folder):
    output("time", "-f", "%M", "-o", f"{folder}/peak", *command, cwd=folder)
    with open(f"{folder}/peak") as file:
        return int(file.read())


def peaks(records):
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        found = {"Recording": peak_kilobytes(BUILD / "bench" / "many_records", records, "-log_timeline", "trace",
                                             folder=folder)}
        for name, path in ("text", "/dev/null"), ("chrome", "/dev/null"), ("clog2", "/dev/null"), ("otf2", "archive"):
            found["Merging to " + name] = peak_kilobytes(PLOGPERF, "timeline", "trace", "--to", name, "-o", path,
                                                         folder=folder)
        return found


def last_number(text):
    return float(text.split()[-1])


heading("Peak memory of 10^8 records over that of 10^7")
few, many = peaks(10**7), peaks(10**8)
for label in few:
    # The same command's peak varies by a few percent, with where the loader puts things.
    report(f"{label}: {few[label] / 1000:.1f} MB, then {many[label] / 1000:.1f} MB", many[label] / few[label], most=1.1)

# The kernel would write those gigabytes out on the cores that are about to be timed.
os.sync()
heading("The heat solver's time again, over its measured time")
with tempfile.TemporaryDirectory() as place:
    # The second has about 4 us between MPI calls, and shows where the model ends.
    for points, steps, target in (384, 100, (0.9, 1.1)), (96, 2000, ()):
        output(*on_two_cores(), PLOGPERF, "run", "--timeline", "trace", "--", BUILD / "tutorials" / "heat", "-n",
               points, "-steps", steps, cwd=place)
        replayed = output(*on_two_cores(), PLOGPERF, "replay", "trace", cwd=place)
        latency, bandwidth, limit = re.search("latency (.*), bandwidth (.*), eager limit (.*), between",
                                              replayed).groups()
        report(f"{points} points: replay", last_number(replayed), *target)
        if shutil.which("smpirun"):
            predicted = output(PLOGPERF, "predict", "trace", "--latency", latency, "--bandwidth", bandwidth,
                               "--eager-limit", limit, cwd=place)
            report(f"{points} points: predict, at {latency} and {bandwidth}", last_number(predicted), *target)
finish()
