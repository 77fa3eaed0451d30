"""A plain model of one rank, written from docs/meaning.md and sharing no method with the library.

The library subtracts and adds clock readings and derives its tables from a tree. The model instead hands each slice of
time, and each piece of work, to every row that is open at that moment.
"""

from collections import Counter, defaultdict

from harness import BAD_ARGUMENT, EMPTY_POP, END_WITHOUT_BEGIN, LEFT_OPEN, MAIN, SUCCESS, WRONG_THREAD

KINDS = {BAD_ARGUMENT: "bad_argument", EMPTY_POP: "empty_pop", END_WITHOUT_BEGIN: "end_without_begin",
         LEFT_OPEN: "left_open", WRONG_THREAD: "wrong_thread"}
TIMES = ("time", "self")


class Call:
    """A begin or a push. `path` holds ("stage" or "event", name) pairs; it is None for a suppressed begin."""

    def __init__(self, kind, name, above=None):
        self.kind, self.name, self.path = kind, name, None
        self.detached, self.counted, self.remainder, self.age = False, False, Counter(), 0
        if above is not None:
            self.hang_under(above)

    def hang_under(self, above):
        self.above = list(above)
        self.path = tuple((call.kind, call.name) for call in [*above, self])
        self.stage = [name for kind, name in self.path if kind == "stage"][-1]
        self.outermost = not any((call.kind, call.name, call.stage) == (self.kind, self.name, self.stage)
                                 for call in above)


class Thread:
    def __init__(self):
        self.stack, self.pauses = [], 0
        self.open = defaultdict(list)
        self.rows = defaultdict(Counter)

    def detached(self):
        return [call for calls in self.open.values() for call in calls if call.detached]


