"""PETSc's formats and folded stacks against hand arithmetic, and read by their own readers."""

import csv
import io
import os
import runpy
import shutil
import xml.etree.ElementTree

from harness import BAD_OPTION, MAIN, RANK_COUNTS, Case, needs_mpi

ALL = ("-log_view", ":info.txt", "-log_view", "ascii:out.csv:ascii_csv,:out.py:ascii_info_detail:write",
       "-log_view", ":stacks.txt:ascii_flamegraph")
FLAMEGRAPH = shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


def solver(s):
    """With k the rank plus one: 1 s in Main Stage, and 1 + 3k s in Solve."""
    k = s.rank + 1
    s.wait(1)
    s.reduction()
    with s.stage("Solve"):
        for _ in range(k):
            s.create("Vector", 8)
            with s.event("MatMult"):
                s.wait(2)
                s.flops(3e6)
                s.send(100)
                s.receive(60)
        s.destroy("Vector", 8)
        with s.event("VecNorm"):
            s.wait(k)
            s.flops(1e6 * k)
            s.reduction()
            s.reduction()
            s.reduction()
        s.wait(1)


class Petsc(Case):
    def for_each_rank_count(self):
        for ranks in RANK_COUNTS:
            self.record(solver, ranks, ALL)
            yield range(1, max(ranks, 1) + 1)

    def test_the_labels_that_parsers_look_for_come_around_the_totals(self):
        self.record(lambda s: s.timed("A", 1), arguments=["-log_view", "ascii"])
        self.assertRegex(self.stdout, r"(?s)PETSc Performance Summary:[^\n]*written by PLog.*\nTime \(sec\):.*"
                                      r"\nFlop counting convention:.*\nSummary of Stages:")

    def test_every_number_of_ascii_info(self):
        for ks in self.for_each_rank_count():
            size, most, total = len(ks), max(ks), sum(ks)
            run, stage = 2 * size + 3 * total, size + 3 * total
            rates = [4e6 * k / (2 + 3 * k) for k in ks]
            expected = [
                "Time (sec):           %5.3e   %7.3f   %5.3e" % (2 + 3 * most, (2 + 3 * most) / 5, run / size),
                "Objects:              %5.3e   %7.3f   %5.3e" % (most, most, total / size),
                "Flops:                %5.3e   %7.3f   %5.3e  %5.3e" % (
                    4e6 * most, most, 4e6 * total / size, 4e6 * total),
                "Flops/sec:            %5.3e   %7.3f   %5.3e  %5.3e" % (
                    rates[-1], rates[-1] / rates[0], sum(rates) / size, sum(rates)),
                "MPI Msg Count:        %5.3e   %7.3f   %5.3e  %5.3e" % (most, most, total / size, total),
                "MPI Msg Len (bytes):  %5.3e   %7.3f   8.000e+01  %5.3e" % (80 * most, most, 80 * total),
                "MPI Reductions:       4.000e+00     1.000",
                " 0:      Main Stage: 1.0000e+00 %5.1f%%  0.0000e+00   0.0%%  0.000e+00   0.0%%  0.000e+00        0.0%%"
                "  1.000e+00  25.0%%" % (100 * size / run),
                " 1:           Solve: %6.4e %5.1f%%  %6.4e 100.0%%  %5.3e 100.0%%  8.000e+01      100.0%%  3.000e+00"
                "  75.0%%" % (stage / size, 100 * stage / run, 4e6 * total, total),
                "--- Event Stage 0: Main Stage", "--- Event Stage 1: Solve",
                "MatMult          %7d %3.1f %5.4e %3.1f %3.2e %3.1f %2.1e 8.0e+01 0.0e+00 %2.0f 75 100 100  0 %3.0f 75"
                " 100 100  0 %5.0f" % (most, most, 2 * most, most, 3e6 * most, most, total, 200 * total / run,
                                       200 * total / stage, 3 * total / (2 * most)),
                "VecNorm                1 1.0 %5.4e %3.1f %3.2e %3.1f 0.0e+00 0.0e+00 3.0e+00 %2.0f 25  0  0 75 %3.0f"
                " 25  0  0 100 %5.0f" % (most, most, 1e6 * most, most, 100 * total / run, 100 * total / stage,
                                         total / most),
                "--- Event Stage 0: Main Stage", "--- Event Stage 1: Solve",
                "              Vector     1              1"]
            lines = self.text("info.txt").split("Max/Min")[1].replace("process 0", "").splitlines()
            self.assertEqual([line for line in lines if any(map(str.isdigit, line))], expected)

    @needs_mpi
    def test_a_ratio_is_zero_where_some_rank_has_nothing(self):
        self.record(lambda s: s.rank and s.timed("Rare", 2), 2, ALL)
        self.assertIn("\nRare                   1 0.0 2.0000e+00 0.0 0.00e+00 0.0 ", self.text("info.txt"))

    def raw(self, k):
        """(stage, event) -> count, time, messages, length, reductions, flops."""
        return {(MAIN, "summary"): [1, 1, 0, 0, 1, 0], (MAIN, "MatMult"): [0] * 6, (MAIN, "VecNorm"): [0] * 6,
                ("Solve", "summary"): [1, 1 + 3 * k, 2 * k, 160 * k, 3, 4e6 * k],
                ("Solve", "MatMult"): [k, 2 * k, 2 * k, 160 * k, 0, 3e6 * k],
                ("Solve", "VecNorm"): [1, k, 0, 0, 3, 1e6 * k]}

    def test_every_number_of_ascii_csv(self):
        for ks in self.for_each_rank_count():
            heading, *rows = csv.reader(io.StringIO(self.text("out.csv")))
            self.assertEqual((heading[:3], heading[8], heading[-1], len(heading)),
                             (["Stage Name", "Event Name", "Rank"], "FLOP", str(len(ks)), 26))
            self.assertEqual([[*row[:2], *map(float, row[2:])] for row in rows],
                             [[*key, k - 1, *figures] for k in ks for key, figures in self.raw(k).items()])
            self.assertIn("\nSolve,MatMult,0,1,2.,2.,160.,0.,3000000.\n", self.text("out.csv"))

    def test_python_runs_ascii_info_detail_and_finds_every_number(self):
        for ks in self.for_each_rank_count():
            data = runpy.run_path(self.folder / "out.py")
            self.assertEqual(data["size"], len(ks))
            for k in ks:
                self.assertEqual([data["Local" + name][k - 1] for name in (
                    "Times", "Messages", "MessageLens", "Reductions", "Flop", "Objects", "Memory")],
                    [2 + 3 * k, 2 * k, 160 * k, 4, 4e6 * k, k, 0])
                for (stage, event), (count, *figures) in self.raw(k).items():
                    expected = dict(zip(("time", "numMessages", "messageLength", "numReductions", "flop"), figures))
                    self.assertEqual(data["Stages"][stage][event][k - 1],
                                     expected if event == "summary" else dict(expected, count=count, syncTime=0))

    @needs_mpi
    def test_sync_time(self):
        self.record(lambda s: (s.sync("A", "world", 10**9 * s.rank), s.timed("A", 4)), 2, (*ALL, "-log_sync"))
        ranks = runpy.run_path(self.folder / "out.py")["Stages"][MAIN]["A"]
        self.assertEqual([(each["time"], each["syncTime"]) for each in ranks.values()], [(4, 0), (4, 1)])

    def test_awkward_names(self):
        names = ['"]; raise SystemExit #\n', "é\\", "a,b", "=1", "summary"]
        self.record(lambda s: [s.timed(name, 1) for name in names], 0, ALL)
        self.assertEqual(list(runpy.run_path(self.folder / "out.py")["Stages"][MAIN]),
                         ["summary", *names[:-1], "summary (event)"])
        self.assertEqual([row[1] for row in csv.reader(io.StringIO(self.text("out.csv")))][2:],
                         ['"]; raise SystemExit #\\n', "é\\", "a,b", "'=1", "summary (event)"])
        self.assertIn('\n"]; raise SystemExit #\\n       1 1.0', self.text("info.txt"))

    def test_folded_stacks_hold_mean_self_times(self):
        for ks in self.for_each_rank_count():
            k = sum(ks) / len(ks)
            self.assertEqual(self.text("stacks.txt").splitlines(), [
                "Main Stage 1000000", "Main Stage;Solve 1000000", f"Main Stage;Solve;MatMult {2e6 * k:.0f}",
                f"Main Stage;Solve;VecNorm {1e6 * k:.0f}"])

    def test_flamegraph_pl_draws_them(self):
        if not os.path.exists(FLAMEGRAPH):
            self.skipTest("needs flamegraph.pl")
        self.record(lambda s: (solver(s), s.timed("Level 3", 2), s.timed("a;b <c>\n", 3)), 0, ALL)
        self.execute(["perl", FLAMEGRAPH, "stacks.txt"])
        titles = xml.etree.ElementTree.fromstring(self.stdout).iter("{http://www.w3.org/2000/svg}title")
        self.assertEqual(self.stderr, "")
        self.assertEqual(sorted(title.text for title in titles), [
            "Level_3 (2,000,000 samples, 20.00%)", "Main Stage (10,000,000 samples, 100.00%)",
            "MatMult (2,000,000 samples, 20.00%)", "Solve (4,000,000 samples, 40.00%)",
            "VecNorm (1,000,000 samples, 10.00%)", "a:b (c)\\n (3,000,000 samples, 30.00%)",
            "all (10,000,000 samples, 100%)"])

    def test_petscs_spec_defaults_to_ascii_info(self):
        for spec in "ascii", ":", "::", "ascii:stdout:default", "::ASCII_INFO":
            self.record(solver, 0, ["-log_view", spec])
            self.assertIn("--- Event Stage 1: Solve", self.stdout)

    def test_ascii_xml_is_refused_with_a_pointer(self):
        self.record(solver, 0, ["-log_view", ":out.xml:ascii_xml"], initialize_error=BAD_OPTION)
        self.assertRegex(self.stderr, "ascii_xml.*tree.*html")
        self.assertEqual(self.files(), [])
