"""A plain model of one rank, written from docs/meaning.md and sharing no method with the library.

The library subtracts and adds clock readings and derives its tables from a tree. The model instead hands each slice of
time, and each piece of work, to every row that is open at that moment.
"""

from collections import Counter, defaultdict

from harness import BAD_ARGUMENT, EMPTY_POP, END_WITHOUT_BEGIN, LEFT_OPEN, MAIN, SUCCESS, WRONG_THREAD

KINDS = {BAD_ARGUMENT: "bad_argument", EMPTY_POP: "empty_pop", END_WITHOUT_BEGIN: "end_without_begin",
         LEFT_OPEN: "left_open", WRONG_THREAD: "wrong_thread"}
TIMES = ("time", "self")
WARM_UP = "Warm-up"
SECTIONS = ("Start-up", "Time loop", "Post-resolution", WARM_UP)
UNDECIDED = "between steps, or after the last"


class Call:
    """A begin or a push. `path` holds ("stage" or "event", name) pairs; it is None for a suppressed begin."""

    def __init__(self, kind, name, above=None):
        self.kind, self.name, self.path = kind, name, None
        self.detached, self.counted, self.remainder, self.age = False, False, Counter(), 0
        self.level, self.remainder_in_step = None, 0
        if above is not None:
            self.hang_under(above)

    def hang_under(self, above):
        self.above = list(above)
        self.path = tuple((call.kind, call.name) for call in [*above, self])
        self.stage = [name for kind, name in self.path if kind == "stage"][-1]
        self.outermost = not any((call.kind, call.name, call.stage) == (self.kind, self.name, self.stage)
                                 for call in above)
        self.outermost_anywhere = self.path.count((self.kind, self.name)) == 1
        self.section = ([None] + [name for kind, name in self.path if kind == "stage" and name in SECTIONS])[-1]

    def step_rows(self):
        if ("stage", WARM_UP) in self.path:
            return []
        return [("event", self.stage, self.name)] * self.outermost + [
            ("section event", "Time loop", self.name)] * self.outermost_anywhere


class Thread:
    def __init__(self):
        self.stack, self.pauses = [], 0
        self.open = defaultdict(list)
        self.rows = defaultdict(Counter)
        self.in_step, self.spanned, self.abandoned = Counter(), {}, set()

    def detached(self):
        return [call for calls in self.open.values() for call in calls if call.detached]


class Step:
    def __init__(self, number, skipped, began_frozen):
        self.number, self.skipped, self.began_frozen, self.time = number, skipped, began_frozen, 0
        self.stage_times, self.values, self.is_kept = Counter(), {}, True


