"""The kept steps, and each finding's words and cost, on runs with no jitter."""

from harness import MAIN, TO_JSON, Case, needs_mpi
from simulation import GPU_KERNEL, LOOP, MESSAGE, REDUCTION

WITH_SUMMARY = (*TO_JSON, "-log_view", "summary")


def hash_of(step):
    bits = step * 0x9e3779b97f4a7c15 % 2**64
    for _ in range(2):
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93 % 2**64
    return bits ^ bits >> 32


def kept_of(steps):
    return sorted(sorted(steps, key=hash_of)[:1024])


def solver(seconds, steps=20, ranks=2, flops=lambda rank: 0):
    """`seconds(step, rank)` in Solve, and then a reduction that lasts until the slowest rank has come."""
    def body(script):
        script.kind("Allreduce", REDUCTION)
        with script.stage(LOOP):
            for step in range(1, steps + 1):
                with script.step():
                    with script.event("Solve"):
                        script.wait(seconds(step, script.rank)), script.flops(flops(script.rank))
                    slowest = max(seconds(step, rank) for rank in range(ranks))
                    script.timed("Allreduce", slowest - seconds(step, script.rank))
    return body


class Finding(Case):
    def findings(self, body, ranks=0, arguments=WITH_SUMMARY):
        self.found = self.record(body, ranks, arguments)
        host = self.found["machine"]["host"]
        return [(each["kind"], each["text"].replace(f"({host})", "(HOST)")) for each in self.found["findings"]]

    def keys(self, *keys):
        return [self.found["findings"][0].get(key) for key in keys]


class History(Finding):
    def test_a_short_run_keeps_every_step_but_the_skipped(self):
        history = self.record(solver(lambda step, rank: step, 5, 1), 0, (*TO_JSON, "-log_skip_steps=2"))["history"]
        self.assertEqual(history, dict(ranks=1, step=[3, 4, 5], min=[3, 4, 5], max=[3, 4, 5], sum=[3, 4, 5], events=[
            dict(stage="Time loop", event="Solve", time=[3, 4, 5], self=[3, 4, 5])]))

    @needs_mpi
    def test_ranks_keep_the_same_steps_of_a_long_run(self):
        def body(script):
            for step in range(1, 3001):
                with script.step():
                    script.wait(step + script.rank)

        history, kept = self.record(body, 3)["history"], kept_of(range(1, 3001))
        self.assertEqual(history, dict(ranks=3, step=kept, min=kept, max=[step + 2 for step in kept],
                                       sum=[3 * step + 3 for step in kept],
                                       events=[dict(stage="Main Stage", self=[step + 1 for step in kept])]))

    def test_no_period_falls_in_step_with_the_kept_steps(self):
        kept = self.record(solver(lambda step, rank: 1, 8192, 1))["history"]["step"]
        for period in 2, 3, 4, 5, 8, 10, 16:
            for phase in range(period):
                share = sum(step % period == phase for step in kept) / 1024
                self.assertAlmostEqual(share * period, 1, delta=0.35)

    def test_a_reset_forgets_the_steps_before_it(self):
        def body(script):
            solver(lambda step, rank: 1, 3, 1)(script), script.reset(), solver(lambda step, rank: 2, 2, 1)(script)

        self.assertEqual(self.record(body)["history"]["max"], [2, 2])

    def test_a_spike_is_found_in_a_step_that_was_not_kept(self):
        unkept = min(set(range(1, 3001)) - set(kept_of(range(1, 3001))))
        self.assertEqual(self.findings(solver(lambda step, rank: 301 if step == unkept else 1, 3000, 1))[0][0], "spike")
        self.assertEqual(self.keys("step", "cost", "event"), [unkept, 300, "Solve"])

    @needs_mpi
    def test_events_beyond_the_history_are_judged_by_their_totals(self):
        def body(script):
            for step in range(1, 13):
                with script.step():
                    for number in range(1010):
                        script.timed(f"E{number}", 0.001)
                    script.timed("Uneven", 1 + 2 * script.rank)
                    script.timed("Late", 9 if (step, script.rank) == (7, 1) else 1)

        self.findings(body, 2)
        self.assertEqual([(each["kind"], each["event"], each["rank"], round(each["cost"], 6))
                          for each in self.found["findings"]],
                         [("imbalance", "Uneven", 1, 12), ("spike", "Late", 1, 8)])


