"""Runs scripts of PLog calls through the driver program, on one process or under mpiexec, and reads what they wrote."""

import contextlib
import functools
import gc
import json
import os
import pathlib
import re
import shlex
import statistics
import struct
import subprocess
import tempfile
import unittest
import urllib.parse

(SUCCESS, BAD_ARGUMENT, NOT_FOUND, END_WITHOUT_BEGIN, LEFT_OPEN, WRONG_THREAD, EMPTY_POP, LATE_FINALIZE, LIMIT,
 BAD_OPTION, WRITE_FAILED, DEVICE) = range(12)
METRICS = dict(count=0, time=1, self=2, flops=3, messages=4, bytes=5, reductions=6, quantity=7, open_time=9,
               receives=10, received_bytes=11, gpu_time=8, last_step=12)
MAIN = "Main Stage"
MPIEXEC = shlex.split(os.environ.get("TEST_MPIEXEC", ""))
EMULATOR = shlex.split(os.environ.get("TEST_EMULATOR", ""))
RANK_COUNTS = (1, 2, 3) if MPIEXEC else (0,)
TO_JSON = ("-log_view", "json:out.json")
SOURCE, BUILD = pathlib.Path(os.environ["TEST_SOURCE"]), pathlib.Path(os.environ["TEST_BUILD"])
PROGRAMS, PLOGPERF = BUILD / "test" / "mpi", BUILD / "bin" / "plogperf"
PLOGPERF_RUN = (PLOGPERF, "run", "--view", "out.json", "--per-rank", "--")
FAST_DRIVER = (BUILD / "test" / "driver_fast",)
SANITIZED = bool(os.environ.get("TEST_SANITIZED"))

needs_mpi = unittest.skipUnless(MPIEXEC, "built without MPI")
needs_yajl = unittest.skipUnless(os.environ.get("TEST_YAJL"), "built without YAJL")
needs_fortran = unittest.skipUnless(os.environ.get("TEST_FORTRAN"), "built without Fortran")

# A long script is a million live objects, which the cycle collector would otherwise visit again and again.
gc.set_threshold(100000)


@functools.lru_cache(maxsize=4096)
def quoted(text):
    return urllib.parse.quote(text, safe="")


def encoded(word):
    return str(word) if isinstance(word, int) else quoted(word if isinstance(word, bytes) else str(word))


class Call:
    """One line of a script. After the run, `value` holds what a getter gave."""

    def __init__(self, thread, command, words, error):
        self.thread, self.command, self.words, self.error = thread, command, words, error
        self.value = None

    def __str__(self):
        return " ".join([str(self.thread), self.command, *map(encoded, self.words)])


class Script:
    """Any method is a command of the driver. A call must succeed, unless `error=` names its result or is None."""

    def __init__(self, rank=0, calls=None, thread=0):
        self.rank, self.calls, self.thread = rank, [] if calls is None else calls, thread

    def __getattr__(self, command):
        def add(*words, error=SUCCESS):
            self.calls.append(Call(self.thread, command, words, error))
            return self.calls[-1]
        return add

    def worker(self, number):
        return Script(self.rank, self.calls, number)

    def wait(self, seconds):
        self.advance(round(seconds * 1e9))

    @contextlib.contextmanager
    def event(self, name):
        self.begin(name)
        yield
        self.end(name)

    @contextlib.contextmanager
    def stage(self, name):
        self.push(name)
        yield
        self.pop()

    @contextlib.contextmanager
    def step(self):
        self.step_begin()
        yield
        self.step_end()

    def timed(self, name, seconds):
        with self.event(name):
            self.wait(seconds)


class Profile(dict):
    def stage(self, name):
        return only(stage for stage in self["stages"] if stage["name"] == name)

    def event(self, name, stage=MAIN):
        return only(event for event in self.stage(stage)["events"] if event["name"] == name)

    def node(self, *path):
        return only(node for node in self["tree"] if node["path"] == [MAIN, *path])

    def event_names(self, stage=MAIN):
        return [event["name"] for event in self.stage(stage)["events"]]

    def stage_names(self):
        return [stage["name"] for stage in self["stages"]]

    def function(self, name):
        return only(function for function in self["functions"] if function["name"] == name)

    def part(self, key):
        return self["breakdown"][key]["mean"]

    def stacks(self):
        """The mean time of each sampled path, by its names below the main stage."""
        paths = []
        for row in self["stacks"]:
            paths.append((*paths[row["parent"]], row["name"]) if "parent" in row else ())
        return {path: row["time"]["mean"] for path, row in zip(paths, self["stacks"])}

    def paths(self):
        return sorted(tuple(node["path"][1:]) for node in self["tree"])

    def warned(self):
        return [(each["kind"], each["name"], each["count"], each["rank"]) for each in self["warnings"]]


def only(items):
    found = list(items)
    assert len(found) == 1, f"expected one, found {len(found)}"
    return found[0]


def fields(text, label):
    """The fields of each line of a text report that starts with the label."""
    return [re.split(r"  +", line.strip())[1:] for line in text.splitlines() if line.lstrip().startswith(label + "  ")]


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def refuse_repeats(pairs):
    assert len(dict(pairs)) == len(pairs), f"a key comes twice in {[key for key, _ in pairs]}"
    return dict(pairs)


