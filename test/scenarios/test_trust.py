"""TRUST's two files against hand arithmetic, and read as TRUST's scripts read them."""

import json
import math
import re
import statistics
import subprocess
import sys

from harness import RANK_COUNTS, Case, needs_mpi

SOLVER = "Linear solver resolutions Ax=B"
STARTUP, LOOP, POST = "Computation start-up statistics", "Time loop statistics", "Post-resolution statistics"
BOTH = ("-log_view", "tu:case,tu_csv:case", "-log_skip_steps", "1", "-log_per_rank")
LATENCY = 0.001
MIB = 2**20


def call(s, name, seconds, quantity=0, calls=1):
    s.begin(name)
    s.wait(seconds)
    s.end_with(name, calls, quantity)


def simulation(s):
    """Counted steps take 3, 4, 5 and 6 s on every rank. What is in them grows with k, which is the rank plus one."""
    k = s.rank + 1
    s.elements(100 * k)
    s.register("mine", "Physics")
    with s.stage("Start-up"):
        s.wait(k)
        call(s, SOLVER, 0.5 * k, 10)
        call(s, SOLVER, 0.5 * k, 11)
        call(s, "DoubleVect/IntVect::virtual_swap", 0, calls=3)
        call(s, "MPI_barrier", 0, calls=2 * k)
    with s.stage("Time loop"):
        with s.step():
            call(s, SOLVER, 7, 1000)
        for step in range(4):
            with s.step():
                with s.event(SOLVER):
                    s.wait(0.1)
                    call(s, "Petsc solver", 0.1 * step)
                    s.wait(0.1)
                    call(s, "MPI_sumdouble", 0.1 * k, calls=15 * k + (step == 0))
                    s.quantity(20 + (step == 0))
                call(s, "Convection operator", 0.2)
                with s.event("mine"):
                    s.wait(0.1)
                    call(s, "inner", 0.1)
                with s.event("DoubleVect/IntVect::virtual_swap"):
                    s.wait(0.01)
                    call(s, "MPI_send", 0.01 * k * k, 1e6 * k, calls=2)
                call(s, "write", 0.05 * k, MIB * k)
                call(s, "MPI_File_write_all", 0.1, 4 * MIB)
                if step % 2:
                    call(s, "Back-up operations", 0, 3 * MIB * k)
                with s.event("GPU_library"):
                    s.wait(0.2)
                    call(s, "GPU_kernel", 0.3, calls=5)
                call(s, "GPU_copyToDevice", 0.05, 2**29)
                call(s, "GPU_allocations", 0.02)
                s.wait(3 + step - (1.28 + 0.1 * step + 0.15 * k + 0.01 * k * k))
    with s.stage("Post-resolution"):
        s.wait(0.5)
        call(s, "MPI_maxint", 0.25, calls=k)
    if s.has_mpi:
        s.allreduce_takes(round(LATENCY * 1e9))


def python_with_pandas():
    for python in sys.executable, "/usr/bin/python3":
        if subprocess.run(["env", python, "-c", "import pandas"], stderr=subprocess.DEVNULL).returncode == 0:
            return python
    return None


