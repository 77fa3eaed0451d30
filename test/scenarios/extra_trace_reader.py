"""The chrome export in a real reader: the trace engine of Chrome's DevTools, from npm."""

import collections
import json

from harness import BUILD, SOURCE, needs_mpi
from test_timeline_files import FIXTURE
from timelines import RECEIVE, SEND, TRACED, TimelineCase, write_ranks

PLACE = BUILD / "trace_engine"
ENGINE = PLACE / "node_modules" / "@paulirish" / "trace_engine"


class Reader(TimelineCase):
    def read(self, folder):
        if not ENGINE.exists():
            self.execute(["npm", "install", "--ignore-scripts", "--prefix", PLACE, "@paulirish/trace_engine@0.0.71"])
        self.plogperf("timeline", folder, "-o", "trace.json")
        self.execute(["node", SOURCE / "test" / "support" / "read_trace.mjs", ENGINE, "trace.json"])
        self.assertEqual(self.stderr, "")
        found, times = json.loads(self.stdout), collections.Counter()
        for process, name, microseconds in found["self"]:
            times[process - 1, name] += microseconds / 1e6
        return times, found["flows"]

    def test_self_times_are_those_of_the_script(self):
        times, _ = self.read(FIXTURE)
        long = 'A "long" name, past what CLOG2 holds'
        for rank in 0, 1:
            # Main Stage has the pause, the detached call's rest and the time of the worker.
            self.assertEqual({name: time for (own, name), time in times.items() if own == rank and time},
                             {"Solve": 4 - 2 * rank, long: 4 + 2 * rank, "Overlapping": 1, "On a worker": 1,
                              "Main Stage": 4 + 2 + 1})

    def test_an_arrow_goes_from_a_send_to_its_receive(self):
        def body(written):
            written.wait(1 + written.rank)
            written.call(*(("MPI_Recv", RECEIVE) if written.rank else ("MPI_Send", SEND)), peer=1 - written.rank,
                         seconds=1)
        write_ranks(self.folder / "trace", 2, body)
        self.assertEqual(self.read("trace")[1], [[[1, "send"], [2, "receive"]]])

    @needs_mpi
    def test_the_heat_solvers_self_times_are_its_profiles(self):
        self.execute([BUILD / "tutorials" / "heat", "-n", "64", "-steps", "10", *TRACED])
        times, profile = self.read("trace")[0], self.profile()
        events = [event for stage in profile["stages"] for event in stage["events"]]
        for name in {event["name"] for event in events}:
            own = sum(event["self"]["sum"] for event in events if event["name"] == name)
            self.assertAlmostEqual(times[0, name], own, delta=1e-7 + 1e-4 * own, msg=name)