class Model:
    def __init__(self):
        self.threads = defaultdict(Thread)
        self.main = self.threads[0]
        self.main.stack.append(Call("stage", MAIN, []))
        self.off_events, self.off_stages, self.recorded_stage_paths = set(), set(), set()
        self.warnings, self.run = Counter(), Counter()
        self.count_stage()

    def warn(self, error, name):
        self.warnings[KINDS[error], name] += 1
        return error

    def stages(self):
        return [call for call in self.main.stack if call.kind == "stage"]

    def stage_is_off(self):
        return self.stages()[-1].name in self.off_stages

    def records(self, thread):
        return not thread.pauses and not (thread is self.main and self.stage_is_off())

    def add_count(self, thread, call, count):
        thread.rows["tree", call.path]["count"] += count
        if call.kind == "stage":
            thread.rows["stage", call.name]["count"] += count
        else:
            thread.rows["event", call.stage, call.name]["count"] += count * call.outermost

    def count_stage(self):
        """A push counts once its stage records."""
        top = self.stages()[-1]
        if self.records(self.main) and not top.counted:
            top.counted = True
            self.recorded_stage_paths.add(top.path)
            self.add_count(self.main, top, 1)

    def advance(self, _, nanoseconds):
        self.run["time"] += nanoseconds
        self.run["paused"] += 0 if self.records(self.main) else nanoseconds
        for thread in filter(self.records, self.threads.values()):
            for call in thread.detached():
                call.remainder["time"] += nanoseconds
                call.age += nanoseconds
            for call in thread.stack:
                call.age += nanoseconds
                thread.rows["tree", call.path]["time"] += nanoseconds
                if call.kind == "event" and call.outermost:
                    thread.rows["event", call.stage, call.name]["time"] += nanoseconds
            if thread.stack:
                top = thread.stack[-1]
                thread.rows["tree", top.path]["self"] += nanoseconds
                self.own_row(thread, top)["self"] += nanoseconds
                if thread is self.main:
                    thread.rows["stage", top.stage]["time"] += nanoseconds

    @staticmethod
    def own_row(thread, call):
        return thread.rows["stage", call.name] if call.kind == "stage" else thread.rows["event", call.stage, call.name]

    def declare(self, thread, call_name, amount, **work):
        if amount < 0:
            return self.warn(BAD_ARGUMENT, call_name)
        if not self.records(thread) or (not thread.stack and self.stage_is_off()) or not any(work.values()):
            return SUCCESS
        top = (thread.stack or self.main.stack)[-1]
        if "quantity" in work:
            self.own_row(thread, top).update(work)
            return SUCCESS
        thread.rows["stage", top.stage].update(work)
        for call in [*top.above, top]:
            if call.kind == "event" and call.outermost:
                thread.rows["event", call.stage, call.name].update(work)
        for call in thread.detached() + ([] if thread.stack else self.main.detached()):
            call.remainder.update(work)
        return SUCCESS

    def flops(self, thread, amount):
        return self.declare(thread, "PLogFlops", amount, flops=amount)

    def quantity(self, thread, amount):
        return self.declare(thread, "PLogQuantity", amount, quantity=amount)

    def send(self, thread, amount):
        return self.declare(thread, "PLogAddSend", amount, messages=1, bytes=amount)

    def reduction(self, thread):
        return self.declare(thread, "PLogAddReduction", 0, reductions=1)

    def begin(self, thread, name):
        if name.startswith("#"):
            return self.warn(BAD_ARGUMENT, "PLogEventBegin")
        if name in self.off_events or not self.records(thread) or (not thread.stack and self.stage_is_off()):
            thread.open[name].append(Call("event", name))
            return SUCCESS
        for call in [call for call in thread.open[name] if call.detached]:
            thread.open[name].remove(call)
            self.warn(LEFT_OPEN, name)
        host = thread.stack[-1] if thread.stack else self.stages()[-1]
        call = Call("event", name, [*host.above, host])
        thread.open[name].append(call)
        thread.stack.append(call)
        self.add_count(thread, call, 1)
        return SUCCESS

    def take_off_stack(self, thread, call):
        place = thread.stack.index(call)
        above, thread.stack = thread.stack[place + 1:], thread.stack[:place]
        for other in above:
            other.detached = other.kind == "event"
            if other.kind == "stage":
                moved = Call("stage", other.name, thread.stack)
                moved.counted, moved.age = other.counted, other.age
                thread.stack.append(moved)
                if moved.counted:
                    self.recorded_stage_paths.add(moved.path)

    def end_with(self, thread, name, calls, quantity):
        if not thread.open[name]:
            return self.warn(END_WITHOUT_BEGIN, name)
        call = thread.open[name].pop()
        if call.path is None:
            return SUCCESS
        self.add_count(thread, call, calls - 1)
        self.own_row(thread, call)["quantity"] += quantity
        if not call.detached:
            self.take_off_stack(thread, call)
        elif call.outermost:
            self.own_row(thread, call).update(call.remainder)
        return SUCCESS

    def end(self, thread, name):
        return self.end_with(thread, name, 1, 0)

    region_begin, region_end = begin, end

    def push(self, thread, name):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStagePush")
        if name.startswith("#"):
            return self.warn(BAD_ARGUMENT, "PLogStagePush")
        thread.stack.append(Call("stage", name, thread.stack))
        return SUCCESS

    def pop(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStagePop")
        if len(self.stages()) == 1:
            return self.warn(EMPTY_POP, "PLogStagePop")
        self.take_off_stack(thread, self.stages()[-1])
        return SUCCESS

    def stage_active(self, thread, name, active):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStageSetActive")
        (self.off_stages.discard if active else self.off_stages.add)(name)

    def activate(self, _, name):
        self.off_events.discard(name)

    def deactivate(self, _, name):
        self.off_events.add(name)

    def pause(self, thread):
        thread.pauses += 1

    def resume(self, thread):
        if not thread.pauses:
            return self.warn(END_WITHOUT_BEGIN, "PLogResume")
        thread.pauses -= 1

    def reset(self, _):
        self.run.clear()
        for thread in self.threads.values():
            thread.rows.clear()
            for call in thread.stack + thread.detached():
                call.remainder.clear()
                call.age = 0
                if call.kind == "event" or call.counted:
                    self.add_count(thread, call, 1)

    def warn_of_open_calls(self, thread):
        calls = [call for call in thread.stack + thread.detached() if call.above]
        for call in calls:
            self.warn(LEFT_OPEN, call.name)
        return bool(calls)

    def end_thread(self, thread):
        self.warn_of_open_calls(thread)
        thread.stack, thread.pauses = [], 0
        thread.open.clear()

    def finalize(self, _):
        return LEFT_OPEN if any([self.warn_of_open_calls(thread) for thread in self.threads.values()]) else SUCCESS

    def apply(self, thread_number, command, *words):
        """Gives the result that the call should have."""
        error = getattr(self, command)(self.threads[thread_number], *words)
        self.count_stage()
        return error or SUCCESS

    def open_time(self, thread_number, stage, name):
        calls = [call for call in self.threads[thread_number].open[name] if call.path and call.stage == stage]
        return calls[-1].age if calls else 0

    def shown_path(self, path):
        """A stage that never recorded is no part of a path."""
        return tuple(name for end, (kind, name) in enumerate(path, 1)
                     if kind == "event" or end == 1 or path[:end] in self.recorded_stage_paths)

    def rows(self):
        """The rank's rows, with times in nanoseconds: threads are summed, but the slowest gives the time."""
        joined = defaultdict(Counter)
        for thread in self.threads.values():
            own = defaultdict(Counter)
            for key, row in thread.rows.items():
                if key[0] != "tree":
                    own[key].update(row)
                elif key[1][-1][0] == "event" or len(key[1]) == 1 or key[1] in self.recorded_stage_paths:
                    own["tree", self.shown_path(key[1])].update(row)
            for key, row in own.items():
                for figure, value in row.items():
                    known = joined[key][figure]
                    joined[key][figure] = max(known, value) if figure in TIMES else known + value
        return joined