class Trust(Case):
    def lines(self):
        """Each section's labelled lines and table rows, in order, as (label, numbers...)."""
        found = {}
        parts = re.split(rf"^ +({STARTUP}|{LOOP}|{POST})$", self.text("case.TU"), flags=re.M)
        for title, text in zip(parts[1::2], parts[2::2]):
            found[title] = []
            for line in text.splitlines():
                label, *cells = re.split(r" *\| |  +", line)
                numbers = [float(cell.split()[0]) for cell in cells if re.match(r"[\d.]+( |$)", cell.strip())]
                if numbers:
                    found[title].append((label, *numbers))
        return found

    def assert_lines(self, found, expected):
        self.assertEqual([line[0] for line in found], [line[0] for line in expected])
        for line, wanted in zip(found, expected):
            self.assertEqual(len(line), len(wanted), line)
            for place, (value, exact) in enumerate(zip(line[1:], wanted[1:])):
                # A table's percentage has one decimal, and all else six digits or more.
                self.assertAlmostEqual(value, exact, delta=0.0501 if place == 1 else 6e-6 * exact, msg=line)

    def table(self):
        """(section, processor, counter) -> the other 21 columns."""
        lines = [line for line in self.text("case_csv.TU").splitlines() if not line.startswith("#")]
        heading, *rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
        self.assertEqual({len(row) for row in [heading, *rows]}, {24})
        return {(row[0], int(row[1]), row[3]): [row[2], *map(float, row[4:])] for row in rows}

    def test_every_number_of_the_tu_file(self):
        for ranks in RANK_COUNTS:
            with self.subTest(ranks=ranks):
                self.record(simulation, ranks, BOTH)
                self.check_tu(range(1, max(ranks, 1) + 1), measured=ranks > 0)

    def check_tu(self, ks, measured):
        k, most = statistics.fmean(ks), max(ks)
        communication = [4 * (0.1 * k + 0.01 * k * k) for k in ks]
        bandwidth = 1e6 / 0.01
        waiting = [100 * (time - ((60 * k + 1) * LATENCY * measured + 4e6 * k / bandwidth)) / 18
                   for k, time in zip(ks, communication)]
        solver = 0.2 + 0.15 + 0.1 * k
        found = self.lines()

        def row(label, seconds, *rest):
            return label, seconds, 100 * seconds / 4.5, *rest
        self.assert_lines(found[STARTUP], [
            ("Total time of the start-up:", 2 * k), ("Number of virtual exchanges:", 3),
            ("Maximum number of MPI allreduce per time step", 2 * most),
            ("Number of calls to the linear solver per time step:", 2),
            ("Average time of the resolution of the linear problem per call:", 0.5 * k),
            ("Average number of iteration of the linear solver per call:", 10.5)])
        fraction = "of the fraction of the time spent in communications between processors:"
        self.assert_lines(found[LOOP], [
            ("Total time of the time loop:", 18), ("Number of time steps:", 4), ("Skipped time steps:", 1),
            ("Average time per time step:", 4.5), ("Standard deviation between time steps:", 1.11803),
            ("Time elapsed in the skipped time steps:", 7),
            ("Percent of total time spend in communication:", 100 * statistics.fmean(communication) / 18),
            row(SOLVER, solver, 1), row("Convection operator", 0.2, 1), row("Custom_counter::mine", 0.2, 1, 1),
            row("Custom_counter::inner", 0.1, 1, 2), row("Other operations", 4.5 - solver - 0.2),
            ("Number of virtual exchanges per time step:", 1),
            ("Maximum number of MPI allreduce per time step", 15 * most + 0.25),
            ("Average number of iteration of the linear solver per call:", 20.2),
            ("Output write sequential:", sum(ks) / (0.05 * most)), ("Output write parallel:", 40 * len(ks)),
            ("Total number of back-up:", 2), ("Total amount of data per back-up:", 3 * sum(ks)),
            (f"Average {fraction}", 100 * statistics.fmean(communication) / 18),
            (f"Max {fraction}", 100 * max(communication) / 18), (f"Min {fraction}", 100 * min(communication) / 18),
            *[("Time of one mpsum measured by an internal bench over 0.1s (network latency):", LATENCY)] * measured,
            ("Network maximum bandwidth on all processors:", 0.1), ("Total network traffic:", sum(ks)),
            ("Average message size:", 500 * k), ("Min waiting time:", min(waiting)),
            ("Max waiting time:", max(waiting)), ("Avg waiting time:", statistics.fmean(waiting)),
            row("Libraries:", 0.2, 1), row("Kernels:", 0.3, 5), row("Copy host to device:", 0.05, 1, 10),
            row("Copy device to host:", 0, 0), row("Alloc/Free on device:", 0.02, 1)])
        self.assert_lines(found[POST], [
            ("Time of the post-resolution:", 0.75), ("Maximum number of MPI allreduce per time step", most),
            ("Total time for the whole computation", 2 * k + 25.75)])

        text, share = self.text("case.TU"), 100 * statistics.fmean(communication) / 18
        self.assertIn(f"\nGPU: 11.1% Copy H<->D: 1.11% Alloc/free: 0.444% Comm: {share:.3g}% "
                      f"CPU & I/O: {100 - 100 * 0.57 / 4.5 - share:.3g}%\n", text)
        self.assertIn(f"\nNb procs used for the computation: {len(ks)}\n", text)
        self.assertIn(f"\nTotal number of elements used for the calculation: {100 * sum(ks)}\n", text)
        self.assertEqual(["over 30 reductions" in text, "PETSc solver" in text, "under 50%" in text],
                         [most > 1, True, True])

    def test_the_layout_is_trusts_to_the_column(self):
        self.record(simulation, 0, BOTH)
        text = self.text("case.TU")
        for line in ("Total time of the time loop:".ljust(75) + "18".ljust(15),
                     "Standard counter description".ljust(40) + " | Time/step       | % loop time | Call(s)/step   ",
                     SOLVER.ljust(40) + " | 0.45            | 10.0        | 1              ",
                     "Custom_counter::inner".ljust(40) + " | 0.1             |  2.2        | 1               | 2    ",
                     "Other operations".ljust(40) + " | 3.85            | 85.6        | ",
                     "Output write parallel:".ljust(75) + "40".ljust(15) + "MB/s",
                     "Average message size:".ljust(85) + "500".ljust(15) + "kB",
                     "~" * 118, " " * 49 + LOOP):
            self.assertIn(f"\n{line}\n", text)
        self.assertRegex(text, r"\nDate:     \d\d-\d\d-\d{4} -- \d\d:\d\d:\d\d\nOS:       \S+__Linux__")
        lines = self.text("case_csv.TU").splitlines()
        self.assertEqual([line[0] for line in lines[:19]], ["#"] * 18 + [" "])
        self.assertEqual({tuple(map(len, line.split("\t"))) for line in lines[18:]},
                         {(51, 21, 41, 46, *[21] * 19, 20)})

    def test_every_number_of_the_csv_file(self):
        for ranks in RANK_COUNTS:
            with self.subTest(ranks=ranks):
                self.record(simulation, ranks, BOTH)
                table, everyone = self.table(), range(1, max(ranks, 1) + 1)
                self.assertIn(f"\n# Number of processor used = {len(everyone)}\n", self.text("case_csv.TU"))
                self.assertEqual(len(table), (3 * 48 + 2) * (len(everyone) + 1))
                self.check_csv(table, -1, everyone)
                for k in everyone:
                    self.check_csv(table, k - 1, [k])

    def check_csv(self, table, processor, ks):
        def spread(values):
            return [statistics.fmean(values), min(values), max(values), statistics.pstdev(values)]

        def check(section, name, figures):
            """`figures` gives a rank's time in each step, or in all; its time alone, its count and its quantity."""
            times, alone, counts, quantities = zip(*map(figures, ks))
            totals = [sum(time) if isinstance(time, list) else time for time in times]
            steps = [0] * 4
            if isinstance(times[0], list):
                steps = spread(sum(times, []))[:3] + [math.sqrt(statistics.fmean(map(statistics.pvariance, times)))]
            whole = {STARTUP: 2 * statistics.fmean(ks), LOOP: 18, POST: 0.75}[section]
            expected = [100 * statistics.fmean(totals) / whole, *spread(totals), *spread(alone),
                        statistics.fmean(counts), *steps, *spread(quantities)]
            for found, exact in zip(unchecked.pop((section, name))[3:], expected):
                self.assertAlmostEqual(found, exact, delta=1e-7 * exact + 1e-12, msg=(section, processor, name))

        def leaf(section, name, seconds, count, quantity=lambda k: 0):
            steps = 4 if section == LOOP else 1
            check(section, name, lambda k: ([seconds(k)] * 4 if section == LOOP else seconds(k), steps * seconds(k),
                                            count(k), quantity(k)))
        unchecked = {(section, name): row for (section, rank, name), row in table.items() if rank == processor}
        swap = "DoubleVect/IntVect::virtual_swap"
        check(STARTUP, "Total time", lambda k: (2 * k, 0, 1, 0))
        check(STARTUP, "Computation start-up", lambda k: (2 * k, k, 1, 0))
        leaf(STARTUP, SOLVER, lambda k: k, lambda k: 2, lambda k: 21)
        leaf(STARTUP, swap, lambda k: 0, lambda k: 3)
        leaf(STARTUP, "MPI_barrier", lambda k: 0, lambda k: 2 * k)
        check(LOOP, "Total time", lambda k: (18, 0, 1, 0))
        check(LOOP, "Time loop", lambda k: ([3, 4, 5, 6], 18 - 4 * (1.43 + 0.15 * k + 0.01 * k * k), 4, 0))
        check(LOOP, SOLVER, lambda k: ([0.2 + 0.1 * (step + k) for step in range(4)], 0.8, 4, 81))
        check(LOOP, "Petsc solver", lambda k: ([0, 0.1, 0.2, 0.3], 0.6, 4, 0))
        check(LOOP, "mine", lambda k: ([0.2] * 4, 0.4, 4, 0))
        check(LOOP, swap, lambda k: ([0.01 + 0.01 * k * k] * 4, 0.04, 4, 0))
        check(LOOP, "GPU_library", lambda k: ([0.5] * 4, 0.8, 4, 0))
        leaf(LOOP, "MPI_sumdouble", lambda k: 0.1 * k, lambda k: 60 * k + 1)
        leaf(LOOP, "MPI_send", lambda k: 0.01 * k * k, lambda k: 8, lambda k: 4e6 * k)
        leaf(LOOP, "write", lambda k: 0.05 * k, lambda k: 4, lambda k: 4 * MIB * k)
        leaf(LOOP, "Back-up operations", lambda k: 0, lambda k: 2, lambda k: 6 * MIB * k)
        for name, seconds, count, quantity in (
                ("Convection operator", 0.2, 4, 0), ("inner", 0.1, 4, 0), ("MPI_File_write_all", 0.1, 4, 16 * MIB),
                ("GPU_kernel", 0.3, 20, 0), ("GPU_copyToDevice", 0.05, 4, 2**31), ("GPU_allocations", 0.02, 4, 0)):
            leaf(LOOP, name, lambda k: seconds, lambda k: count, lambda k: quantity)
        check(POST, "Total time", lambda k: (0.75, 0.5, 1, 0))
        leaf(POST, "MPI_maxint", lambda k: 0.25, lambda k: k)
        self.assertEqual({figure for row in unchecked.values() for figure in row[3:]}, {0})

    def test_the_48_counters_have_trusts_families_levels_and_flags(self):
        def body(s):
            for name, kind in ("Ghosts", 4), ("Post", 2):
                s.register(name, "Own class")
                s.kind(name, kind)
                s.timed(name, 1)
        self.record(body, 0, BOTH[:2])
        rows = [(name, *row[:3]) for (section, _, name), row in self.table().items() if section == STARTUP]
        self.assertEqual([row[1] for row in rows[:48]], [
            *["None"] * 19, *["MPI_sendrecv"] * 7, *["MPI_allreduce"] * 11, "GPU_library", "GPU_kernel", "GPU_copy",
            "GPU_copy", "GPU_alloc", "IO", "IO", *["None"] * 4])
        self.assertEqual([row[2] for row in rows[:48]], [-1, 0, 0, 0, *[1] * 14, *[2] * 29, 0])
        self.assertEqual([number for number, row in enumerate(rows[:48], 1) if row[3]], [*range(20, 38), 45, 46, 47])
        self.assertEqual(rows[48:], [("Ghosts", "Own class", 1, 1), ("Post", "MPI_sendrecv", 1, 1)])

    @needs_mpi
    def test_trusts_own_mistakes_are_not_repeated(self):
        self.record(simulation, 2, BOTH)
        percent, alone, count, least, quantity = (self.table()[LOOP, -1, SOLVER][at] for at in (3, 8, 12, 14, 17))
        lines = {line[0]: line[1:] for line in self.lines()[LOOP]}
        self.assertEqual(alone, 0.8, "a parent's time alone has all its stretches")
        self.assertEqual(self.table()[LOOP, -1, "Time loop"][16], 1.118034, "the SD between steps")
        self.assertEqual(least, 0.3, "the minimum per step is neither 0 nor DBL_MAX")
        self.assertEqual(self.table()[STARTUP, -1, SOLVER][14], 0, "nor is it DBL_MAX where there are no steps")
        self.assertAlmostEqual(percent, 100 * 2 / 18, places=5, msg="%_total_time is not 0")
        self.assertEqual(lines["Maximum number of MPI allreduce per time step"], (30.25,), "nor rank 0's, nor cut")
        self.assertEqual(lines["Total network traffic:"], (3,), "all ranks' bytes, not rank 0's times two")
        self.assertEqual((count, quantity, self.table()[LOOP, -1, "MPI_sumdouble"][12]), (4, 81, 91))

    def test_calls_per_step_keep_their_fraction_and_small_times_have_no_exponent(self):
        def body(s):
            for step in range(4):
                with s.step():
                    call(s, "Source terms", 4e-8, calls=step == 0 and 3 or 0)
        self.record(body, 0, BOTH[:2])
        self.assertRegex(self.text("case.TU"), r"\nSource terms +\| 0.00000004 +\| 100.0 +\| 0.75 ")
        self.assertRegex(self.text("case.TU"), r"\nAverage time per time step: +0.00000004 ")

    @needs_mpi
    def test_declared_sends_are_the_traffic_and_nested_messages_count_once(self):
        def body(s):
            s.kind("Outer", 2)
            with s.step(), s.event("Outer"):
                s.wait(1)
                call(s, "MPI_send", 1, 123)
                s.send(4e9)
            s.allreduce_takes(0)
        self.record(body, 2, BOTH[:2])
        lines = {line[0]: line[1] for line in self.lines()[LOOP]}
        self.assertEqual([lines[label] for label in (
            "Percent of total time spend in communication:", "Network maximum bandwidth on all processors:",
            "Total network traffic:", "Average message size:", "Max waiting time:")], [100, 2, 8000, 4e6, 0])

    def loop_lines(self, body, ranks=0):
        self.record(body, ranks, BOTH[:2])
        return {line[0]: line[1] for line in self.lines()[LOOP]}

    def test_an_outer_event_without_a_quantity_takes_that_of_its_kind_inside(self):
        def body(s):
            for name, kind in ("Newton", 1), ("Output", 5), ("Counted output", 5):
                s.kind(name, kind)
            with s.step():
                with s.event("Newton"):
                    call(s, SOLVER, 1, 10)
                with s.event("Output"):
                    call(s, "write", 1, MIB)
                with s.event("Counted output"):
                    s.quantity(3 * MIB)
                    call(s, "write", 1, 3 * MIB)
                call(s, "Back-up operations", 0)
        lines = self.loop_lines(body)
        self.assertEqual(lines["Average number of iteration of the linear solver per call:"], 10)
        self.assertEqual(lines["Output write sequential:"], 2)
        self.assertNotIn("Total amount of data per back-up:", lines)

    @needs_mpi
    def test_with_different_step_counts_the_time_per_step_is_still_a_steps_time(self):
        def body(s):
            for _ in range(3 - 2 * s.rank):
                with s.step():
                    s.timed(SOLVER, 2)
        lines = self.loop_lines(body, 2)
        self.assertEqual([lines["Number of time steps:"], lines["Average time per time step:"], lines[SOLVER]],
                         [3, 2, 2])

    @needs_mpi
    def test_a_message_is_traffic_once_though_its_receive_has_a_quantity(self):
        def body(s):
            s.receive(8)
            with s.step():
                call(s, "MPI_recv" if s.rank else "MPI_send", 1, 1000)
        lines = self.loop_lines(body, 2)
        self.assertEqual([lines["Total network traffic:"], lines["Average message size:"]], [0.001, 1])

    def test_shares_of_the_loop_stay_within_the_whole(self):
        def body(s):
            with s.step():
                with s.event("GPU_kernel"):
                    s.wait(1)
                    s.timed("MPI_send", 1)
                with s.stage("Post-resolution"):
                    s.timed("Source terms", 1)
        self.assertNotIn("Source terms", self.loop_lines(body))
        self.assertIn("GPU: 50% Copy H<->D: 0% Alloc/free: 0% Comm: 50% CPU & I/O: 0%", self.text("case.TU"))

        def paused(s):
            with s.step():
                s.wait(1)
                s.pause()
                s.worker(1).timed("MPI_send", 5)
        self.assertEqual(self.loop_lines(paused)["Percent of total time spend in communication:"], 100)

    def test_time_alone_adds_up_though_events_have_the_sections_names(self):
        def body(s):
            with s.event("Total time"), s.event("Time loop"), s.step():
                s.wait(5)
                s.timed("mine", 1)
        self.record(body, 0, BOTH[:2])
        rows = {name: row for (section, _, name), row in self.table().items() if section == LOOP and row[8]}
        self.assertEqual({name: (row[1], row[8]) for name, row in rows.items()}, {"Time loop": (0, 5), "mine": (1, 1)})

    def test_awk_finds_what_trusts_scripts_look_for(self):
        self.record(simulation, RANK_COUNTS[-1], BOTH)
        k = (max(RANK_COUNTS[-1], 1) + 1) / 2
        for label, field, value in (("Average time per time step", "NF", 4.5), ("Number of time steps:", "NF", 4),
                                    ("Total time for the whole computation", "NF", 25.75 + 2 * k),
                                    ("Average number of iteration of the linear solver per call", "NF", 20.2),
                                    ("Linear solver resolutions Ax=B", "6", 0.35 + 0.1 * k)):
            self.execute(["awk", f"/{label}/ {{ found = ${field} }} END {{ print found }}", "case.TU"])
            self.assertAlmostEqual(float(self.stdout), value, msg=label)

    def test_pandas_reads_24_columns_whatever_the_names(self):
        python = python_with_pandas() or self.skipTest("needs pandas")
        names = ["tab\there", "a # b", '"quoted' + "x" * 50, "=1+1", "pipe|d\n"]
        self.record(lambda s: (simulation(s), [s.timed(name, 1) for name in names]), 0, BOTH[:4])
        self.execute([python, "-c", "import pandas; table = pandas.read_csv('case_csv.TU', sep=r'\\s*\\t\\s*', "
                      "engine='python', comment='#'); print(table.to_json(orient='split'))"])
        table = json.loads(self.stdout)
        self.assertEqual((len(table["columns"]), table["columns"][16], len(table["data"])), (24, "time_per_step", 151))
        self.assertEqual({type(cell) for row in table["data"] for cell in row[4:]}, {int, float})
        self.assertEqual([row[3] for row in table["data"][-5:]],
                         [r"tab\there", r"a \x23 b", r"\x22quoted" + "x" * 50, "'=1+1", r"pipe|d\n"])

    def test_file_names(self):
        self.record(lambda s: None, 0, ["-log_view=tu,tu_csv,tu:kept.TU,tu:runs/,a.TU,b_csv.TU,:c:tu_csv,tu:stdout"])
        self.assertEqual(self.files(), ["a.TU", "b_csv.TU", "c_csv.TU", "driver.TU", "driver_csv.TU", "kept.TU",
                                        "runs/driver.TU"])
        self.assertEqual(["Overall_simulation_step" in self.text(name) for name in self.files()],
                         [name.endswith("_csv.TU") for name in self.files()])
        self.assertIn("# Global performance file #", self.stdout)
