"""Each rule of docs/meaning.md against hand arithmetic, on 1, 2, 3 and 5 ranks.

Rank r scales every time and amount of work by SCALES[r], so a figure worked out by hand for scale 1 gives each
rank's, and with them the whole statistic. Calls are the same on all ranks.
"""

import functools

from harness import LEFT_OPEN, MAIN, MPIEXEC, SUCCESS, Case, Script, only

SCALES = [2, 1, 4, 4, 1]
COUNTS = ("count", "messages", "receives", "reductions", "created", "destroyed")
FLAT = ("count", "time", "flops", "quantity", "messages", "bytes", "receives", "received_bytes", "reductions")


class ScaledScript(Script):
    def __getattr__(self, command):
        add = super().__getattr__(command)
        if command not in ("advance", "flops", "quantity", "send", "receive", "create", "destroy", "end_with"):
            return add
        return lambda *words: add(*words[:-1], words[-1] * SCALES[self.rank])

    def worker(self, number):
        return ScaledScript(self.rank, self.calls, number)


def on_each_rank_count(test):
    @functools.wraps(test)
    def run(self):
        for self.ranks in (1, 2, 3, 5) if MPIEXEC else (0,):
            with self.subTest(ranks=self.ranks):
                self.scales = SCALES[:max(self.ranks, 1)]
                test(self)
    return run


