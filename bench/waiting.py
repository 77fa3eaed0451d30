"""The waiting that a profile estimates, against the exact waiting in a timeline of the same run. The second argument is
a build on Open MPI, which Debian's LAMMPS needs."""

import collections
import json
import os
import pathlib
import re
import sys
import tempfile

from figures import BUILD, PLOGPERF, finish, heading, on_two_cores, output, report
from liquid import LIQUID, lammps_command

ON_OPEN_MPI = pathlib.Path(sys.argv[2]).resolve() / "bin" / "plogperf"
COLLECTIVE = re.compile("MPI_(Barrier|Bcast|All|Reduce|Scan|Exscan|Gather|Scatter)")
LEAST_SHARE = 5


class Call:
    def __init__(self, name, begin):
        self.name, self.begin, self.end, self.awaited = name, begin, begin, []

    def wait(self):
        """Until the last partner has come. One that came after the call's end was not waited for."""
        return max((time - self.begin for time in map(next_time, self.awaited) if self.begin < time <= self.end),
                   default=0)


def next_time(partner):
    times, index = partner
    return max(times) if index is None else times[index] if index < len(times) else 0


def exact_waiting(timeline):
    """Gives the mean seconds in collectives and in messages. Messages are paired in order, as MPI pairs them."""
    calls, current, requests = [], {}, {}
    sends, posts, arrivals = (collections.defaultdict(list) for _ in range(3))
    numbers = collections.Counter()
    for line in timeline.splitlines():
        if line.startswith("#"):
            continue
        time, rank, _, what, *rest = line.split()
        values = dict(word.split("=") for word in rest if "=" in word)
        call = current.get(rank)
        if what == "begin" and rest[0].startswith('"MPI_'):
            calls.append(Call(rest[0].strip('"'), float(time)))
            current[rank] = calls[-1]
        elif what == "end" and rest[0].startswith('"MPI_'):
            call.end = float(time)
        elif what == "collective":
            numbers[rank, values["comm"]] += 1
            times = arrivals[values["comm"], numbers[rank, values["comm"]]]
            times.append(call.begin)
            call.awaited.append((times, None))
        elif what in ("complete", "receive") and "request" in values:
            call.awaited.append(requests.pop((rank, values["request"])))
        elif what in ("send", "post", "receive"):
            ends = (rank, values["to"]) if what == "send" else (values["from"], rank)
            own, other = (sends, posts) if what == "send" else (posts, sends)
            channel = *ends, values["tag"], values["comm"]
            partner = other[channel], len(own[channel])
            own[channel].append(call.begin)
            if "request" in values:
                requests[rank, values["request"]] = partner
            else:
                call.awaited.append(partner)
    waits = collections.Counter()
    for call in calls:
        waits[bool(COLLECTIVE.match(call.name))] += call.wait() / len(current)
    return waits


def compare(label, mpiexec, plogperf, *command):
    output(*mpiexec, plogperf, "run", "--view=out.json", "--timeline=timeline", "--", *command)
    profile = json.loads(pathlib.Path("out.json").read_text())
    exact, estimated = exact_waiting(output(plogperf, "timeline", "timeline")), collections.Counter()
    for site in profile["sites"]:
        estimated[bool(COLLECTIVE.match(site["call"]))] += site["wait"]["mean"]
    for is_collective, kind, most in (True, "collectives", 10), (False, "messages", 30):
        share = 100 * exact[is_collective] / profile["run"]["time"]["mean"]
        error = 100 * (estimated[is_collective] / exact[is_collective] - 1) if exact[is_collective] else 0
        bounds = dict(least=-most, most=most) if share > LEAST_SHARE else {}
        report(f"{label}: {kind}, {share:.1f}% of the run", error, **bounds)


def heat(label, *arguments):
    compare(f"Heat solver, {label}", on_two_cores(), PLOGPERF, BUILD / "tutorials" / "heat", *arguments)


def lammps(label, **settings):
    compare(f"LAMMPS, {label}", on_two_cores("mpiexec.openmpi"), ON_OPEN_MPI, *lammps_command(**settings))


def peptide():
    examples = pathlib.Path("/usr/share/lammps/examples/peptide")
    for name in "in.peptide", "data.peptide":
        pathlib.Path(name).write_text((examples / name).read_text())
    compare("LAMMPS, peptide", on_two_cores("mpiexec.openmpi"), ON_OPEN_MPI, "lmp", "-in", "in.peptide", "-log", "none")
    sends = [" ".join(site["callers"]) for site in json.loads(pathlib.Path("out.json").read_text())["sites"]
             if site["call"] == "MPI_Send"]
    for name in "PPPM::compute", "CommBrick::forward_comm":
        report(f"Sites of MPI_Send under {name} alone", sum(
            name in callers and ("PPPM" in callers) == ("PPPM" in name) for callers in sends), least=1)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    pathlib.Path("liquid").write_text(LIQUID)
    heading("% error of the estimated waiting")
    heat("as it is")
    heat("64 rows", "-n", 64, "-steps", 3000)
    heat("17 rows", "-n", 17, "-steps", 20000)
    heat("33 rows", "-n", 33, "-steps", 8000)
    lammps("even")
    lammps("uneven", length=30)
    lammps("one side empty", length=44)
    lammps("uneven, checking", length=30, every=1, check="yes")
    lammps("small", length=8, filled=7.9, side=4, steps=10000)
    lammps("dumping", dump=2)
    peptide()
finish()
