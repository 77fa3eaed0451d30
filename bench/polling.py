"""What PLog adds to hpcc, whose RandomAccess polls after each update. The argument is a build on Open MPI."""

import os
import pathlib
import re
import statistics
import tempfile
import time

from figures import BUILD, PLOGPERF, finish, heading, on_two_cores, output, report
from hpcc import write_hpcc_input

TURNS = 25
RUN = [PLOGPERF, "run", "--view", "out.json"]
WAYS = dict(bare=[], floor=["env", f"LD_PRELOAD={BUILD / 'bench' / 'libbare_wrapper.so'}"], default=[*RUN, "--"],
            variance=[*RUN, "--variance", "--"])


def seconds(prefix):
    results = pathlib.Path("hpccoutf.txt")
    start = time.monotonic()
    output(*on_two_cores("mpiexec.openmpi"), *prefix, "hpcc")
    times = dict(whole=time.monotonic() - start,
                 random_access=float(re.search(r"(?m)^MPIRandomAccess_time=(.*)", results.read_text())[1]))
    results.unlink()
    return times


def ratio(turns, way, part):
    return statistics.median(turn[way][part] / turn["bare"][part] for turn in turns)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    write_hpcc_input()
    turns = [{way: seconds(prefix) for way, prefix in WAYS.items()} for _ in range(TURNS)]
    heading(f"hpcc's time over a bare run's, the median of {TURNS}")
    report("MPIRandomAccess under plogperf run", ratio(turns, "default", "random_access"), most=1.15)
    report("the same under a wrapper that only counts", ratio(turns, "floor", "random_access"))
    report("the whole job under plogperf run", ratio(turns, "default", "whole"))
    report("the same with --variance", ratio(turns, "variance", "whole"), most=1.2)
finish()
