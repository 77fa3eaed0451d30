"""Sampling on real programs: what it costs on LAMMPS and NWChem, and whether it agrees with perf. The second argument
is a build on Open MPI, which Debian's LAMMPS needs."""

import bisect
import collections
import concurrent.futures
import functools
import json
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from figures import PLOGPERF, finish, heading, output, report

ON_OPEN_MPI = pathlib.Path(sys.argv[2]).resolve() / "bin" / "plogperf"
TURNS = 6
PERF_DWARF = "perf record -q -F 200 --call-graph dwarf".split()
MELT = """units lj
lattice fcc 0.8442
region box block 0 14 0 14 0 14
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 1
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
neigh_modify every 20 delay 0 check no
fix 1 all nve
if "${dump} > 0" then "dump 1 all custom ${dump} atoms.txt id x y z vx vy vz"
run ${steps}
shell date +%s.%N >ended
"""
WATERS = """start waters
geometry
  O 0 0 0.12; H 0 0.76 -0.47; H 0 -0.76 -0.47
  O 3 0 0.12; H 3 0.76 -0.47; H 3 -0.76 -0.47
end
basis spherical
  * library aug-cc-pvtz
end
scf; direct; end
task scf energy
"""
ARRAYS = """import time, numpy
matrix, start = numpy.random.rand(400, 400), time.time()
while time.time() - start < 10:
    matrix @ matrix, numpy.sort(matrix), numpy.sin(matrix).sum(), numpy.fft.fft2(matrix), matrix.tolist()
"""


def lammps(steps, dump=0):
    return ["lmp", "-in", "melt", "-log", "none", "-var", "steps", steps, "-var", "dump", dump]


def on_ranks(ranks, *command):
    return output("mpiexec.openmpi", "--oversubscribe", "-n", ranks, *command)


def profiled(*options):
    return [ON_OPEN_MPI, "run", "--view=out.json", *options, "--"]


def saved():
    return json.loads(pathlib.Path("out.json").read_text())


def cpu_times(core, plogperf, command):
    """The three ways share one core, so that a change in the machine's speed meets them all. Their CPU times include
    every thread, the kernel, the start and the report."""
    runs = []
    for way, prefix in enumerate(((), [plogperf, "run", "--view=out.json", "--"], PERF_DWARF)):
        shutil.copytree("inputs", f"{core}.{way}", dirs_exist_ok=True)
        runs.append(subprocess.Popen(map(str, ["timeout", 900, "taskset", "-c", core, *prefix, *command]),
                                     cwd=f"{core}.{way}", stdout=subprocess.DEVNULL))
    ends = [os.wait4(run.pid, 0) for run in runs]
    if any(status for _, status, _ in ends):
        sys.exit(f"{command[0]} failed")
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ends]


def cost(title, target, plogperf, *command):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        turns = [times for _ in range(TURNS) for times in
                 pool.map(lambda core: cpu_times(core, plogperf, command), sorted(os.sched_getaffinity(0))[:2])]
    heading(f"{title}, in {len(turns)} runs of {statistics.fmean(times[0] for times in turns):.0f} s")
    for way, label, most in (1, "plogperf run", target), (2, "perf record", None):
        added = [100 * (times[way] / times[0] - 1) for times in turns]
        error = 2.2 * statistics.stdev(added) / len(added) ** 0.5
        report(f"% of CPU time added by {label}, +- {error:.2f} at 95%", statistics.fmean(added), most=most)


def seconds_to_end(prefix):
    on_ranks(2, *prefix, *lammps(300))
    return time.time() - float(pathlib.Path("ended").read_text())


def ending():
    heading("After 300 steps of LAMMPS on 2 ranks")
    report("seconds added between its last command and the job's end",
           statistics.median(seconds_to_end(profiled()) - seconds_to_end(()) for _ in range(5)), most=0.3)
    on_ranks(2, "sh", "-c", f'exec {" ".join(PERF_DWARF)} -o "perf.$OMPI_COMM_WORLD_RANK" "$@"', "-", *lammps(300))
    start = time.time()
    output("perf", "report", "--stdio", "-i", "perf.0")
    report("seconds of perf report, a rank", time.time() - start)
    report("MB of perf's data, a rank", os.path.getsize("perf.0") / 1e6)