@needs_mpi
class Ranks(Finding):
    def test_imbalance_names_the_wait_and_does_not_count_it_again(self):
        self.assertEqual(self.findings(solver(lambda step, rank: 1 + 6 * (rank == 1), ranks=3), 3), [(
            "imbalance", 'Rank 1 (HOST) spends 140 s in "Solve", against a mean of 60 s, while the other ranks wait in '
                         '"Allreduce". Balancing it would save about 80 s (57%).')])
        self.assertEqual(self.keys("cost", "stage", "event", "rank", "host", "step"),
                         [80, LOOP, "Solve", 1, self.found["machine"]["host"], None])
        self.assertRegex(self.stdout, r"(?s)=\nVerdict +Bound by load imbalance, at a cost of 57% of the run.\n"
                                      r"Time +communication 57%, compute 43%\n\nimbalance +Rank 1 .*\n"
                                      r" +Give rank 1 less of this work, .*\nCommand .*\nStage ")

    def test_a_slow_rank_that_alternates_shows_in_no_total(self):
        self.assertEqual(self.findings(solver(lambda step, rank: 1 + 2 * (rank == step % 2)), 2), [(
            "moving_imbalance", 'The ranks take turns to be slow in "Solve", and a step\'s slowest takes 1.50 times '
                                'the mean, while the other rank waits in "Allreduce". Balancing it would save about '
                                '20 s (33%).')])
        self.assert_stat(self.found.event("Solve", LOOP)["time"], [40, 40])

    def test_a_spike_and_a_slow_rank_with_the_same_totals_are_told_apart(self):
        self.assertEqual(self.findings(solver(lambda step, rank: 1 + 10 * ((step, rank) == (7, 1))), 2), [(
            "spike", 'In step 7, "Solve" took 11.00 s on rank 1 (HOST), against a usual 1.000 s, while rank 0 waits '
                     'in "Allreduce". Avoiding the delay would save about 10 s (33%).')])
        self.assertEqual([kind for kind, _ in self.findings(
            solver(lambda step, rank: 1 + 0.5 * rank), 2)], ["imbalance"])

    def test_a_few_spikes_are_one_finding_and_no_imbalance(self):
        for delays in {(20, 1): 30, (70, 0): 20}, {(20, 1): 30, (70, 1): 10, (90, 1): 10}:
            (kind, text), = self.findings(solver(lambda step, rank: 1 + delays.get((step, rank), 0), 100), 2)
            self.assertEqual((kind, self.keys("step", "rank")), ("spike", [20, 1]))
            self.assertAlmostEqual(self.keys("cost")[0], 50, 4)
            self.assertIn(f"and was slow in {len(delays) - 1} other step", text)

    def test_ranks_with_different_tasks_that_never_wait_are_balanced(self):
        def body(script):
            script.kind("Allreduce", REDUCTION)
            script.timed(["Fluid", "Solid"][script.rank], 10), script.timed("Allreduce", 0.01)

        self.assertEqual(self.findings(body, 2), [])

    def test_a_server_with_one_step_does_not_shrink_the_history(self):
        def body(script):
            solver(lambda step, rank: 0.9 + step / 10, 1 if script.rank == server else 20)(script)

        for server in 0, 2:
            self.findings(body, 3)
            self.assertEqual((self.found["history"]["ranks"], len(self.found["history"]["step"])), (2, 20))
            self.assertIn(("drift", 19), [(each["kind"], round(each["cost"], 3)) for each in self.found["findings"]])

    def test_a_rank_with_more_work_is_imbalance_and_one_slower_on_the_same_is_noise(self):
        self.findings(solver(lambda step, rank: 1 + rank, flops=lambda rank: 100 + 100 * rank), 2)
        self.assertEqual(self.keys("kind", "rank", "cost"), ["imbalance", 1, 10])
        self.assertEqual(self.findings(solver(lambda step, rank: 1 + rank, flops=lambda rank: 100 + rank), 2), [(
            "noise", 'Rank 1 (HOST) spends 40 s in "Solve", where the others take 20 s, on the same work, while rank 0 '
                     'waits in "Allreduce". The others\' speed would save about 20 s (50%).')])

    def test_a_rank_whose_wall_time_exceeds_its_cpu_time_is_noise(self):
        def body(cpu_seconds):
            def play(script):
                with script.event("Solve"):
                    script.compute(cpu_seconds[script.rank]), script.wait(0.1 + 0.1 * script.rank)
            return play

        arguments = (*TO_JSON, "-log_counters", "cpu_time")
        (kind, text), = self.findings(body([0.1, 0.1]), 2, arguments)
        self.assertEqual((kind, "was descheduled" in text), ("noise", True))
        self.assertEqual([kind for kind, _ in self.findings(body([0.1, 0.2]), 2, arguments)], ["imbalance"])

    def test_one_rank_that_is_slow_in_several_events_is_one_finding(self):
        def body(script):
            script.timed("A", 1 + 2 * script.rank), script.timed("B", 1 + 4 * script.rank)

        self.assertEqual(self.findings(body, 2), [(
            "imbalance", 'Rank 1 (HOST) spends 5.0 s in "B", against a mean of 3.0 s, and is slower elsewhere too. '
                         'Balancing it would save about 3.0 s (38%).')])

    def test_a_tenth_of_the_events_time_and_a_twentieth_of_the_run_are_the_limits(self):
        def body(excess, other):
            return lambda script: (script.timed("A", 10 + excess * (2 * script.rank - 1)), script.timed("B", other))

        for excess, other, count in (1.1, 0, 1), (0.9, 0, 0), (2, 27, 1), (2, 29, 0):
            self.assertEqual(len(self.findings(body(excess, other), 2)), count, (excess, other))
        self.assertNotIn("imbalance", self.stdout)

    def test_a_short_run_needs_more_evidence(self):
        for scale, share, count in (1, 0.15, 1), (0.1, 0.15, 0), (0.1, 0.25, 1), (0.001, 0.25, 0):
            found = self.findings(solver(lambda step, rank: scale * (1 + share * (2 * rank - 1)), 10), 2)
            self.assertEqual(len(found), count, (scale, share))

    def test_of_two_roles_the_longer_is_blamed_and_never_the_one_that_waits(self):
        def body(script):
            script.kind("Barrier", REDUCTION)
            for _ in range(20):
                with script.step():
                    script.timed(["Atmosphere", "Ocean"][script.rank], 2 + script.rank)
                    script.timed("Barrier", 1 - script.rank)

        self.assertEqual(len(self.findings(body, 2)), 1)
        self.assertEqual(self.keys("kind", "rank", "event", "cost"), ["imbalance", 1, "Ocean", 10])

    def test_a_wait_is_never_the_culprit_of_a_spike(self):
        def body(script):
            script.kind("Allreduce", REDUCTION)
            for step in range(1, 21):
                with script.step():
                    script.timed("Solve", 1), script.timed("Allreduce", 0.01 + 8 * (step == 7))

        (kind, text), = self.findings(body, 2)
        self.assertEqual(self.keys("kind", "step", "event", "rank"), ["spike", 7, None, None])
        self.assertIn("for a cause that PLog did not see", text)

    def test_faults_that_come_together_share_the_lost_time(self):
        def seconds(step, rank):
            return 1 + rank + step / 20 + 30 * ((step, rank) == (7, 1))

        self.findings(solver(seconds, 40), 2)
        costs = {each["kind"]: each["cost"] for each in self.found["findings"]}
        self.assertEqual(set(costs), {"imbalance", "drift", "spike"})
        # With all three cured, each step takes the mean of the first.
        self.assertAlmostEqual(sum(costs.values()), self.found["run"]["time"]["max"] - 40 * 1.55, delta=3)


