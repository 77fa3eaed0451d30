"""Whether the first finding is the true cause, and its cost what the cure saves, on the real clock.

diagnosis.py BUILD BUILD_ON_OPEN_MPI [PATTERN [RUNS]] runs the cases whose labels match."""

import contextlib
import json
import os
import pathlib
import re
import statistics
import subprocess
import sys
import tempfile

from diagnosis_cases import HEALTHY, HELD_OUT, TUNED_ON, write_inputs
from figures import finish, heading, output, report

PATTERN, RUNS = (sys.argv[3:] or [""])[0], int((sys.argv[4:] or [3])[0])
HEALTHY_RUNS = 100 if not PATTERN else RUNS * len(HEALTHY)


@contextlib.contextmanager
def rival(command):
    """Runs a process beside the job, if there is one."""
    process = command and subprocess.Popen(command)
    try:
        yield
    finally:
        if process:
            process.kill()
            process.wait()


def profile_of(job):
    with rival(job.rival):
        output(*job.command, env={**os.environ, "PLOG_VIEW": "json:out.json", **job.environment})
    profile = json.loads(pathlib.Path("out.json").read_text())
    pathlib.Path("out.json").unlink()
    return profile


def seconds(profile):
    return profile["run"]["time"]["max"]


def is_true_cause(case, finding):
    named = " ".join(finding.get(key, "") for key in ("event", "function", "site"))
    return finding["kind"] == case.kind and re.search(case.name, named) and case.rank in (None, finding.get("rank"))


def judge(case):
    """Gives how many runs had the right cause, and how many the right cost. Runs and cures alternate."""
    pairs = [(profile_of(case.job), profile_of(case.cure)) for _ in range(RUNS)]
    cured = statistics.median(seconds(cure) for _, cure in pairs)
    causes, costs, shown = 0, 0, []
    for profile, _ in pairs:
        first, saved = (profile["findings"] or [None])[0], seconds(profile) - cured
        is_right = bool(first and is_true_cause(case, first))
        causes += is_right
        costs += is_right and abs(first["cost"] - saved) <= 0.25 * saved
        shown.append(f"{first['cost']:.2f}/{saved:.2f}" if is_right else "wrong")
        if not is_right or len(profile["findings"]) > 1:
            print(f"    {seconds(profile):.2f} s:", *(each["text"] for each in profile["findings"]), sep="\n      ")
    print(f"  {case.label:<52} {case.kind:<17} cost/saved {' '.join(shown)}", flush=True)
    return causes, costs


def faults(title, cases):
    cases = [case for case in cases if re.search(PATTERN, case.label)]
    if cases:
        heading(f"{len(cases)} {title}, {RUNS} runs each")
        causes, costs = map(sum, zip(*map(judge, cases)))
        report("% of runs whose first finding is the true cause", 100 * causes / RUNS / len(cases), least=95)
        report("% of runs whose cost is within 25% of the saving", 100 * costs / RUNS / len(cases), least=90)


def healthy():
    jobs = [each for each in (list(HEALTHY.items()) * HEALTHY_RUNS)[:HEALTHY_RUNS] if re.search(PATTERN, each[0])]
    kinds = []
    if jobs:
        heading(f"{len(jobs)} runs of {len(dict(jobs))} healthy programs")
        for label, job in jobs:
            findings = profile_of(job)["findings"]
            kinds.append({finding["kind"] for finding in findings})
            for finding in findings:
                print(f"  {label}: {finding['text']}", flush=True)
        report("% with no finding but noise", 100 * sum(each <= {"noise"} for each in kinds) / len(jobs), least=95)
        report("% with no finding", 100 * kinds.count(set()) / len(jobs), least=85)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OPENBLAS_NUM_THREADS="1",
                      ARMCI_USE_WIN_ALLOCATE="0")
    write_inputs()
    faults("cases that the rules were tuned on", TUNED_ON)
    faults("cases written after the rules were frozen", HELD_OUT)
    healthy()
finish()