def size():
    heading("Memory and the profile's size")
    for steps in 300, 6000:
        peaks = []
        for prefix in profiled("--basic"), profiled():
            on_ranks(2, "sh", "-c", 'exec /usr/bin/time -f %M -o "peak.$OMPI_COMM_WORLD_RANK" "$@"', "-", *prefix,
                     *lammps(steps))
            peaks.append(int(pathlib.Path("peak.0").read_text()))
        report(f"MB added to rank 0, report included, in {steps} steps", (peaks[1] - peaks[0]) * 1.024e-3, most=16)
    for ranks in 2, 8, 32:
        on_ranks(ranks, *profiled(), *lammps(300))
        report(f"MB of the profile of {ranks} ranks", os.path.getsize("out.json") / 1e6, most=1)


@functools.lru_cache
def layout(path):
    """Gives where an object's functions start, and what turns an offset in its file into an address."""
    frames = output("readelf", "--debug-dump=frames,no-follow-links", path)
    offset, address = re.search(r"LOAD +(\w+) (\w+) .* R E ", output("readelf", "-lW", path)).groups()
    starts = sorted(int(start, 16) for start in re.findall(r"FDE .* pc=(\w+)", frames))
    return starts, int(address, 16) - int(offset, 16)


def plain(name):
    """One function of the C library may have several names."""
    name = name.replace("memmove", "memcpy")
    return re.sub(r"^__GI_|\(.*|[.@][a-z]+(\.\d+)?$", "", name).strip("_").removeprefix("libc_")


def perfs_shares():
    counts = collections.Counter()
    text = output("perf", "script", "-i", "perf.data", "-F", "ip,sym,dso", "--no-inline", "--max-stack", 1)
    for offset, name, path in re.findall(r"^\s+(\w+) (.*) \((/.*)\)$", text, re.M):
        if name == "[unknown]":
            starts, shift = layout(path)
            name = f"{os.path.basename(path)}+{starts[bisect.bisect(starts, int(offset, 16) + shift) - 1]:#x}"
        counts[name if "+0x" in name else plain(name)] += 1
    return {name: count / counts.total() for name, count in counts.most_common(5)}


def agreement(label, plogperf, *command):
    """Both tools watch the same run."""
    output("perf", "record", "-q", "-e", "cpu-clock", "-F", 997, "-g", "--user-callchains", "-o", "perf.data",
           plogperf, "run", "--view=out.json", "--", *command)
    profile, own = saved(), collections.Counter()
    for function in profile["functions"]:
        name = function["name"]
        own[name if "+0x" in name else plain(name)] += function["self"]["mean"] / profile["run"]["cpu_time"]["mean"]
    heading(f"{label}, {profile['run']['time']['mean']:.0f} s")
    report("% of stacks complete", 100 * profile["sampling"]["complete"], least=99.5)
    for name, share in perfs_shares().items():
        report(f"points from perf's {100 * share:.1f}% in {name[-34:]}", 100 * abs(own[name] - share), most=3)


def dump():
    heading("LAMMPS writing a text dump")
    own = float(re.search(r"^Output .*\| *(\S+)$", on_ranks(2, *profiled(), *lammps(500, 2)), re.M)[1])
    profile = saved()
    whole = profile["run"]["time"]["mean"]
    parts = {key: 100 * part["mean"] / whole for key, part in profile["breakdown"].items()}
    writing = 100 * next(row["time"]["mean"] for row in profile["functions"] if row["name"].endswith("Output::write"))
    report("% in text", parts["text"])
    report(f"points from its Output row's {own:.1f}%: Output::write", abs(writing / whole - own), most=5)
    report("and of text, I/O and MPI waiting", abs(parts["text"] + parts["io"] + parts["mpi_wait"] - own), most=5)
    report("% by which the breakdown misses the run time", abs(sum(parts.values()) - 100), most=1)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", ARMCI_USE_WIN_ALLOCATE="0")
    os.mkdir("inputs")
    for file, content in ("melt", MELT), ("waters.nw", WATERS), ("arrays.py", ARRAYS):
        pathlib.Path(file).write_text(content)
        shutil.copy(file, "inputs")
    cost("LAMMPS", 1, ON_OPEN_MPI, *lammps(2000))
    cost("NWChem", 2, PLOGPERF, "nwchem.mpich", "waters.nw")
    ending()
    size()
    dump()
    agreement("LAMMPS", ON_OPEN_MPI, *lammps(3000))
    agreement("NWChem", PLOGPERF, "nwchem.mpich", "waters.nw")
    agreement("NumPy", PLOGPERF, "/usr/bin/python3", "arrays.py")
finish()
