"""Every wrapped call in a timeline: its messages are the profile's, they pair up, and they can be run again."""

import collections
import shutil

import clog2
from harness import PLOGPERF, PLOGPERF_RUN, PROGRAMS, launcher, needs_mpi
from timelines import HAS_OTF2, TRACED, WRAPPED_DRIVER, TimelineCase

# What each family of test/mpi has that SimGrid's replay, and then the real one, cannot express.
FAMILIES = {
    "sends": ("", ""), "edges": ("", ""), "files": ("", ""),
    # It sends through PMPI. And calls on threads may or may not overlap.
    "completions": ("deadlock", "would hang"), "threads": (None, None),
    "collectives": ("MPI_Iallreduce (a nonblocking collective", ""), "in_place": ("MPI_Iallreduce", ""),
    "intercommunicators": ("intercommunicator",) * 2, "neighbours": ("MPI_Neighbor_alltoall (a neighbourhood",) * 2,
    "one_sided": ("MPI_Put (one-sided",) * 2}


@needs_mpi
class Wrapped(TimelineCase):
    def trace(self, family, ranks=3, program="calls"):
        self.execute([*launcher(ranks), *PLOGPERF_RUN[:2], "--timeline", "trace", *PLOGPERF_RUN[2:], PROGRAMS / program,
                      family])
        return self.profile(), self.entries()

    def check_messages(self, profile, entries, all_are_seen=True):
        sent, heard = (collections.Counter(
            (*((entry.rank, entry.fields["to"]) if what == "send" else (entry.fields["from"], entry.rank)),
             *(entry.fields[key] for key in ("tag", "bytes", "comm"))) for entry in entries if entry.what == what)
            for what in ("send", "receive"))
        self.assertEqual(sent, heard if all_are_seen else {})
        for found, figures in (sent, ("messages", "bytes")), (heard, ("receives", "received_bytes")):
            self.assertEqual([sum(found.values()), sum(key[3] * count for key, count in found.items())],
                             [profile["stages"][0][figure]["sum"] for figure in figures])

    def check_requests(self, entries):
        started, ended = (collections.Counter((entry.rank, entry.fields["request"]) for entry in entries
                                              if entry.what in kinds and "request" in entry.fields)
                          for kinds in (("send", "post", "collective"), ("receive", "complete", "cancel", "free")))
        self.assertEqual(started, ended)

    def check_collectives(self, profile, entries):
        sent, calls = collections.Counter(), {}
        for entry in entries:
            if entry.what == "begin":
                calls[entry.rank, entry.thread] = entry.words[0]
            elif entry.what == "collective":
                sent[calls[entry.rank, entry.thread]] += entry.fields["sent"]
        self.assertEqual(dict(sent), {name: profile.event(name)["quantity"]["sum"] for name in sent})

    def test_each_family_is_recorded_exported_and_run_again(self):
        for family, (simulated, real) in FAMILIES.items():
            with self.subTest(family):
                profile, entries = self.trace(family)
                answers = [self.text(f"answer.{rank}") for rank in range(3)]
                self.execute([*launcher(3), PROGRAMS / "calls", family])
                self.assertEqual([self.text(f"answer.{rank}") for rank in range(3)], answers)
                if family != "one_sided":
                    self.check_messages(profile, entries, family != "completions")
                if family in ("sends", "completions", "edges", "threads"):
                    self.check_requests(entries)
                self.check_collectives(profile, entries)
                self.plogperf("timeline", "trace", "-o", "trace.clog2")
                clog2.read((self.folder / "trace.clog2").read_bytes())
                if HAS_OTF2:
                    self.plogperf("timeline", "trace", "-o", "trace.otf2")
                    self.execute(["otf2-print", "-Werror", "--silent", "trace.otf2"])
                self.run_again(simulated, real)

    def run_again(self, simulated, real):
        if real is None:
            return
        if shutil.which("smpirun"):
            self.plogperf("predict", "trace", status=2 if simulated else 0)
            self.assertIn(simulated, self.stderr)
        delayed = ["--as-delay", "MPI_Start*"] if "Iallreduce" in simulated else []
        self.execute([*launcher(3), PLOGPERF, "replay", "trace", *delayed], status=2 if real else 0)
        self.assertIn(real, self.stderr)

    def test_large_counts_failed_calls_and_new_requests_are_recorded(self):
        self.check_messages(*self.trace("sends", 2, "calls_large"))
        self.check_collectives(*self.trace("collectives", 2, "calls_large"))
        for family in "errors", "new_requests", "callbacks":
            profile, entries = self.trace(family, 2)
            for name in profile.event_names():
                self.assertEqual(sum(entry.what == "begin" and entry.words == [name] for entry in entries),
                                 profile.event(name)["count"]["sum"])

    def test_a_replay_makes_the_programs_collectives_with_their_bytes(self):
        original, _ = self.trace("collectives")
        self.execute([*launcher(3), *PLOGPERF_RUN, PLOGPERF, "replay", "trace", "--as-delay", "MPI_Start*"])
        replayed = self.profile()
        names = [name for name in replayed.event_names() if name != "MPI_Wait" and "lltoallv" not in name]
        self.assertGreaterEqual(len(names), 30)
        for figure in "count", "quantity":
            self.assertEqual({name: replayed.event(name)[figure] for name in names},
                             {name: original.event(name)[figure] for name in names})

    def test_a_replay_sends_the_programs_messages(self):
        original, _ = self.trace("sends")
        self.execute([*launcher(3), *PLOGPERF_RUN, PLOGPERF, "replay", "trace"])
        for figure in "messages", "bytes", "receives", "received_bytes":
            self.assertEqual(self.profile()["stages"][0][figure], original["stages"][0][figure])

    def test_simgrid_runs_every_blocking_collective(self):
        self.trace("collectives")
        self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "trace.sg", "--as-delay", "MPI_I*,MPI_Start*")
        words = {line.split()[1] for line in self.text("trace.sg/rank-1.txt").splitlines()}
        self.assertLessEqual(set("barrier bcast scatter scatterv gather gatherv allgather allgatherv alltoall "
                                 "alltoallv reduce allreduce reducescatter scan exscan".split()), words)
        if shutil.which("smpirun"):
            self.assertIn("Predicted", self.plogperf("predict", "trace", "--as-delay", "MPI_I*,MPI_Start*"))

    def test_communicators_with_the_same_ranks_stay_apart_and_peers_are_of_the_world(self):
        def body(s):
            for _ in range(2):
                s.split(s.rank % 2, -s.rank), s.MPI_Sendrecv(8, "part"), s.MPI_Bcast(4, "part"), s.free_part()
        self.driver = WRAPPED_DRIVER
        self.record(body, 4, TRACED)
        entries = self.entries()
        self.assertEqual([line for line in self.stdout.splitlines() if line.startswith("# comm")],
                         ["# comm 0: 0 .. 3", "# comm 1: 2 0", "# comm 2: 2 0", "# comm 3: 3 1", "# comm 4: 3 1"])
        self.assertEqual([entry.fields for entry in entries if entry.rank == 3 and entry.fields],
                         [fields for comm in (3, 4) for fields in (
                             dict(to=1, tag=7, bytes=8, comm=comm), {"from": 1, "tag": 7, "bytes": 8, "comm": comm},
                             dict(root=3, sent=4, received=0, comm=comm))])
        self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "refused", status=2)
        self.assertIn("MPI_Bcast (a collective on some of the ranks; 8 calls)", self.stderr)
        self.execute([*launcher(4), PLOGPERF, "replay", "trace"])

    def test_probes_that_succeed_are_recorded(self):
        _, entries = self.trace("completions", 2)
        self.assertEqual([entry.fields["bytes"] for entry in entries if (entry.rank, entry.what) == (0, "probe")],
                         [4, 4, 8, 12])

    def test_a_rank_that_aborts_keeps_its_timeline(self):
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: (s.begin("Fails"), s.wait(2), s.MPI_Abort(3) if s.rank else s.MPI_Recv()), 2, TRACED,
                    status=None)
        self.assertIn('2.000000000 1 0 end "Fails" cut', self.lines())

    def test_a_pause_records_no_messages(self):
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: (s.MPI_Pcontrol(0), s.MPI_Sendrecv(8, "world"), s.MPI_Pcontrol(1),
                               s.MPI_Sendrecv(9, "world")),
                    2, TRACED)
        self.assertEqual([entry.fields["bytes"] for entry in self.entries() if entry.fields], [9] * 4)
        self.execute([*launcher(2), PLOGPERF, "replay", "trace"])
        self.assertIn("the run was paused", self.stderr)

    def test_a_run_on_some_of_the_worlds_ranks_is_run_again(self):
        def write(s):
            s.mpi_init(), s.split(int(s.rank > 0)), s.set_comm("part"), s.scripted_clock(0)
            if s.rank:
                s.initialize(), s.wait(0.001), s.MPI_Sendrecv(8, "part"), s.MPI_Bcast(4, "part"), s.finalize()
            s.free_part(), s.mpi_finalize()
        self.driver = WRAPPED_DRIVER
        self.drive(write, 3, TRACED)
        self.assertEqual(({entry.rank for entry in self.entries()}, self.stderr), ({1, 2}, ""))
        self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "two")
        self.assertIn("1 bcast 4 0 6\n", self.text("two/rank-1.txt"))
        self.execute([*launcher(3), PLOGPERF, "replay", "trace"])
