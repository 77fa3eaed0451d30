"""The exports of the run in test/fixtures/timeline-v1, which timelines.sample_run() describes."""

import collections
import json
import re

import clog2
from test_timeline_files import FIXTURE
from timelines import HAS_OTF2, SECOND, TRACED, TimelineCase, needs_otf2

LONG = 'A "long" name, past what CLOG2 holds'


class Exports(TimelineCase):
    def test_chrome_has_calls_and_pairs_arrows(self):
        self.plogperf("timeline", FIXTURE, "-o", "trace.json")
        events = json.loads(self.text("trace.json"))["traceEvents"]
        by_phase = collections.defaultdict(list)
        for event in events:
            by_phase[event["ph"]].append(event)
        self.assertEqual([event["args"]["name"][:6] for event in by_phase["M"] if event["name"] == "process_name"],
                         ["Rank 0", "Rank 1"])
        times = collections.Counter()
        for event in by_phase["X"]:
            times[event["pid"] - 1, event["cat"], event["name"]] += event["dur"] / 1e6
        self.assertEqual([times[1, "event", LONG], times[0, "stage", "Time loop"], times[0, "event", "On a worker"]],
                         [6, 8, 1])
        arrows = {phase: {event["id"]: (event["pid"] - 1, event["ts"] / 1e6) for event in by_phase[phase]}
                  for phase in "sf"}
        self.assertEqual(sorted((*arrows["s"][number], *arrows["f"][number]) for number in arrows["s"]),
                         [(0, 4, 1, 4), (0, 8, 1, 8), (1, 4, 0, 4), (1, 8, 0, 8)])
        own = [event for event in events if event["pid"] == 1]
        self.assertEqual([event["args"] for event in own if event["name"] in ("send", "Checkpoint", "bcast")],
                         [dict(to=1, tag=7, bytes=100, comm=1), dict(to=1, tag=7, bytes=101, comm=1),
                          dict(text="état 1"),
                          dict(comm=1, sent=0, received=24, root=1)])
        self.assertEqual([(event["name"], event["ts"] / 1e6) for event in own if event["ph"] in "be"],
                         [("Step", 0), ("Step", 4), ("Step", 4), ("Step", 8), ("Paused", 8), ("Paused", 12),
                          ("Overlapping", 13), ("Overlapping", 15)])

    def test_clog2_has_states_solo_events_arrows_and_communicators(self):
        self.plogperf("timeline", FIXTURE, "-o", "trace.clog2")
        log = clog2.read((self.folder / "trace.clog2").read_bytes())
        self.assertEqual([state[2:] for state in log.states if state[:2] == (1, 0) and state[3] < 4 and state[4] > 0],
                         [(LONG[:31], 1, 4), ("(2) Solve", 1, 4), ("Solve", 0, 4), ("Step", 0, 4), ("Time loop", 0, 8),
                          ("Main Stage", 0, 16)])
        self.assertIn((0, 1, "On a worker", 15, 16), log.states)
        self.assertEqual(log.solos, [(0, "Checkpoint", 8, "état 1"), (1, "Checkpoint", 8, "état 1")])
        self.assertEqual(sorted(log.arrows), [(*pair, 7, 100 + step, 4 + 4 * step, 4 + 4 * step)
                                              for pair in ((0, 1), (1, 0)) for step in (0, 1)])
        self.assertEqual([each[:4] for each in log.memberships],
                         [(0, 0, 0, 0), (0, 0, 1, 1), (100, 1, 1, 0), (100, 1, 0, 1)])
        self.assertEqual(log.table, [(log.memberships[0][4], 0, 1), (log.memberships[2][4], 1, 1)])
        self.assertEqual(int(log.preamble["user_stateID_count"]), len({state[2] for state in log.states}))

    def test_long_timelines_cross_blocks_and_chunks(self):
        self.record(lambda s: (s.repeat("A", 120000), [s.timed(f"E{number}", 1) for number in range(2500)]), 0, TRACED)
        self.plogperf("timeline", "trace", "-o", "trace.clog2")
        states = collections.Counter(state[2]
                                     for state in clog2.read((self.folder / "trace.clog2").read_bytes()).states)
        self.assertEqual((states["A"], states["E2499"], states["Timeline spill"] > 1), (120000, 1, True))
        if HAS_OTF2:
            self.plogperf("timeline", "trace", "-o", "trace.otf2")
            self.execute(["otf2-print", "-Werror", "trace.otf2"])
            self.assertEqual((self.stdout.count('Region: "A"'), self.stdout.count("BUFFER_FLUSH")),
                             (240000, states["Timeline spill"]))

    @needs_otf2
    def test_otf2_is_accepted_and_says_the_same(self):
        for _ in "first", "over the first":
            self.plogperf("timeline", FIXTURE, "--to", "otf2", "-o", "archive")
            self.execute(["otf2-print", "-Werror", "-A", "archive/traces.otf2"])
        self.assertEqual(self.stderr, "")
        events = [(kind, int(time) / SECOND, re.sub(r" <\d+>| \([^)]*\)", "", rest))
                  for kind, time,
                  rest in re.findall(r"^([A-Z_]+) +0 +(\d+) *(.*)$", self.stdout.split("=== Events")[1], re.M)]
        self.assertEqual([event for event in events if 4 <= event[1] < 5 and event[0].startswith("MPI")], [
            ("MPI_SEND", 4, 'Receiver: 1, Communicator: "Communicator 1", Tag: 7, Length: 100'),
            ("MPI_RECV", 4, 'Sender: 1, Communicator: "Communicator 1", Tag: 7, Length: 100'),
            ("MPI_COLLECTIVE_BEGIN", 4, ""),
            ("MPI_COLLECTIVE_END", 4,
             'Operation: ALLREDUCE, Communicator: "MPI_COMM_WORLD", Root: NONE, Sent: 24, Received: 24')])
        self.assertEqual([event[:2] for event in events if LONG in event[2]],
                         [("ENTER", 1), ("LEAVE", 3), ("ENTER", 5), ("LEAVE", 7)])
        self.assertIn(("PARAMETER_STRING", 8, 'Parameter: "text", Value: "état 1"'), events)
        self.assertRegex(self.stdout, r'COMM_GROUP.*GLOBAL_MEMBERS.* 2 Members: 1 \("Thread 0" <1>\), 0 ')

    @needs_otf2
    def test_otf2_is_accepted_with_a_rank_missing_and_one_cut_off(self):
        (self.folder / "trace").mkdir()
        (self.folder / "trace" / "rank-1.timeline").write_bytes((FIXTURE / "rank-1.timeline").read_bytes()[:-120])
        self.plogperf("timeline", "trace", "-o", "sub/part.otf2")
        self.execute(["otf2-print", "-Werror", "sub/part.otf2"])
        self.assertEqual(('"MPI_Sendrecv"' in self.stdout, "MPI_SEND" in self.stdout), (True, False))
        self.assertEqual([name for name in self.files() if name.startswith("sub/part/")],
                         [f"sub/part/{thread << 32}.{kind}" for thread in (0, 1) for kind in ("def", "evt")])
        self.execute(["otf2-print", "-G", "sub/part.otf2"])
        self.assertEqual(re.findall(r'^LOCATION_GROUP.* "(Rank \d+)"', self.stdout, re.M), ["Rank 1"])

    def test_chrome_has_a_call_before_the_instants_at_its_start(self):
        self.plogperf("timeline", FIXTURE, "-o", "trace.json")
        calls, instants = set(), 0
        for event in json.loads(self.text("trace.json"))["traceEvents"]:
            if event["cat"] == "mpi":
                calls.add((event["tid"], event["ts"]))
            elif event["name"] == "send":
                self.assertIn((event["tid"], event["ts"]), calls)
                instants += 1
        self.assertEqual(instants, 4)
