"""No run replaces, mixes or leaves behind what it should not."""

import csv
import io
import os
import shlex
import signal
import subprocess
import time
import unittest

from harness import (BAD_OPTION, EMULATOR, PLOGPERF, SANITIZED, TO_JSON, Case, Script, emulated, needs_yajl,
                     needs_mpi, only)
from timelines import COLLECTIVE, HAS_OTF2, TRACED, WRAPPED_DRIVER, TimelineCase, totals, write_ranks

ALIVE = "belongs to another run that is still alive"
RUN = (PLOGPERF, "run", "--")


class Collisions(TimelineCase):
    def child(self, *commands):
        """Gives a shell command that runs a serial program with PLog, in a folder of its own."""
        script = Script()
        script.scripted_clock(0), script.initialize(), script.timed("Child", 1), script.finalize()
        (self.folder / "child").mkdir()
        for rank in 0, 1:
            (self.folder / "child" / f".script.{rank}").write_text("".join(f"{call}\n" for call in script.calls))
        return "; ".join([*commands, "cd child", shlex.join(emulated(Case.driver))])

    def inherited(self, view="out.json"):
        return {"PLOG_VIEW": f"json:{self.folder}/{view}", "PLOG_TIMELINE": f"{self.folder}/trace",
                "PLOG_SNAPSHOT": f"{self.folder}/kept"}

    def saved_events(self, path):
        profile = self.profile(path)
        if "snapshot" not in profile:
            return profile.event_names()
        return [profile["columns"]["names"][name] for name in profile["columns"]["events"]["rows"]["name"]]

    def events_in(self, folder):
        return {name for _, name in totals(self.entries(folder))[1]} - {"MPI_Bcast"}

    def test_a_child_that_inherits_the_options_writes_beside_its_parent(self):
        command = self.child()
        self.record(lambda s: (s.timed("Parent", 1), s.shell(command)), 0, (), environment=self.inherited())
        self.assertEqual([ALIVE in line for line in self.printed_warnings()], [True] * 3)
        name = only((self.folder / "trace").glob("run-*")).name
        self.assertEqual(self.files(), [f"kept/{part}" for part in ("rank-0.json", f"{name}/rank-0.json")] + [
            "out.json", f"out.json.{name}", "trace/rank-0.timeline", f"trace/{name}/rank-0.timeline"])
        self.assertEqual([self.saved_events(path) for path in ("out.json", "kept/rank-0.json", f"out.json.{name}")],
                         [["Parent"], ["Parent"], ["Child"]])
        self.assertEqual((self.events_in("trace"), self.events_in(f"trace/{name}")), ({"Parent"}, {"Child"}))

    def test_a_report_in_a_folder_that_is_made_during_the_run_is_still_claimed(self):
        command = self.child("mkdir results")
        self.record(lambda s: (s.timed("Parent", 1), s.shell(command)), 0, (),
                    environment={"PLOG_VIEW": f"json:{self.folder}/results/out.json"})
        self.assertEqual([self.saved_events(path) for path in self.files()], [["Parent"], ["Child"]])

    @needs_mpi
    def test_the_child_of_any_rank_leaves_the_jobs_files_alone(self):
        command = self.child()
        for self.driver in Case.driver, (*RUN, *Case.driver):
            self.record(lambda s: (s.timed("Parent", 1), s.rank == 1 and s.shell(command)), 2, (),
                        environment=self.inherited())
            self.assertEqual(({entry.rank for entry in self.entries()}, self.events_in("trace")), ({0, 1}, {"Parent"}))
            self.assertEqual(self.saved_events("kept/rank-1.json"), ["Parent"])

    @needs_mpi
    def test_ranks_that_have_not_met_move_aside_together(self):
        def write(s):
            s.scripted_clock(0), s.initialize(), s.timed("Parent", 1), s.mpi_init(), s.MPI_Allreduce("sum", "int")
            s.rank == 0 and s.shell(command), s.finalize(), s.mpi_finalize()

        # The child has one rank more than its parent, and no MPI.
        run = self.child().split("; ")[-1]
        (self.folder / "child" / ".script.2").write_text(self.text("child/.script.0"))
        command = "cd child; " + "".join(
            f"SLURM_JOB_ID=7 OMPI_COMM_WORLD_RANK={rank} OMPI_COMM_WORLD_SIZE=3 {run}; " for rank in range(3))
        self.drive(write, 2, environment={"PLOG_TIMELINE": f"{self.folder}/trace", "SLURM_JOB_ID": "7"})
        inner = f"trace/{only((self.folder / 'trace').glob('run-*')).name}"
        self.assertEqual(self.files(), [f"{folder}/rank-{rank}.timeline" for folder, ranks in (("trace", 2), (inner, 3))
                                        for rank in range(ranks)])
        self.assertEqual((self.events_in("trace"), self.events_in(inner)), ({"Parent"}, {"Child"}))

    def test_a_run_that_was_killed_holds_nothing(self):
        self.record(lambda s: getattr(s, "raise")(signal.SIGKILL.value), 0, (*TO_JSON, *TRACED), status=None)
        self.record(lambda s: None, 0, (*TO_JSON, *TRACED))
        self.assertEqual((self.files(), self.stderr), (["out.json", "trace/rank-0.timeline"], ""))

    def ensemble(self, *arguments):
        """The second member begins only once the first has ended."""
        def write(s):
            s.mpi_init(), s.split(s.rank // 2), s.set_comm("part"), s.scripted_clock(0)
            for member in 0, 1:
                if s.rank // 2 == member:
                    s.initialize(), s.timed(f"Member {member}", 1), s.finalize()
                s.MPI_Allreduce("sum", "int")
            s.free_part(), s.mpi_finalize()
        self.drive(write, 4, arguments)

    @needs_mpi
    def test_members_of_an_ensemble_are_told_of_a_collision_and_lose_nothing(self):
        self.ensemble(*TO_JSON, "-log_snapshot=kept")
        self.assertEqual([ALIVE in line and "%c" in line for line in self.printed_warnings()], [True] * 2)
        self.assertEqual([self.saved_events(path) for path in self.files()],
                         [[f"Member {member}"] for member in (0, 0, 1, 1, 0, 1)])

    @needs_mpi
    @needs_yajl
    def test_percent_c_is_the_world_rank_of_the_first_member(self):
        self.ensemble("-log_view", "json:out-%c.json", "-log_timeline=trace-%c")
        self.assertEqual((self.files(), self.stderr), (["out-0.json", "out-2.json", *(
            f"trace-{rank // 2 * 2}/rank-{rank}.timeline" for rank in range(4))], ""))
        self.plogperf("view", "out-2.json", "csv:again-%c.csv")
        self.assertIn("Member 1", self.text("again-2.csv"))

    @needs_mpi
    def test_the_wrappers_run_gives_its_names_to_the_programs_own(self):
        def write(s):
            s.mpi_init(), s.split(s.rank)
            if s.rank == 1:
                s.set_comm("part"), s.initialize(), s.finalize()
            s.free_part(), s.mpi_finalize()

        self.driver = (*RUN, *Case.driver)
        self.drive(write, 2, environment=self.inherited())
        self.assertEqual((self.stderr, self.profile()["run"]["first_world_rank"]), ("", 1))


class Appending(Case):
    def append(self, counters, spec="csv:all.csv:append"):
        self.record(lambda s: s.timed("A", 1), 0, ["-log_view", spec, f"-log_counters={counters}"])

    def headings(self):
        """Checks each row against the heading above it, and gives each heading's last label."""
        labels = []
        for row in csv.reader(io.StringIO(self.text("all.csv").lstrip("\ufeff"))):
            labels += [row] * (row[0] == "stage")
            self.assertEqual(len(row), len(labels[-1]))
        return [row[-1] for row in labels]

    def test_rows_with_other_columns_get_their_own_heading(self):
        for counters, warns in (("cpu_time", 0), ("cpu_time", 0), ("page_faults", 1), ("page_faults", 0),
                                ("cpu_time,page_faults", 1), ("cpu_time", 1)):
            self.append(counters)
            self.assertEqual(self.stderr.count("get a new one"), warns)
        self.assertEqual([label.split("_max")[0].split("_sd")[0] for label in self.headings()],
                         ["cpu_time", "page_faults", "page_faults", "cpu_time"])

    def test_a_file_that_a_spreadsheet_has_saved_keeps_its_heading(self):
        self.append("cpu_time")
        (self.folder / "all.csv").write_text("\ufeff" + self.text("all.csv").replace("\r", "").rstrip())
        self.append("cpu_time")
        self.assertEqual((len(self.headings()), len(self.text("all.csv").splitlines()), self.stderr), (1, 5, ""))

    def test_rows_after_another_format_get_a_heading(self):
        for name in "summary", "ascii_csv", "csv", "ascii_csv", "ascii_csv":
            self.append("", f"{name}:all.csv:append")
        self.assertEqual([self.text("all.csv").count(start) for start in ("\nstage,event,", "\nStage Name,")], [1, 2])


class Unfinished(TimelineCase):
    def test_a_killed_run_with_only_events_keeps_all_but_its_last_period(self):
        def write(s):
            s.initialize(), s.begin("Solve"), s.end("Solve")
            export = shlex.join(emulated([PLOGPERF, "timeline", "trace"]))
            s.shell(f"until {export} 2>&1 | grep -q 'end .Solve'; do sleep 0.01; done")
            getattr(s, "raise")(signal.SIGKILL.value)
        self.drive(write, 0, (*TRACED, "-log_period=0.01"), status=None)
        self.assertEqual([entry.what for entry in self.entries() if entry.words == ["Solve"]], ["begin", "end"])

    @needs_mpi
    def test_a_rank_that_aborts_writes_its_own_report_and_says_so(self):
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: (s.timed("A", 2), s.MPI_Abort(3) if s.rank else s.MPI_Recv()), 2, status=None)
        profile = self.profile("out.json.1")
        self.assertEqual((profile.event("A")["time"]["sum"], profile["run"]["finished"], profile.warned()),
                         (2, False, [("late_finalize", "MPI_Abort", 1, 1)]))
        self.assertIn('(late_finalize, rank 1): "MPI_Abort"', only(self.printed_warnings()))

    @needs_yajl
    def test_the_gate_refuses_a_run_that_is_not_whole(self):
        self.record(lambda s: s.timed("A", 2), 0, ["-log_view=whole.json", "-log_snapshot=kept"])
        self.assertNotIn("finished", self.profile("whole.json")["run"])
        self.record(lambda s: (s.timed("A", 1), s.fail()), 0, ["-log_view=died.json"], status=5)
        changes = {"unmarked.json": ("died.json", '"finished": false,', ""),
                   "short.json": ("whole.json", '"not_measured"', '"incomplete": true, "not_measured"'),
                   "midway.json": ("kept/rank-0.json", '"finished": true', '"finished": false')}
        for name, (source, old, new) in changes.items():
            self.assertIn(old, self.text(source))
            (self.folder / name).write_text(self.text(source).replace(old, new))
        self.plogperf("view", "midway.json", "json:saved.json")
        for name in "died.json", "saved.json", *changes:
            for pair in ("whole.json", name), (name, "whole.json"):
                self.plogperf("diff", *pair, "--fail-above", "1000", status=2)
                self.assertRegex(self.stderr, f"in {name} the (run has not finished|profile is incomplete)")
            self.assertIn("Not whole", self.plogperf("diff", "whole.json", name))

    @unittest.skipIf(EMULATOR, "it finds the draft among the command's own descriptors")
    def test_an_interrupted_export_leaves_no_draft(self):
        def body(written):
            written.records = bytearray(written.records)
            for _ in range(100000):
                written.call("MPI_Barrier", COLLECTIVE, seconds=1), written.wait(1)

        def is_writing(process):
            try:
                return any(os.readlink(link).startswith(f"{self.folder}/out/") and not os.path.isdir(link)
                           for link in (f"/proc/{process.pid}/fd/{number}"
                                        for number in os.listdir(f"/proc/{process.pid}/fd")))
            except OSError:
                return False

        write_ranks(self.folder / "big", 1, body)
        (self.folder / "out").mkdir()
        for words, number in ((["-o", "out/a.json"], signal.SIGINT), (["--to", "simgrid", "-o", "out"], signal.SIGTERM),
                              *[(["-o", "out/a.otf2"], signal.SIGHUP)] * bool(HAS_OTF2)):
            process = subprocess.Popen([PLOGPERF, "timeline", "big", *words], cwd=self.folder,
                                       preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            while process.poll() is None and not is_writing(process):
                time.sleep(0.0002)
            process.send_signal(number)
            # It may just have finished.
            self.assertIn(process.wait(), (-number, 0))
            self.assertEqual(list((self.folder / "out").glob(".*")), [])


class TrueCauses(TimelineCase):
    def test_a_folder_that_cannot_be_made_is_named_with_its_cause(self):
        # Even root cannot make a folder in /sys.
        cause = "(Permission denied|Operation not permitted|Read-only file system)"
        self.record(lambda s: None, 0, ["-log_timeline=/sys/plog/trace", "-log_snapshot=/sys/plog/kept"],
                    initialize_error=BAD_OPTION)
        self.assertEqual(len(self.printed_warnings()), 3)
        for line in self.printed_warnings():
            self.assertRegex(line, cause)
        self.record(lambda s: None, 0, TRACED)
        for words in ["-o", "/sys/plog/a.json"], ["--to", "simgrid", "-o", "/sys/plog/a"]:
            self.plogperf("timeline", "trace", *words, status=2)
            self.assertRegex(self.stderr, cause)

    @needs_yajl
    @unittest.skipIf(SANITIZED or EMULATOR, "they need more address space than the limit")
    def test_view_says_when_memory_runs_out(self):
        self.record(lambda s: None)
        padding = '{"more": [' + "0," * 20000000 + "0],"
        (self.folder / "big.json").write_text(self.text("out.json").replace("{", padding, 1))
        for megabytes in 20, 60, 100:
            self.execute(["sh", "-c", f'ulimit -v {megabytes * 1024}; exec "$@"', "sh", PLOGPERF, "view", "big.json"],
                         status=2)
            self.assertEqual(self.stderr, "plogperf view: big.json: there is not enough memory to read it\n")
