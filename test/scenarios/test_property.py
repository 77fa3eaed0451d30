"""Seeded random call sequences, misuse included, against the model. TEST_SEEDS sets how many."""

import os
import random
import statistics
from collections import Counter

from harness import FAST_DRIVER, MAIN, METRICS, Case, needs_mpi
from model import SECTIONS, TIMES, Model

SEEDS = int(os.environ.get("TEST_SEEDS", "300"))
EVENTS = ["A", "B", "C", "D"]
STAGES = ["S", "T", *SECTIONS]
FIGURES = ("count", "time", "self", "flops", "quantity", "messages", "bytes", "reductions")


def rare_call(chance, model, thread, event, stage):
    """How a pause of the events orders calls that are open but on no stack is unspecified, so none is made then."""
    place = chance.randrange(4)
    is_tidy = all(call in model.main.stack for calls in model.main.open.values() for call in calls)
    calls = [("deactivate_push", event), ("deactivate_pop", event), ("deactivate_pop", event),
             ("active_in", chance.choice([MAIN, stage]), event, chance.randrange(2)),
             (chance.choice(["dof", "field_error"]), event, chance.randrange(8), chance.randrange(100)),
             ("gpu_time_add", chance.randrange(5)), ("step_value", chance.choice(["dt", "r"]), chance.randrange(-9, 9)),
             ("span_end", place) if place in model.spans else ("span_begin", event, place)]
    return chance.choice(calls + [("events_pause",), ("events_resume",), ("events_resume",)] * (is_tidy or thread > 0))


def random_call(chance, model, thread, disorder, varied):
    """Mostly what a careful program would do next; the more disorder, the more of anything at all."""
    stack = model.threads[thread].stack
    event, stage = chance.choice(EVENTS), chance.choice(chance.choice([STAGES[:2], STAGES]))
    if thread == 0 and chance.random() < 0.1:
        return ("step_end",) if model.step else ("step_begin",)
    if chance.random() < 0.1 and varied:
        return rare_call(chance, model, thread, event, stage)
    if chance.random() < disorder:
        return chance.choice([
            ("end", event), ("end", event), ("end", event), ("region_end", event), ("pop",), ("push", stage),
            ("push", MAIN), ("pause",), ("resume",), ("resume",), ("deactivate", event), ("activate", event),
            ("activate", event), ("stage_active", chance.choice(STAGES + [MAIN]), 0), ("stage_active", stage, 1),
            ("stage_active", MAIN, 1), chance.choice([("reset",), ("begin", "#0"), ("push", "#99999"), ("flops", -1)]),
            chance.choice([("step_begin",), ("step_end",), ("step_number", chance.randrange(1000))]),
            ("end_thread",) if thread == 2 else ("resume",)])
    if stack and stack[-1].above and chance.random() < 0.33:
        top = stack[-1]
        return ("pop",) if top.kind == "stage" else chance.choice(
            [("end", top.name), ("region_end", top.name), ("end_with", top.name, chance.randrange(4), 5)])
    return chance.choice([
        ("begin", event), ("begin", event), ("region_begin", event), ("begin", event) if thread else ("push", stage),
        ("advance", chance.randrange(1, 10**9)), ("advance", chance.randrange(1, 1000)),
        ("flops", chance.randrange(1, 1000)), chance.choice([("quantity", 3), ("send", 8), ("reduction",)])])