@functools.lru_cache(maxsize=4096)
def statistics_of(values):
    """Gives the parts of a statistic that are exact, and those that are rounded."""
    return (dict(min=min(values), max=max(values), min_rank=values.index(min(values)),
                 max_rank=values.index(max(values))),
            dict(sum=sum(values), mean=statistics.fmean(values), sd=statistics.pstdev(values)))


def clean_environment():
    prefixes = ("PLOG_", "PMI", "SLURM_", "PBS_", "OMP_NUM", "JOB_ID")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}
    return {**kept, "PLOG_SAMPLE_RATE": "10000"} if os.environ.get("TEST_SAMPLED") else kept


def launcher(ranks):
    return [*MPIEXEC, "-n", str(ranks)] if ranks else []


def is_built_program(path):
    return path.startswith(str(BUILD)) and os.access(path, os.X_OK) and not path.endswith(".so")


def emulated(command):
    """In a cross build, the emulator goes before each program of the build's."""
    words = [os.fspath(word) for word in command]
    return [part for word in words for part in (
        [*EMULATOR, word] if EMULATOR and is_built_program(os.fsdecode(word)) else [word])]


class Case(unittest.TestCase):
    maxDiff = None
    driver = (os.environ["TEST_DRIVER"],)

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="plog-test-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name).resolve()

    def execute(self, command, environment=None, status=0, stdout=subprocess.PIPE, seconds=120):
        """Runs a command in the test's folder. A status of None stands for any failure."""
        done = subprocess.run(["timeout", "-k", "5", str(seconds), *emulated(command)], cwd=self.folder, stdout=stdout,
                              stderr=subprocess.PIPE, stdin=subprocess.DEVNULL,
                              env={**clean_environment(), **(environment or {})})
        self.stdout, self.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        self.assertNotEqual(done.returncode, 124, "it hung")
        if status is None:
            self.assertNotEqual(done.returncode, 0)
        else:
            self.assertEqual(done.returncode, status, (self.stdout + self.stderr)[-4000:])

    def compile(self, source, *flags, compiler="gcc", name="source.c"):
        (self.folder / name).write_text(source)
        self.execute([compiler, "-w", name, *flags])

    def drive(self, write, ranks=0, arguments=(), **options):
        """Runs the script that `write` gives each rank. With no ranks, it runs without mpiexec."""
        scripts = [Script(rank) for rank in range(max(ranks, 1))]
        for script in scripts:
            write(script)
            (self.folder / f".script.{script.rank}").write_text("".join(f"{call}\n" for call in script.calls))
        self.play(scripts, ranks, arguments, **options)
        return scripts

    def play(self, scripts, ranks=0, arguments=(), **options):
        """Runs the scripts that the latest `drive` wrote, perhaps on another driver."""
        self.execute([*launcher(ranks), *self.driver, *arguments], **options)
        if options.get("status", 0) == 0:
            for script in scripts:
                self.check_results(script)

    def check_results(self, script):
        lines = (self.folder / f".results.{script.rank}").read_text().splitlines()
        self.assertEqual(len(lines), len(script.calls))
        for number, (call, line) in enumerate(zip(script.calls, lines)):
            error, bits = line.split()
            call.value = struct.unpack(">d", bytes.fromhex(bits))[0]
            if call.error not in (None, int(error)):
                self.fail(f"rank {script.rank}, line {number}: {call} gave {error}, not {call.error}")

    def record(self, body, ranks=0, arguments=TO_JSON, initialize_error=SUCCESS,
               finalize_error=SUCCESS, **options):
        """Runs `body` between initialize and finalize. Each rank's clock has an origin of its own."""
        def write(script):
            script.has_mpi = ranks > 0
            script.scripted_clock(2**64 - 10**9 if script.rank == 1 else 12345 * script.rank)
            if ranks:
                script.mpi_init()
            script.initialize(error=initialize_error)
            body(script)
            script.finalize(error=finalize_error)
            if ranks:
                script.mpi_finalize()
        self.drive(write, ranks, arguments, **options)
        return self.profile() if "json:out.json" in arguments and options.get("status", 0) == 0 else None

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def profile(self, name="out.json"):
        return Profile(json.loads(self.text(name), parse_constant=refuse_constant, object_pairs_hook=refuse_repeats))

    def snapshot(self, name):
        """A rank's snapshot, in the form of a report."""
        report = subprocess.check_output(emulated([PLOGPERF, "view", name, "json:-"]), cwd=self.folder)
        return Profile({**json.loads(report), "snapshot": json.loads(self.text(name))["snapshot"]})

    def files(self):
        found = (path.relative_to(self.folder) for path in self.folder.rglob("*") if not path.is_dir())
        return sorted(str(path) for path in found if not path.name.startswith((".script", ".results", ".true_time")))

    def printed_warnings(self):
        return [line for line in self.stderr.splitlines() if line.startswith("PLog warning")]

    def assert_stat(self, stat, values, label=""):
        """Checks a statistic against each rank's value."""
        exact, rounded = statistics_of(tuple(values))
        self.assertEqual(stat.keys(), exact.keys() | rounded.keys())
        self.assertEqual({key: stat[key] for key in exact}, exact, label)
        for key, value in rounded.items():
            self.assertAlmostEqual(stat[key], value, delta=1e-13 * max(values), msg=f"{label} {key}")
