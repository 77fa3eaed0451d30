"""What the benchmarks in Python share. Each takes the build folder, and exits with 1 if a target is missed."""

import os
import pathlib
import subprocess
import sys

BUILD = pathlib.Path(sys.argv[1]).resolve()
PLOGPERF = BUILD / "bin" / "plogperf"
missed = []


def on_two_cores(mpiexec="mpiexec" + os.environ.get("PLOGPERF_MPICH_SUFFIX", "")):
    return [mpiexec, "-n", "2", "-bind-to", "core"]


def output(*command, **options):
    done = subprocess.run(["timeout", "900", *map(str, command)], capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def heading(title):
    print(f"\n{title:<64} {'figure':>7} {'target':>12}", flush=True)


def report(label, figure, least=None, most=None):
    met = (least is None or figure >= least) and (most is None or figure <= most)
    target = " to ".join(str(each) for each in (least, most) if each is not None)
    sign = "" if (least is None) == (most is None) else "<= " if least is None else ">= "
    verdict = ("met" if met else "MISSED") if target else ""
    print(f"{label:<64} {figure:7.2f} {sign + target:>12}  {verdict}".rstrip(), flush=True)
    if not met:
        missed.append(label)


def finish():
    sys.exit(1 if missed else 0)