class Sequence:
    """Writes one run of random calls into a script, and keeps what the model expects of it."""

    def __init__(self, script, seed, threads, path):
        chance = random.Random(f"{seed} {script.rank}")
        disorder = chance.choice([0, 0.05, 0.2, 0.5])
        self.model, self.readings, self.threads = Model(random.Random(seed).choice([0, 0, 1, 3])), [], threads
        self.is_alone = script.__dict__.get("is_alone", False)
        script.option("skip_steps", self.model.to_skip)
        script.option("view", f"json:{path}")
        self.prepare(script, seed)
        script.initialize_without_arguments()
        # Both workers take their trees now, so that the one which ends and starts again gets its own back.
        for thread in range(1, threads):
            script.worker(thread).flops(0)
        for _ in range(chance.randrange(20, 250)):
            thread = chance.choice([0, chance.randrange(threads)])
            self.call(script, thread, *random_call(chance, self.model, thread, disorder, self.is_varied(seed)))
            if chance.random() < 0.1:
                self.read(script.worker(thread), chance)
        self.call(script, 0, "finalize")
        for name in self.model.off_events:
            script.activate(name)
        for name in self.model.off_stages:
            script.stage_active(name, 1)
        for name in self.model.deactivations.elements():
            script.deactivate_pop(name)
        for stage, name in self.model.off_in_stages:
            script.active_in(stage, name, 1)

    def is_varied(self, seed):
        return seed % 4 > 1

    def prepare(self, script, seed):
        pass

    def call(self, script, thread, command, *words):
        getattr(script.worker(thread), command)(*words, error=self.model.apply(thread, command, *words))

    def read(self, script, chance):
        stage, event = chance.choice(STAGES + [MAIN]), chance.choice(EVENTS)
        figure, rows = chance.choice(FIGURES), self.model.rows()
        everywhere = sum(rows["event", each, event][figure] for each in STAGES + [MAIN])
        self.readings += [
            (script.event_metric(stage, event, METRICS[figure]), figure, rows["event", stage, event][figure]),
            (script.event_metric("#-3", event, METRICS[figure]), figure, everywhere),
            (script.stage_metric(stage, METRICS[figure]), figure, rows["stage", stage][figure]),
            (script.event_metric(stage, event, METRICS["open_time"]), "time",
             self.model.open_time(script.thread, stage, event)),
            (script.stage_metric(stage, METRICS["last_step"]), "time", self.model.last_step["stage", stage]),
            (script.event_metric(stage, event, METRICS["last_step"]), "time",
             self.model.last_step["event", stage, event])]
        if self.is_alone and script.thread == 0:
            self.readings.append((script.reduce_event(stage, event, METRICS[figure], chance.randrange(3)), figure,
                                  rows["event", stage, event][figure]))


def rows_of(profile):
    rows = {("tree", tuple(node["path"])): node for node in profile["tree"]}
    for stage in profile["stages"]:
        rows["stage", stage["name"]] = {**stage, "self": stage["untimed"]}
        rows.update({("event", stage["name"], event["name"]): event for event in stage["events"]})
    for section in profile["sections"]:
        rows["section", section["name"]] = {**section, "self": section["untimed"]}
        # The model leaves a section's counts to the tests by hand.
        rows.update({("section event", section["name"], event["name"]): {
            key: value for key, value in event.items() if key != "count"} for event in section["events"]})
    return rows


def in_units(figure, value):
    return value / 1e9 if figure in TIMES else value