class Totals(Finding):
    def test_drift(self):
        self.assertEqual(self.findings(solver(lambda step, rank: 0.9 + step / 10, 20, 1)), [(
            "drift", '"Solve" slows as the run goes on, from 1.000 s a step to 2.900 s. Keeping its first speed would '
                     'save about 19 s (49%).')])

    def test_a_periodic_output_is_no_spike(self):
        self.assertEqual(self.findings(solver(lambda step, rank: 1 + 9 * (step % 10 == 0), 100, 1)), [])

    def test_nor_is_the_step_of_a_checkpoint(self):
        def body(script):
            for step in range(1, 101):
                with script.step():
                    script.timed("Solve", 1)
                    if step % 40 == 0:
                        script.timed("Checkpoint", 20)

        self.assertEqual(self.findings(body), [])

    def test_nor_is_a_step_that_declares_more_work(self):
        def body(declare):
            def play(script):
                for step in range(1, 21):
                    with script.step(), script.event("Solve"):
                        iterations = 100 if step == 7 else 10
                        script.wait(iterations / 10), declare(script, iterations)
            return play

        self.assertEqual(self.findings(body(lambda script, iterations: script.quantity(iterations))), [])
        self.assertEqual(self.findings(body(lambda script, iterations: script.flops(1e6 * iterations))), [])
        self.assertEqual(self.findings(body(lambda script, iterations: script.quantity(10)))[0][0], "spike")

    def test_nor_are_a_few_milliseconds_however_often_they_come(self):
        late = {3, 8, 21, 34, 55, 89, 144, 233, 377, 610, 700, 811, 905, 977}
        for delay, count in (0.015, 0), (0.025, 1):
            found = self.findings(solver(lambda step, rank: 0.001 + delay * (step in late), 1000, 1))
            self.assertEqual(len(found), count)

    def test_slow_first_steps_are_a_spike(self):
        self.findings(solver(lambda step, rank: 31 if step <= 4 else 1, 100, 1))
        self.assertEqual(self.keys("kind", "step", "cost"), ["spike", 1, 120])

    def test_a_spike_that_is_spread_over_events_names_the_one_around_them(self):
        def body(script):
            for step in range(1, 21):
                with script.step(), script.event("Solve"):
                    for name in "ABCDE":
                        script.timed(name, 1 + 2 * (step == 7))

        self.assertEqual(self.findings(body), [(
            "spike", 'Step 7 took 15.00 s on rank 0 (HOST), against a usual 5.000 s, spread over the events inside '
                     '"Solve". Avoiding the delay would save about 10 s (9%).')])

    def test_a_step_does_not_count_its_events_spikes_again(self):
        def body(script):
            for step in range(1, 21):
                with script.step():
                    for name, delay in zip("ABCDE", (8, 3, 3, 3, 3)):
                        script.timed(name, 1 + delay * (step == 7))

        self.findings(body)
        self.assertEqual([(each.get("event"), each["cost"]) for each in self.found["findings"]], [(None, 12), ("A", 8)])

    def test_two_events_that_spike_in_one_step_are_both_named(self):
        def body(script):
            for step in range(1, 21):
                with script.step():
                    script.timed("A", 1 + 30 * (step == 7)), script.timed("B", 1 + 20 * (step == 7))

        self.findings(body)
        self.assertEqual([(each["kind"], each["event"], each["cost"]) for each in self.found["findings"]],
                         [("spike", "A", 30), ("spike", "B", 20)])

    def test_communication_over_three_tenths(self):
        def body(seconds):
            return lambda script: (script.kind("Halo", MESSAGE), script.timed("Halo", seconds),
                                   script.timed("Solve", 100 - seconds))

        self.assertEqual(self.findings(body(29)), [])
        self.assertEqual(self.findings(body(31)), [(
            "communication", 'Communication takes 31.0% of the run, most of all in "Halo". At best, avoiding it '
                             'would save about 31 s (31%).')])

    def test_over_thirty_reductions_a_step(self):
        def body(count):
            def play(script):
                script.kind("Dot", REDUCTION)
                for _ in range(4):
                    with script.step():
                        script.timed("Solve", 10)
                        for _ in range(count):
                            script.timed("Dot", 0.1)
            return play

        self.assertEqual(self.findings(body(30)), [])
        self.assertEqual(self.findings(body(31)), [(
            "reductions", 'A step makes 31 reductions, which take longest in "Dot". Combining them would save about '
                          '12 s (24%).')])

    def test_gpu_idle(self):
        def body(script):
            script.kind("Kernel", GPU_KERNEL), script.timed("Kernel", 1), script.timed("Host", 3)

        self.assertEqual(self.findings(body), [(
            "gpu_idle", "The GPU is busy for only 25.0% of the run. At best, keeping it busy would save about 3.0 s "
                        "(75%).")])

    def test_untimed(self):
        self.assertEqual(self.findings(lambda script: (script.wait(1), script.timed("A", 3))), [(
            "untimed", f'No event says what 25.0% of the run is spent on, most of all in "{MAIN}".')])
        self.assertEqual(self.findings(lambda script: script.wait(1)), [])

    def test_an_event_too_short_to_time(self):
        def body(script):
            script.repeat_briefly("Tiny", 2 * 10**6)

        (kind, text), = self.findings(body)
        cost = min(2 * 10**6 * self.found["run"]["call_cost"], 0.01)
        self.assertEqual((kind, self.keys("cost")), ("overhead", [cost]))
        self.assertIn('"Tiny" is too short to time, at 5 ns a call', text)

    def test_the_five_costliest_are_shown_in_order(self):
        def body(script):
            for step in range(1, 21):
                with script.step():
                    for number in range(1, 8):
                        script.timed(f"E{number}", 1 + (10 + number) * (step == 2 * number))

        self.findings(body)
        self.assertEqual([(each["event"], each["step"], each["cost"]) for each in self.found["findings"]],
                         [(f"E{number}", 2 * number, 10 + number) for number in (7, 6, 5, 4, 3)])