class Model:
    def __init__(self, to_skip):
        self.to_skip, self.begun, self.next_number, self.step = to_skip, 0, 1, None
        self.counted_steps, self.skipped_steps, self.pushed = [], 0, [MAIN]
        self.threads = defaultdict(Thread)
        self.main = self.threads[0]
        self.main.stack.append(Call("stage", MAIN, []))
        self.off_events, self.off_stages, self.recorded_stage_paths = set(), set(), set()
        self.warnings, self.run = Counter(), Counter()
        self.deactivations, self.off_in_stages = Counter(), set()
        self.event_pauses, self.floor, self.suspended, self.was_warming_up = 0, 1, [], False
        self.was_reset = False
        self.spans, self.span_rows, self.fields, self.values = {}, defaultdict(Counter), {}, {}
        self.latest_step, self.last_step = None, Counter()
        self.count_stage()

    def warn(self, error, name):
        self.warnings[KINDS[error], name] += 1
        return error

    def stages(self):
        return [call for call in self.main.stack if call.kind == "stage"]

    def stage_is_off(self):
        return self.pushed[-1] in self.off_stages or (self.warming_up() and WARM_UP in self.off_stages)

    def warming_up(self):
        return self.step is not None and self.step.skipped and not self.event_pauses

    def stage_that_records(self, thread, name):
        """The stage in which a call of the event would be recorded now, or None."""
        stage = (thread.stack or self.stages())[-1].stage
        is_off = name in self.off_events or self.deactivations[name] or (stage, name) in self.off_in_stages
        return None if is_off or not self.records(thread) or (not thread.stack and self.stage_is_off()) else stage

    def section(self, call):
        return call.section or ("Time loop" if self.step else UNDECIDED if self.begun else "Start-up")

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
        if self.step and self.records(self.main):
            self.step.time += nanoseconds
            self.step.stage_times[self.main.stack[-1].stage] += nanoseconds
        for key in filter(None, self.spans.values()):
            self.span_rows[key]["time"] += nanoseconds
        for thread in filter(self.records, self.threads.values()):
            for call in thread.detached():
                call.remainder["time"] += nanoseconds
                call.remainder_in_step += nanoseconds
                call.age += nanoseconds
            for call in thread.stack:
                call.age += nanoseconds
                thread.rows["tree", call.path]["time"] += nanoseconds
                if call.kind == "event" and call.outermost:
                    thread.rows["event", call.stage, call.name]["time"] += nanoseconds
                    thread.in_step.update(dict.fromkeys(call.step_rows(), nanoseconds))
                if call.kind == "event" and call.outermost_anywhere:
                    thread.rows["section event", self.section(thread.stack[-1]), call.name]["time"] += nanoseconds
            if thread.stack:
                top = thread.stack[-1]
                thread.rows["tree", top.path]["self"] += nanoseconds
                self.own_row(thread, top)["self"] += nanoseconds
                if thread is self.main:
                    thread.rows["stage", top.stage]["time"] += nanoseconds
                    thread.rows["section", self.section(top)]["time"] += nanoseconds
                if top.kind == "event":
                    thread.rows["section event", self.section(top), top.name]["self"] += nanoseconds
                else:
                    thread.rows["section", self.section(top)]["self"] += nanoseconds

    @staticmethod
    def own_row(thread, call):
        return thread.rows["stage", call.name] if call.kind == "stage" else thread.rows["event", call.stage, call.name]

    def add_quantity(self, thread, call, quantity):
        self.own_row(thread, call)["quantity"] += quantity
        if call.kind == "event":
            thread.rows["section event", self.section(call), call.name]["quantity"] += quantity

    def declare(self, thread, call_name, amount, **work):
        if amount < 0:
            return self.warn(BAD_ARGUMENT, call_name)
        if not self.records(thread) or (not thread.stack and self.stage_is_off()) or not any(work.values()):
            return SUCCESS
        top = (thread.stack or self.main.stack)[-1]
        if "quantity" in work:
            self.add_quantity(thread, top, amount)
            return SUCCESS
        thread.rows["stage", top.stage].update(work)
        thread.rows["section", self.section(top)].update(messages=work.get("messages", 0), bytes=work.get("bytes", 0))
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
        if not self.stage_that_records(thread, name):
            thread.open[name].append(Call("event", name))
            return SUCCESS
        for call in [call for call in thread.open[name] if call.detached]:
            thread.open[name].remove(call)
            thread.abandoned.add(call.path)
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
                moved.counted, moved.age, moved.level = other.counted, other.age, other.level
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
        self.add_quantity(thread, call, quantity)
        if not call.detached:
            self.take_off_stack(thread, call)
        elif call.outermost:
            self.own_row(thread, call).update(call.remainder)
            thread.in_step.update(dict.fromkeys(call.step_rows(), call.remainder_in_step))
            if call.outermost_anywhere:
                thread.rows["section event", self.section(call), name]["time"] += call.remainder["time"]
        return SUCCESS

    def end(self, thread, name):
        return self.end_with(thread, name, 1, 0)

    region_begin, region_end = begin, end

    def push(self, thread, name):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStagePush")
        if name.startswith("#"):
            return self.warn(BAD_ARGUMENT, "PLogStagePush")
        self.pushed.append(name)
        if not self.warming_up():
            self.open_stage(name, len(self.pushed) - 1)
        return SUCCESS

    def open_stage(self, name, level):
        self.main.stack.append(Call("stage", name, self.main.stack))
        self.main.stack[-1].level = level

    def close_stage(self, level):
        for call in [call for call in self.stages() if call.level == level]:
            self.take_off_stack(self.main, call)

    def pop(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStagePop")
        if len(self.pushed) == self.floor:
            return self.warn(EMPTY_POP, "PLogStagePop")
        self.pushed.pop()
        self.close_stage(len(self.pushed))
        return SUCCESS

    def note_spanning_calls(self):
        for thread in self.threads.values():
            for call in thread.detached():
                thread.in_step.update(dict.fromkeys(call.step_rows(), call.remainder_in_step))
                thread.spanned[call.path] = call.step_rows()

    def count_step(self, at_its_end):
        step, self.step = self.step, None
        self.skipped_steps += step.skipped
        if step.skipped or (step.time == 0 and step.began_frozen and not self.records(self.main)):
            return
        if at_its_end:
            self.note_spanning_calls()
        times = Counter({"whole": step.time})
        for thread in self.threads.values():
            times |= thread.in_step
        self.counted_steps.append((step.number, times))
        if at_its_end:
            self.last_step = times + Counter({("stage", name): time for name, time in step.stage_times.items()})
        if at_its_end and step.is_kept:
            self.values.setdefault(step.number, step.values)

    def step_end(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStepEnd")
        if not self.step:
            return self.warn(END_WITHOUT_BEGIN, "PLogStepEnd")
        was_warming_up = self.warming_up()
        self.count_step(at_its_end=True)
        if was_warming_up:
            self.leave_warm_up()

    def leave_warm_up(self):
        self.close_stage(WARM_UP)
        for level in range(1, len(self.pushed)):
            if level not in [call.level for call in self.stages()]:
                self.open_stage(self.pushed[level], level)
        self.count_stage()

    def step_begin(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStepBegin")
        error = self.step and self.warn(LEFT_OPEN, "PLogStepBegin")
        if self.step:
            self.step_end(thread)
        frozen = not self.records(self.main)
        self.begun += 1
        self.step = Step(self.next_number, self.begun <= self.to_skip or self.pushed[-1] == WARM_UP, frozen)
        self.next_number += 1
        self.latest_step = self.step
        for each in self.threads.values():
            each.in_step.clear()
            for call in each.detached():
                call.remainder_in_step = 0
            for key in [key for key in each.rows if key[1] == UNDECIDED]:
                each.rows[(key[0], "Time loop", *key[2:])].update(each.rows.pop(key))
        if self.warming_up():
            self.open_stage(WARM_UP, WARM_UP)
        elif not self.step.skipped:
            self.note_spanning_calls()
        return error

    def step_number(self, thread, number):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStepSetNumber")
        self.next_number = number

    def rows_without_steps(self):
        """Where a detached call spanned the edge of a step, and a call on that path never got its end."""
        return {key for thread in self.threads.values() for path, keys in thread.spanned.items() for key in keys
                if path in thread.abandoned or path in [call.path for call in thread.detached()]}

    def stage_active(self, thread, name, active):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStageSetActive")
        (self.off_stages.discard if active else self.off_stages.add)(name)

    def activate(self, _, name):
        self.off_events.discard(name)

    def deactivate(self, _, name):
        self.off_events.add(name)

    def deactivate_push(self, _, name):
        self.deactivations[name] += 1

    def deactivate_pop(self, _, name):
        if not self.deactivations[name]:
            return self.warn(END_WITHOUT_BEGIN, "PLogEventDeactivatePop")
        self.deactivations[name] -= 1

    def active_in(self, _, stage, name, active):
        (self.off_in_stages.discard if active else self.off_in_stages.add)((stage, name))

    def events_pause(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogEventsPause")
        self.was_warming_up = self.was_warming_up if self.event_pauses else self.warming_up()
        self.event_pauses += 1
        if self.event_pauses > 1:
            return SUCCESS
        self.suspended, thread.stack = thread.stack[1:], thread.stack[:1]
        self.pushed.append(MAIN)
        self.floor, self.was_reset = len(self.pushed), False
        for call in reversed(self.suspended):
            if call.kind == "event":
                thread.open[call.name].remove(call)

    def events_resume(self, thread):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogEventsResume")
        if not self.event_pauses:
            return self.warn(END_WITHOUT_BEGIN, "PLogEventsResume")
        self.event_pauses -= 1
        if self.event_pauses:
            return SUCCESS
        errors = [self.warn(LEFT_OPEN, call.name) for call in thread.stack[1:]]
        for call in thread.stack[1:]:
            if call.kind == "event":
                thread.open[call.name].remove(call)
        thread.stack[1:], self.pushed, self.floor = self.suspended, self.pushed[:self.floor - 1], 1
        for call in self.suspended:
            if call.kind == "event":
                thread.open[call.name].append(call)
            if self.was_reset:
                call.age = 0
                self.add_count(thread, call, call.kind == "event" or call.counted)
        if self.warming_up() != self.was_warming_up:
            self.leave_warm_up() if self.was_warming_up else self.open_stage(WARM_UP, WARM_UP)
        return any(errors) and LEFT_OPEN

    def span_begin(self, thread, name, place):
        stage = self.stage_that_records(thread, name)
        self.spans[place] = stage and ("event", stage, name)
        if stage:
            self.span_rows["event", stage, name]["count"] += 1

    def span_end(self, _, place):
        del self.spans[place]

    def dof(self, thread, name, field, value, key="dof"):
        stage = self.stage_that_records(thread, name)
        if stage:
            self.fields[stage, name, f"{key}{field}"] = value

    def field_error(self, thread, name, field, value):
        self.dof(thread, name, field, value, "error")

    def gpu_time_add(self, thread, seconds):
        if self.records(thread) and (thread.stack or not self.stage_is_off()):
            self.run["gpu_time"] += seconds

    def step_value(self, thread, name, value):
        if thread is not self.main:
            return self.warn(WRONG_THREAD, "PLogStepValue")
        if not self.begun:
            return self.warn(END_WITHOUT_BEGIN, "PLogStepValue")
        self.latest_step.values[name] = value

    def pause(self, thread):
        thread.pauses += 1

    def resume(self, thread):
        if not thread.pauses:
            return self.warn(END_WITHOUT_BEGIN, "PLogResume")
        thread.pauses -= 1

    def reset(self, _):
        self.run.clear()
        self.counted_steps, self.skipped_steps = [], 0
        self.last_step, self.fields, self.values, self.was_reset = Counter(), {}, {}, True
        self.span_rows.clear()
        for key in filter(None, self.spans.values()):
            self.span_rows[key]["count"] += 1
        if self.step:
            self.step.time, self.step.stage_times, self.step.is_kept = 0, Counter(), False
        for thread in self.threads.values():
            for figures in thread.rows, thread.in_step, thread.spanned, thread.abandoned:
                figures.clear()
            for call in thread.stack + thread.detached():
                call.remainder.clear()
                call.age = call.remainder_in_step = 0
                if call.kind == "event" or call.counted:
                    self.add_count(thread, call, 1)

    def warn_of_open_calls(self, thread):
        calls = [call for call in thread.stack + thread.detached() if call.above and call.level != WARM_UP]
        for call in calls:
            self.warn(LEFT_OPEN, call.name)
        return bool(calls)

    def end_thread(self, thread):
        self.warn_of_open_calls(thread)
        thread.abandoned.update(call.path for call in thread.detached())
        thread.stack, thread.pauses = [], 0
        thread.open.clear()

    def finalize(self, _):
        left_open = [self.warn_of_open_calls(thread) for thread in self.threads.values()]
        left_open += [self.warn(LEFT_OPEN, key[2]) for key in self.spans.values() if key]
        if self.step:
            left_open.append(self.warn(LEFT_OPEN, "the last step"))
            self.count_step(at_its_end=False)
        return LEFT_OPEN if any(left_open) else SUCCESS

    def apply(self, thread_number, command, *words):
        """Gives the result that the call should have."""
        error = getattr(self, command)(self.threads[thread_number], *words)
        if command != "finalize":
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
                    own[tuple("Post-resolution" if part == UNDECIDED else part for part in key)].update(row)
                elif key[1][-1][0] == "event" or len(key[1]) == 1 or key[1] in self.recorded_stage_paths:
                    own["tree", self.shown_path(key[1])].update(row)
            for key, row in own.items():
                for figure, value in row.items():
                    known = joined[key][figure]
                    joined[key][figure] = max(known, value) if figure in TIMES else known + value
        for key, row in self.span_rows.items():
            joined[key].update(row)
        return joined