class Property(Case):
    def check_seeds(self, seeds, ranks=0, scripted=True, arguments=()):
        """A scripted clock keeps the usual driver on the general path, so FAST_DRIVER plays those scripts too."""
        sequences = {seed: [] for seed in seeds}

        def write(script):
            script.is_alone = ranks == 0
            if scripted:
                script.scripted_clock(777)
            if ranks:
                script.mpi_init()
            for seed in seeds:
                for option in arguments:
                    script.option(*option)
                sequences[seed].append(Sequence(script, seed, 1 if seed % 2 else 3, f"{seed}.json"))
            if ranks:
                script.mpi_finalize()
        self.driver = Case.driver
        scripts = self.drive(write, ranks)
        self.check_runs(sequences, FIGURES if scripted else [figure for figure in FIGURES if figure not in TIMES])
        if scripted:
            self.driver = FAST_DRIVER
            self.play(scripts, ranks)
            self.check_runs(sequences, FIGURES)

    def check_runs(self, sequences, figures):
        for seed, of_ranks in sequences.items():
            with self.subTest(seed=seed, driver=os.path.basename(self.driver[0])):
                profile = self.profile(f"{seed}.json")
                (self.folder / f"{seed}.json").unlink()
                self.compare(profile, of_ranks, figures)
                self.check_sums(profile, of_ranks[0].threads, any(each.model.span_rows for each in of_ranks))

    def compare(self, profile, sequences, figures):
        models = [sequence.model for sequence in sequences]
        expected, found = [model.rows() for model in models], rows_of(profile)
        for key in set(found).union(*expected):
            for figure in figures:
                values = [in_units(figure, rows[key][figure]) for rows in expected]
                if figure in found.get(key, ()):
                    self.assert_stat(found[key][figure], values, f"{key} {figure}")
                else:
                    self.assertFalse(any(values), f"{key} {figure} is missing")
        if "time" in figures:
            for figure in "time", "paused":
                self.assert_stat(profile["run"][figure], [model.run[figure] / 1e9 for model in models])
            self.compare_steps(profile, found, models)
        self.compare_values(profile, models, "time" in figures)
        self.assertEqual({(kind, name): count for kind, name, count, _ in profile.warned()},
                         sum((model.warnings for model in models), Counter()))
        for call, figure, value in (reading for sequence in sequences for reading in sequence.readings):
            if figure in figures:
                self.assertEqual(call.value, in_units(figure, value), str(call))

    def compare_values(self, profile, models, is_timed):
        self.assertEqual({(row["stage"], row["event"], row["name"]): row["value"] for row in profile.get("fields", [])},
                         {key: max(each.fields.get(key, 0) for each in models) for one in models for key in one.fields})
        self.assertEqual(profile["run"].get("gpu_time", {"sum": 0})["sum"],
                         sum(each.run["gpu_time"] for each in models))
        if len(models) == 1 and is_timed:
            history = profile.get("history", {})
            self.assertEqual({(step, column["name"]): value for column in history.get("values", [])
                              for step, value in zip(history["step"], column["mean"]) if value is not None},
                             {(step, name): value for step, values in models[0].values.items()
                              for name, value in values.items()})

    def compare_steps(self, profile, rows, models):
        self.assertEqual(profile["steps"]["count"], max(len(model.counted_steps) for model in models))
        self.assertEqual(profile["steps"]["skipped"], max(model.skipped_steps for model in models))
        stepping = [(rank, model) for rank, model in enumerate(models) if model.counted_steps]
        unknown = set().union(*(model.rows_without_steps() for _, model in stepping),
                              *(each.span_rows for each in models))
        found = {key: row.get("per_step") for key, row in rows.items()
                 if key[0] == "event" or key[:2] == ("section event", "Time loop")}
        for key, stat in {**found, "whole": profile["steps"].get("time")}.items():
            if not stepping or key in unknown:
                self.assertIsNone(stat, key)
                continue
            self.assertIsNotNone(stat, key)
            samples = [(times[key], number, rank) for rank, model in stepping for number, times in model.counted_steps]
            worst, values = max(samples, key=lambda sample: sample[0]), [sample[0] for sample in samples]
            variance = statistics.fmean(statistics.pvariance([times[key] for _, times in model.counted_steps])
                                        for _, model in stepping)
            self.assertEqual([stat[part] for part in ("min", "max", "max_step", "max_rank")],
                             [min(values) / 1e9, worst[0] / 1e9, *worst[1:]], key)
            self.assertAlmostEqual(stat["mean"], statistics.fmean(values) / 1e9, delta=1e-12)
            self.assertAlmostEqual(stat["sd"], variance ** 0.5 / 1e9, delta=1e-12)

    def check_sums(self, profile, threads, has_spans):
        run, stages = profile["run"], profile["stages"]
        margin = 1e-12 * run["time"]["sum"]
        self.assertAlmostEqual(sum(stage["time"]["sum"] for stage in stages) + run["paused"]["sum"],
                               run["time"]["sum"], delta=margin)
        self.assertAlmostEqual(sum(section["time"]["sum"] for section in profile["sections"]) + run["paused"]["sum"],
                               run["time"]["sum"], delta=margin)
        for row in rows_of(profile).values():
            self.assertGreaterEqual(row["self"]["min"], 0)
            self.assertTrue(has_spans or row["time"]["max"] <= run["time"]["max"])
        if threads > 1:
            return
        for stage in stages:
            self.assertAlmostEqual(sum(event["self"]["sum"] for event in stage["events"]) + stage["untimed"]["sum"],
                                   stage["time"]["sum"], delta=margin)
        self.assertAlmostEqual(sum(node["self"]["sum"] for node in profile["tree"]), profile.node()["time"]["sum"],
                               delta=margin)

    def test_every_figure_matches_the_model(self):
        self.check_seeds(range(SEEDS))

    def test_so_it_does_while_a_timeline_is_written(self):
        self.check_seeds(range(SEEDS // 10), arguments=[("timeline", "trace")])

    def test_the_fast_driver_takes_the_fast_path_for_calls_that_it_has_seen_before(self):
        def body(s):
            for _ in range(2):
                readings.append(s.fast_readings())
                s.push("S"), s.timed("A", 1), s.region_begin("B"), s.region_end("B"), s.pop()
            readings.append(s.fast_readings())
        self.driver, readings = FAST_DRIVER, []
        self.record(body)
        self.assertEqual(readings[2].value - readings[1].value, 6)

    def test_the_processors_counter_matches_it_in_all_but_times_and_keeps_the_sums(self):
        self.check_seeds(range(SEEDS, 2 * SEEDS), scripted=False)

    def test_so_does_the_monotonic_clock(self):
        self.check_seeds(range(SEEDS // 10), scripted=False, arguments=[("clock", "monotonic")])

    @needs_mpi
    def test_ranks_with_different_sequences_merge_to_the_models_statistics(self):
        for ranks in 2, 3, 5:
            self.check_seeds(range(ranks * SEEDS, ranks * SEEDS + SEEDS // 10), ranks)