class Meaning(Case):
    def measure(self, body, time, paused=0, warnings=(), finalize_error=SUCCESS):
        self.result = self.record(lambda script: body(ScaledScript(script.rank, script.calls)), self.ranks,
                                  finalize_error=finalize_error)
        self.check(self.result["run"], (), time=time, paused=paused)
        self.assertEqual(self.result["run"]["ranks"], len(self.scales))
        self.assertEqual(self.result.warned(), [(kind, name, len(self.scales), 0) for kind, name in warnings])

    def check(self, row, zero_unless_given, /, **figures):
        for key, value in {**dict.fromkeys(zero_unless_given, 0), **figures}.items():
            self.assert_stat(row[key], [value if key in COUNTS else value * scale for scale in self.scales], key)

    def event(self, name, stage=MAIN, /, **figures):
        self.check(self.result.event(name, stage), FLAT + ("self",), **figures)

    def stage(self, name, **figures):
        self.check(self.result.stage(name), FLAT + ("untimed",), **figures)

    def tree(self, nodes):
        """Checks the whole tree: path -> (count, time, self)."""
        self.assertEqual(self.result.paths(), sorted(tuple(path.split()) for path in nodes))
        for path, (count, time, own) in nodes.items():
            self.check(self.result.node(*path.split()), (), count=count, time=time, self=own)

    @on_each_rank_count
    def test_nested_time_and_work_are_inclusive_but_quantity_is_not(self):
        def body(s):
            s.wait(1)
            s.flops(5)
            with s.event("A"):
                s.wait(2)
                s.flops(10)
                s.quantity(3)
                for _ in range(2):
                    with s.event("B"):
                        s.wait(4)
                        s.flops(100)
                        s.quantity(7)
                        s.send(64)
                        s.receive(32)
                        s.reduction()
        self.measure(body, time=11)
        traffic = dict(messages=2, bytes=128, receives=2, received_bytes=64, reductions=2)
        self.stage(MAIN, count=1, time=11, untimed=1, flops=215, **traffic)
        self.event("A", count=1, time=10, self=2, flops=210, quantity=3, **traffic)
        self.event("B", count=2, time=8, self=8, flops=200, quantity=14, **traffic)
        self.tree({"": (1, 11, 1), "A": (1, 10, 2), "A B": (2, 8, 8)})

    @on_each_rank_count
    def test_recursion_counts_at_the_outermost_call_in_each_stage(self):
        def body(s):
            with s.event("A"):
                s.wait(1)
                with s.event("B"), s.event("A"):
                    s.wait(2)
                    s.flops(10)
                    with s.stage("S"):
                        s.timed("A", 4)
        self.measure(body, time=7)
        self.event("A", count=1, time=7, self=3, flops=10)
        self.event("B", count=1, time=6, flops=10)
        self.event("A", "S", count=1, time=4, self=4)
        self.tree({"": (1, 7, 0), "A": (1, 7, 1), "A B": (1, 6, 0), "A B A": (1, 6, 2), "A B A S": (1, 4, 0),
                   "A B A S A": (1, 4, 4)})

    @on_each_rank_count
    def test_overlap_gives_the_remainder_to_the_flat_table_only(self):
        def body(s):
            s.begin("A")
            s.wait(1)
            s.begin("B")
            s.wait(2)
            s.flops(10)
            s.end("A")
            s.wait(4)
            with s.event("C"):
                s.wait(8)
                s.flops(100)
            s.end("B")
        self.measure(body, time=15)
        self.event("A", count=1, time=3, self=1, flops=10)
        self.event("B", count=1, time=14, self=2, flops=110)
        self.event("C", count=1, time=8, self=8, flops=100)
        self.stage(MAIN, count=1, time=15, untimed=4, flops=110)
        self.tree({"": (1, 15, 4), "A": (1, 3, 1), "A B": (1, 2, 2), "C": (1, 8, 8)})

    @on_each_rank_count
    def test_a_detached_call_stops_there_if_its_event_begins_again(self):
        def body(s):
            with s.event("A"):
                s.begin("B")
                s.wait(1)
            s.wait(2)
            s.timed("B", 4)
        self.measure(body, time=7, warnings=[("left_open", "B")])
        self.event("B", count=2, time=5, self=5)

    @on_each_rank_count
    def test_an_event_includes_a_stage_pushed_inside_it(self):
        def body(s):
            with s.event("A"):
                s.wait(1)
                with s.stage("S"):
                    s.wait(2)
                    s.flops(10)
                    s.timed("B", 4)
        self.measure(body, time=7)
        self.stage(MAIN, count=1, time=1)
        self.stage("S", count=1, time=6, untimed=2, flops=10)
        self.event("A", count=1, time=7, self=1, flops=10)
        self.event("B", "S", count=1, time=4, self=4)

    @on_each_rank_count
    def test_an_event_that_ends_after_a_push_leaves_the_stage_running(self):
        def body(s):
            s.begin("A")
            s.wait(1)
            with s.stage("S"):
                s.wait(2)
                s.end("A")
                s.wait(4)
                s.timed("B", 8)
        self.measure(body, time=15)
        self.event("A", count=1, time=3, self=1)
        self.stage("S", count=1, time=14, untimed=6)
        self.event("B", "S", count=1, time=8, self=8)
        self.tree({"": (1, 15, 0), "A": (1, 3, 1), "A S": (1, 2, 2), "S": (0, 12, 4), "S B": (1, 8, 8)})

    @on_each_rank_count
    def test_an_event_that_ends_after_a_pop_stays_in_the_stage_where_it_began(self):
        def body(s):
            with s.stage("S"):
                s.begin("A")
                s.wait(1)
            s.wait(2)
            s.flops(10)
            s.end("A")
        self.measure(body, time=3)
        self.event("A", "S", count=1, time=3, self=1, flops=10)
        self.stage("S", count=1, time=1)
        self.stage(MAIN, count=1, time=2, untimed=2, flops=10)
        self.assertEqual(self.result.event_names(), [])

    @on_each_rank_count
    def test_pauses_nest_and_record_nothing(self):
        def body(s):
            with s.event("A"):
                s.wait(1)
                s.pause()
                s.pause()
                s.timed("A", 2)
                s.resume()
                s.flops(10)
                s.begin("B")
                s.wait(4)
                s.resume()
                s.wait(8)
                s.end("B")
        self.measure(body, time=15, paused=6)
        self.stage(MAIN, count=1, time=9)
        self.event("A", count=1, time=9, self=9)
        self.tree({"": (1, 9, 0), "A": (1, 9, 9)})

    @on_each_rank_count
    def test_an_inactive_stage_is_paused_time_but_a_stage_above_it_records(self):
        def body(s):
            s.stage_active("Off", 0)
            with s.event("A"), s.stage("Off"):
                s.timed("B", 1)
                with s.stage("On"):
                    s.timed("B", 2)
                s.wait(4)
        self.measure(body, time=7, paused=5)
        self.assertEqual(self.result.stage_names(), [MAIN, "On"])
        self.event("B", "On", count=1, time=2, self=2)
        self.tree({"": (1, 2, 0), "A": (1, 2, 0), "A On": (1, 2, 0), "A On B": (1, 2, 2)})

    @on_each_rank_count
    def test_a_reset_restarts_what_is_open(self):
        def body(s):
            s.timed("Gone", 1)
            s.pause()
            s.wait(1)
            s.resume()
            with s.stage("S"), s.event("A"):
                s.timed("B", 2)
                s.flops(10)
                s.worker(1).timed("W", 4)
                s.worker(1).begin("Open")
                s.wait(1)
                s.reset()
                s.wait(8)
                s.flops(100)
                s.worker(1).end("Open")
        self.measure(body, time=8)
        self.stage(MAIN, count=1)
        self.stage("S", count=1, time=8, flops=100)
        self.event("A", "S", count=1, time=8, self=8, flops=100)
        self.tree({"": (1, 8, 0), "S": (1, 8, 0), "S A": (1, 8, 8), "S Open": (1, 8, 8)})

    @on_each_rank_count
    def test_deactivation_holds_from_the_next_begin(self):
        def body(s):
            with s.event("A"):
                s.wait(1)
                s.deactivate("A")
                with s.event("B"):
                    s.begin("A")
                    s.wait(2)
                    s.flops(10)
                    s.activate("A")
                    s.end("A")
                    s.wait(4)
                s.deactivate("A")
                s.wait(8)
        self.measure(body, time=15)
        self.event("A", count=1, time=15, self=9, flops=10)
        self.event("B", count=1, time=6, self=6, flops=10)
        self.tree({"": (1, 15, 0), "A": (1, 15, 9), "A B": (1, 6, 6)})

    @on_each_rank_count
    def test_threads_sum_their_work_and_the_slowest_gives_the_time(self):
        def body(s):
            first, second = s.worker(1), s.worker(2)
            with s.stage("S"), s.event("Parallel"):
                first.begin("W")
                second.begin("W")
                s.wait(1)
                first.flops(10)
                first.end("W")
                first.flops(1000)
                s.wait(2)
                second.flops(100)
                second.end("W")
        self.measure(body, time=3)
        self.event("W", "S", count=2, time=3, self=3, flops=110)
        self.event("Parallel", "S", count=1, time=3, self=3, flops=1000)
        self.stage("S", count=1, time=3, flops=1110)
        self.tree({"": (1, 3, 0), "S": (1, 3, 0), "S Parallel": (1, 3, 3), "S W": (2, 3, 3)})

    @on_each_rank_count
    def test_a_new_thread_carries_on_a_finished_threads_tree(self):
        def body(s):
            for number, seconds in ((1, 1), (2, 2)):
                s.worker(number).timed("W", seconds)
                s.worker(number).end_thread()
        self.measure(body, time=3)
        self.event("W", count=2, time=3, self=3)
        self.stage(MAIN, count=1, time=3, untimed=3)

    @on_each_rank_count
    def test_end_with_replaces_the_one_call(self):
        def body(s):
            for name, calls, quantity in (("A", 5, 10), ("A", 0, 20), ("None", 0, 0)):
                s.begin(name)
                s.wait(1)
                s.end_with(name, calls, quantity)
        self.measure(body, time=3)
        self.event("A", count=5, time=2, self=2, quantity=30)
        self.event("None", time=1, self=1)

    @on_each_rank_count
    def test_objects_are_counted_by_stage_and_class(self):
        def body(s):
            s.create("Vector", 100)
            s.worker(1).create("Vector", 50)
            with s.stage("S"), s.event("A"):
                s.destroy("Vector", 100)
        self.measure(body, time=0)
        keys = ("created", "created_bytes", "destroyed", "destroyed_bytes")
        self.check(only(self.result.stage(MAIN)["objects"]), keys, created=2, created_bytes=150)
        self.check(only(self.result.stage("S")["objects"]), keys, destroyed=1, destroyed_bytes=100)
        self.event("A", "S", count=1)

    @on_each_rank_count
    def test_what_is_open_at_the_end_is_counted_up_to_then(self):
        def body(s):
            s.push("S")
            s.wait(1)
            s.begin("A")
            s.wait(2)
        self.measure(body, time=3, warnings=[("left_open", "A"), ("left_open", "S")], finalize_error=LEFT_OPEN)
        self.stage("S", count=1, time=3, untimed=1)
        self.event("A", "S", count=1, time=2, self=2)

    @on_each_rank_count
    def test_viewing_changes_nothing(self):
        def body(s):
            with s.event("A"):
                s.wait(1)
                s.view("json:first.json")
                s.view("json:second.json")
                s.wait(2)
        self.measure(body, time=3)
        self.event("A", count=1, time=3, self=3)
        self.assertEqual(self.text("first.json"), self.text("second.json"))
        self.check(self.profile("first.json").event("A"), (), count=1, time=1)

    @on_each_rank_count
    def test_ranks_are_matched_by_name_and_a_missing_one_is_zero(self):
        last = len(self.scales) - 1

        def body(s):
            names = ["A", "B", "C"]
            for name in names[s.rank % 3:] + names[:s.rank % 3]:
                with s.stage("In " + name):
                    s.timed(name, 1 + names.index(name))
            if s.rank == last:
                with s.stage("Last stage"):
                    s.timed("Last", 7)
        self.result = self.record(lambda script: body(ScaledScript(script.rank, script.calls)), self.ranks)
        for seconds, name in enumerate("ABC", 1):
            self.event(name, "In " + name, count=1, time=seconds, self=seconds)
            self.assertEqual(self.result.event(name, "In " + name)["ranks"], last + 1)
        for row in self.result.stage("Last stage"), self.result.event("Last", "Last stage"), self.result.node(
                "Last stage", "Last"):
            self.assertEqual(row["ranks"], 1)
            self.assert_stat(row["time"], [0] * last + [7 * SCALES[last]])
            self.assert_stat(row["count"], [0] * last + [1])

    @on_each_rank_count
    def test_a_clock_that_steps_back_gives_no_negative_time(self):
        def body(s):
            s.wait(5)
            s.timed("A", -2)
            s.timed("B", 3)
        self.measure(body, time=6)
        self.event("A", count=1)
        self.event("B", count=1, time=1, self=1)
