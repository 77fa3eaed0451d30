"""What a thread costs in memory, and how recording and exporting grow with the number of threads."""

import os
import tempfile
import time

from figures import BUILD, PLOGPERF, finish, heading, output, report

PROGRAM, FEW, MANY, TURNS = BUILD / "bench" / "many_threads", 200, 2000, 7


def seconds(*command):
    start = time.perf_counter()
    output(*command)
    return time.perf_counter() - start


def growth(command_for):
    turns = [[seconds(*command_for(threads)) for threads in (FEW, MANY)] for _ in range(TURNS)]
    few, many = map(min, zip(*turns))
    return many / few


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    heading("Threads that record")
    bare = int(output(PROGRAM, MANY, "-log_disable"))
    for label, options in ("", ()), (", with a timeline", ("-log_timeline", "memory")):
        report(f"kB for each{label}", (int(output(PROGRAM, MANY, *options)) - bare) / MANY, most=64)
    heading(f"The time for {MANY} threads over that for {FEW}")
    report("recording, with a profile and a timeline",
           growth(lambda threads: (PROGRAM, threads, "-log_view", "out.json", "-log_timeline", f"of-{threads}")),
           most=15)
    for suffix in "txt", "json", "clog2", "otf2":
        report(f"exporting to .{suffix}",
               growth(lambda threads: (PLOGPERF, "timeline", f"of-{threads}", "-o", f"out.{suffix}")), most=15)
finish()
