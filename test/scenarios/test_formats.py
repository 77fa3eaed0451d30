"""What each viewer writes, read back by real parsers."""

import csv
import datetime
import io
import os
import re

from harness import EMULATOR, END_WITHOUT_BEGIN, MAIN, MPIEXEC, Case, fields, needs_mpi

ALL = ("-log_view", "json:out.json", "-log_view", "csv:out.csv,summary:summary.txt,tree:tree.txt,detail:detail.txt",
       "-log_per_rank")
TEXTS = ("summary.txt", "tree.txt", "detail.txt")


def solver(s):
    """Rank 0 takes 10 s and rank 1 takes 14 s."""
    s.info("Mesh", "coarse")
    s.info("Mesh", f"fine {s.rank}")
    s.elements(100 + s.rank)
    s.register("Solve", "Algebra")
    s.kind("Solve", 1)
    s.wait(1)
    with s.stage("Time loop"):
        s.timed("Output", 0.5)
        for _ in range(2):
            with s.event("Solve"):
                s.wait(1)
                s.quantity(30)
                with s.event("Multiply"):
                    s.wait(3 + 2 * s.rank)
                    s.flops(7e9)
        s.wait(0.5)


class Formats(Case):
    def table(self):
        return list(csv.DictReader(io.StringIO(self.text("out.csv"), newline=""), strict=True))

    @needs_mpi
    def test_summary_on_two_ranks(self):
        self.record(solver, 2, ALL)
        text = self.text("summary.txt")
        self.assertEqual(fields(text, "Run time"), [["12.00 s, from 10.00 s on rank 0 to 14.00 s on rank 1"]])
        self.assertEqual(fields(text, "Elements") + fields(text, "Mesh"), [["201, from 100 to 101 a rank"], ["fine 0"]])
        self.assertEqual(fields(text, "Time loop"), [["1", "11.00 s", "91.7%", "500.0 ms", "13.00 s", "1.18", "1"]])
        self.assertEqual(fields(text, "Events in Time loop") + fields(text, "Work in Time loop"), [
            ["Calls", "Time", "Share", "Self", "Max", "Max/mean", "Slowest rank"], ["Flops", "Flop/s", "Quantity"]])
        self.assertEqual(fields(text, "Solve"), [["2", "10.00 s", "83.3%", "2.000 s", "12.00 s", "1.20", "1"],
                                                 ["28.00 G", "2.333 G", "60 iter"]])
        self.assertEqual(re.findall("^(Solve|Multiply|Output) ", text, re.M)[:3], ["Solve", "Multiply", "Output"])
        self.assertRegex(text, r"\nMPI  +\S")

    def test_one_rank_has_no_columns_for_spread(self):
        self.record(solver, 0, ALL)
        text = self.text("summary.txt")
        self.assertEqual(fields(text, "Events in Time loop"), [["Calls", "Time", "Share", "Self"]])
        self.assertEqual(fields(text, "Multiply"), [["2", "6.000 s", "60.0%", "6.000 s"], ["14.00 G", "2.333 G", "-"]])
        self.assertNotIn("Events in Main Stage", text)

    def test_overhead_follows_the_number_of_calls(self):
        def body(s):
            s.timed("A", 1)
            s.view("first.json")
            for _ in range(9):
                s.timed("A", 1)
        overhead = self.record(body, 0, ALL)["run"]["overhead"]["max"]
        self.assertGreater(overhead, 0)
        self.assertAlmostEqual(overhead / self.profile("first.json")["run"]["overhead"]["max"], 10)
        self.assertRegex(self.text("summary.txt"), r"\nPLog overhead +an estimated [\d.]+ [nmu]s \(0.0%\)")

    def test_the_header_describes_this_machine(self):
        profile = self.record(solver, 0, (*ALL, "two words"), environment={"OMP_NUM_THREADS": "3", "PBS_JOBID": "7.a"})
        run, machine, system = profile["run"], profile["machine"], os.uname()
        self.assertEqual((profile["format"], profile["version"]), ("plogperf-profile", 1))
        self.assertEqual((run["program"], run["job"], run["openmp_threads"]), ("driver", "7.a", 3))
        self.assertTrue(run["command"].endswith("-log_per_rank 'two words'"))
        age = datetime.datetime.now(datetime.timezone.utc) - datetime.datetime.fromisoformat(run["date"])
        self.assertLess(abs(age), datetime.timedelta(minutes=10))
        self.assertEqual(machine["host"], system.nodename)
        self.assertEqual(machine["os"],
                         f"{system.sysname} {system.release} {'aarch64' if EMULATOR else system.machine}")
        self.assertEqual(machine["threads"], os.sysconf("SC_NPROCESSORS_ONLN"))
        for label in "Command", "Date", "Batch job", "Host", "OS", "Topology", "Memory", "OpenMP":
            self.assertEqual(len(fields(self.text("summary.txt"), label)), 1, label)

    def test_the_topology_comes_from_hwloc(self):
        synthetic = "pack:2 numa:2(memory=8GiB) l3:1(size=16MiB) l2:3(size=1MiB) l1d:1(size=48KiB) core:1 pu:2"
        machine = self.record(solver, 0, ALL, environment={"HWLOC_SYNTHETIC": synthetic})["machine"]
        if os.environ["TEST_HWLOC"] == "0":
            self.assertIn("PLOGPERF_HWLOC", machine["cpu"])
            self.assertNotIn("cores", machine)
            return
        text = self.text("summary.txt")
        self.assertEqual(fields(text, "Topology") + fields(text, "Caches") + fields(text, "Memory"), [
            ["2 packages, 12 cores, 24 hardware threads, 4 NUMA nodes"], ["L1d 48 KiB, L2 1 MiB, L3 16 MiB"],
            ["32 GiB"]])

    def test_tree_is_indented_sorted_and_cut_at_the_threshold(self):
        def rows(threshold):
            self.record(solver, 0, (*ALL, "-log_threshold", threshold))
            return re.findall(r"^( *\w+(?: \w+)?)  +\d+  +(\S+ m?s)", self.text("tree.txt"), re.M)
        whole = [(MAIN, "10.00 s"), ("  Time loop", "9.000 s"), ("    Solve", "8.000 s"), ("      Multiply", "6.000 s"),
                 ("    Output", "500.0 ms")]
        self.assertEqual(rows("5"), whole)
        self.assertEqual(rows("60.5%"), whole[:3])
        self.assertIn("Hidden: 2 rows", self.text("tree.txt"))
        self.assertEqual(len(self.profile()["tree"]), 5)

    @needs_mpi
    def test_the_threshold_looks_at_the_slowest_rank(self):
        self.record(lambda s: (s.timed("Rare", 6 * s.rank), s.wait(10 - 6 * s.rank)), 2, (*ALL, "-log_threshold=50"))
        self.assertEqual(len(fields(self.text("tree.txt"), "Rare")), 1)

    def test_an_invisible_stage_is_left_out_of_text_but_counts(self):
        def body(s):
            s.stage_visible("Secret", 0)
            with s.stage("Secret"), s.event("Covert"), s.stage("Open"):
                s.timed("Overt", 1)
            with s.stage("Secret"):
                s.wait(3)
        profile = self.record(body, 0, ALL)
        for name in TEXTS:
            self.assertNotRegex(self.text(name), "Secret|Covert")
            self.assertEqual(fields(self.text(name), "Overt"), [["1", "1.000 s", "25.0%", "1.000 s"]])
        self.assertEqual((profile.stage("Secret")["visible"], profile.stage("Secret")["time"]["sum"]), (False, 3))

    @needs_mpi
    def test_detail_and_per_rank_json_give_each_rank_its_own(self):
        profile = self.record(lambda s: (solver(s), s.rank == 2 and s.timed("Last", 1)), 3, ALL)
        parts = re.split(r"^Rank \d\n", self.text("detail.txt"), flags=re.M)[1:]
        self.assertEqual([fields(part, "Multiply")[0][1] for part in parts], ["6.000 s", "10.00 s", "14.00 s"])
        self.assertEqual(["Last" in part for part in parts], [False, False, True])
        for part in parts:
            self.assertRegex(part, rf"^Host +{re.escape(os.uname().nodename)}\nCPU binding +\d")
        self.assertEqual([(each["rank"], each["time"]) for each in profile["per_rank"]], [(0, 10), (1, 14), (2, 19)])
        self.assertEqual(profile["per_rank"][1]["stages"][1]["events"][0]["time"], 12)
        self.assertEqual(fields(self.text("summary.txt"), "Last")[0][-2:], ["2", "1 rank"])

    def test_the_binding_is_the_ranks_cpus(self):
        allowed = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, {max(allowed)})
        self.assertEqual(self.record(solver, 0, ALL)["per_rank"][0]["binding"], str(max(allowed)))

    def test_json_has_no_per_rank_rows_unless_asked(self):
        self.assertNotIn("per_rank", self.record(solver))

    def test_csv_holds_the_same_figures_as_json(self):
        profile = self.record(solver, 2 if MPIEXEC else 0, ALL)
        self.assertRegex(self.text("out.csv"), r"\Astage,event,[^\n]*\r\n([^\n]*\r\n){5}\Z")
        for row in self.table():
            stage = profile.stage(row["stage"])
            source = profile.event(row["event"], row["stage"]) if row["event"] else {**stage, "self": stage["untimed"]}
            self.assertEqual((row["class"], row["kind"]), (source.get("class", ""), source.get("kind", "")))
            for figure in "count", "time", "self", "flops", "quantity":
                self.assertEqual({part: float(row[f"{figure}_{part}"]) for part in source[figure]}, source[figure])
            self.assertEqual(row["messages_sum"], "")
        self.assertEqual(profile.event("Solve", "Time loop")["kind"], "solver")

    def test_numbers_read_back_exactly(self):
        amounts = [0.1, 1 / 3, 5e-324, 1e22, 2.0**63, 2.0**53 - 1, 1.7976931348623157e308]

        def body(s):
            for amount in amounts:
                with s.event(repr(amount)):
                    s.flops(repr(amount))
                    s.quantity(1e308)
                    s.quantity(1e308)
        profile = self.record(body, 2 if MPIEXEC else 0, ALL)
        self.assertEqual([profile.event(repr(amount))["flops"]["max"] for amount in amounts], amounts)
        self.assertEqual([float(row["flops_max"]) for row in self.table()[1:]], amounts)
        for name in TEXTS:
            self.assertLessEqual(max(map(len, self.text(name).splitlines())), 120)

    def test_a_run_of_no_time_has_no_nan(self):
        self.record(lambda s: s.timed("A", 0), 2 if MPIEXEC else 0, ALL)
        for name in TEXTS + ("out.csv",):
            self.assertNotRegex(self.text(name).split("Run time")[-1], r"(?i)\b(nan|inf)\b|\(\)")

    def test_awkward_names_stay_text(self):
        shown = {"a,b": "a,b", 'say "hi"': 'say "hi"', "two\nlines\r\t\x1b[0m\x7f": r"two\nlines\r\t\x1b[0m\x7f",
                 "<script>alert(1)</script>&": "<script>alert(1)</script>&", "éèß 温度 🌡": "éèß 温度 🌡",
                 "back\\slash %s %n": "back\\slash %s %n", "\u202eevil\x85": r"\u202eevil\u0085", "=1+1": "'=1+1",
                 "+x": "'+x", "-x": "'-x", "@x;y": "'@x;y", "é" * 512: "é" * 512, "long " * 200: "long " * 200}
        broken = [b"bad\xff\xfe", b"cut\xe2\x82", b"overlong\xc0\xaf", b"surrogate\xed\xa0\x80", b"\xf4\x90\x80\x80",
                  b"\xff" * 1024]
        names = [*shown, *(name.decode(errors="replace") for name in broken)]

        def body(s):
            for name in [*shown, *broken]:
                s.info(name, name)
                s.register(name, name)
                with s.stage(name):
                    s.region_begin(name)
                    s.wait(1)
                    s.flops(1)
                    s.create(name, 1)
                    s.region_end(name)
                s.region_end(name, error=END_WITHOUT_BEGIN)
        profile = self.record(body, 2 if MPIEXEC else 0, ALL)
        self.assertEqual(profile.stage_names()[1:], names)
        self.assertEqual(profile["run"]["info"], {name: name for name in names})
        self.assertEqual([warning["name"] for warning in profile["warnings"]], names)
        self.assertEqual([profile.event(name, name)["class"] for name in names], names)
        self.assertEqual([(row["stage"], row["event"], row["class"]) for row in self.table() if row["event"]],
                         [(shown.get(name, name),) * 3 for name in names])
        self.assertEqual(len(self.stderr.splitlines()), len(names))
        for name in TEXTS:
            self.assertNotRegex(self.text(name), "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
            self.assertLessEqual(max(map(len, self.text(name).splitlines())), 120)
            self.assertIn(r"two\nlines", self.text(name))

    def test_a_decimal_comma_locale_changes_nothing_and_is_left_in_place(self):
        self.execute(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"])

        def write(s):
            s.use_locale("de_DE.UTF-8")
            s.scripted_clock(0)
            s.initialize()
            solver(s)
            s.flops(0.25)
            s.finalize()
            s.print_half()
        self.drive(write, 0, (*ALL, "-log_threshold", "5.5"), environment={"LOCPATH": str(self.folder)})
        self.assertEqual(self.stdout, "half is 0,5\n")
        self.assertEqual(self.profile().event("Output", "Time loop")["time"]["sum"], 0.5)
        self.assertEqual(self.table()[0]["flops_sum"], "0.25")
        self.assertIn("Hidden: 1 row under 5.5%", self.text("tree.txt"))
        self.assertEqual(fields(self.text("summary.txt"), "Output"), [["1", "500.0 ms", "5.0%", "500.0 ms"]])