class Verdicts(Finding):
    def verdict(self, body, ranks=0):
        self.findings(body, ranks)
        return self.found["verdict"]["bound"], self.found["verdict"]["text"]

    def test_a_healthy_run_says_so(self):
        self.assertEqual(self.verdict(solver(lambda step, rank: 1, ranks=1)), (
            "compute",
            'Healthy. Bound by computing: 100% of the run is the program\'s own work, and 100% is in "Solve".'))

    def test_a_run_that_plog_could_not_see_names_the_option_that_would_help(self):
        bound, text = self.verdict(lambda script: (script.wait(9), script.timed("A", 1)))
        self.assertEqual(bound, "unknown")
        self.assertRegex(text, "^PLog could not see what 90% of the run is spent on.*-log_sample")

    @needs_mpi
    def test_ranks_whose_waiting_is_unseen_are_not_called_healthy(self):
        bound, text = self.verdict(lambda script: script.timed("A", 10), 2)
        self.assertEqual(bound, "unknown")
        self.assertRegex(text, "^PLog could not see whether ranks wait.*plogperf run")

    def test_a_moment_is_too_short_to_judge(self):
        self.assertEqual(self.verdict(lambda script: script.timed("A", 0.01)),
                         ("unknown", "The run is too short to judge. Give it a second or more of work."))

    def test_a_small_fault_leaves_the_run_bound_by_its_work_but_not_healthy(self):
        bound, text = self.verdict(solver(lambda step, rank: 1 + 2 * (step == 7), ranks=1))
        self.assertEqual(bound, "compute")
        self.assertRegex(text, "^Bound by computing: .* The advice below would save about 9%.$")

    @needs_mpi
    def test_a_large_fault_bounds_the_run(self):
        self.assertEqual(self.verdict(solver(lambda step, rank: 1 + 2 * rank), 2),
                         ("mpi_wait", "Bound by load imbalance, at a cost of 33% of the run."))
        self.assertEqual(self.keys("advice"), ["Give rank 1 less of this work, or weight the partition by it."])
