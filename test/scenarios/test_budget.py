"""Under a budget, counts and work stay exact, estimated times are marked, and the sums still hold."""

from harness import BUILD, MAIN, PLOGPERF, PROGRAMS, TO_JSON, Case, fields, launcher, needs_yajl, needs_mpi, only
from sampled import on_the_real_machine

HOT, CALLS = BUILD / "test" / "sampled" / "hot", 300000
ROUNDS, COMPLETING = 40, ("MPI_Test", "MPI_Testany", "MPI_Testall", "MPI_Testsome")


class Budgeted(Case):
    def assert_sums_hold(self, profile):
        """One tick is lost in rounding at most."""
        for stage in profile["stages"]:
            self.assertAlmostEqual(sum(event["self"]["sum"] for event in stage["events"]) + stage["untimed"]["sum"],
                                   stage["time"]["sum"], delta=1e-9)
        run = profile["run"]
        self.assertAlmostEqual(sum(stage["time"]["sum"] for stage in profile["stages"]) + run["paused"]["sum"],
                               run["time"]["sum"], delta=1e-9)
        self.assertLessEqual(run["overhead"]["sum"], run["time"]["sum"])


class Events(Budgeted):
    def hot(self, case, *options, budget=("-log_budget", "0.01")):
        self.execute([HOT, case, "-log_strict", *TO_JSON, "-log_view", "summary", *budget, *options])
        return self.profile()

    def assert_exact(self, event, calls):
        self.assertEqual([event[key]["sum"] for key in ("count", "flops", "messages", "bytes", "quantity")],
                         [each * calls for each in (2, 3, 1, 8, 5)])

    def test_a_short_leaf_is_counted_exactly_and_marked_and_its_parent_is_timed(self):
        profile = self.hot("steps")
        hot, parent = profile.event("Hot", "Time loop"), profile.event("Twin", "Time loop")
        self.assert_exact(hot, CALLS)
        self.assertEqual((hot.get("estimated"), parent.get("estimated")), (True, None))
        self.assertTrue(profile.node("Time loop", "Twin", "Hot")["estimated"])
        self.assertRegex(fields(self.stdout, "Hot")[0][1], "^~")
        self.assertLessEqual(hot["time"]["sum"], parent["time"]["sum"])
        self.assertAlmostEqual(100 * hot["per_step"]["mean"], hot["time"]["sum"], delta=1e-9)
        self.assert_sums_hold(profile)

    def test_nothing_is_estimated_within_the_budget_without_one_or_under_a_timeline(self):
        for budget in ("-log_budget", "100"), (), ("-log_budget", "0.01", "-log_timeline", "trace"):
            event = self.hot("lengths", budget=budget).event("Hot")
            self.assert_exact(event, CALLS)
            self.assertNotIn("estimated", event)

    def test_nor_on_the_programs_own_clock(self):
        event = self.record(lambda s: s.repeat_briefly("A", 100000), 0, (*TO_JSON, "-log_budget", "0")).event("A")
        self.assertEqual((event.get("estimated"), event["time"]["sum"]), (None, 0.0005))

    @on_the_real_machine
    def test_lengths_that_alternate_and_have_a_long_tail(self):
        """The standard error is at most 1.5%. The twin also has the clock's readings, and any time without a CPU."""
        profile = self.hot("lengths")
        run, twin = profile["run"], profile.event("Twin")["time"]["sum"]
        twins_own = CALLS * run["call_cost"] + abs(run["time"]["sum"] - run["cpu_time"]["sum"])
        self.assertTrue(profile.event("Hot")["estimated"])
        self.assertAlmostEqual(profile.event("Hot")["time"]["sum"], twin, delta=4 * 0.015 * twin + twins_own)
        self.assert_sums_hold(profile)

    def test_each_thread_has_its_own(self):
        event = self.hot("threads").event("Hot")
        self.assert_exact(event, 2 * CALLS)
        self.assertEqual((event["estimated"], event["threads"]["count"]), (True, 2))

    def test_a_reset_a_pause_and_a_child_inside_untimed_calls(self):
        for options in (), ("-log_counters", "rusage", "-log_variance"), ("-log_clock", "monotonic"):
            profile = self.hot("surprises", *options)
            self.assertEqual(profile.event("Hot")["count"]["sum"], 1 + 2 * CALLS + 200)
            self.assertEqual(profile.event("Hot")["flops"]["sum"], 3 * CALLS + 3 * 100)
            self.assertEqual(profile.paths(), [(), ("Hot",), ("Hot", "Inner")])
            self.assert_exact(profile.event("Inner"), 100)
            self.assert_sums_hold(profile)

    def test_a_reset_keeps_the_mark(self):
        event = self.hot("reset").event("Hot")
        self.assert_exact(event, CALLS)
        self.assertTrue(event["estimated"])

    @needs_yajl
    def test_a_saved_profile_keeps_the_marks(self):
        profile = self.hot("steps")
        summary = self.stdout
        self.execute([PLOGPERF, "view", "out.json", "summary,json:again.json"])
        self.assertEqual((self.profile("again.json"), self.stdout), (profile, summary))


@needs_mpi
class Polls(Budgeted):
    def polls(self, requests, *options, words=()):
        # The launcher's preload gives the core away in each poll, which would make the polls long.
        self.execute([*launcher(1), "env", "-u", "LD_PRELOAD", PLOGPERF, "run", "--view", "out.json", *options, "--",
                      PROGRAMS / "polls", str(requests), *words])
        self.calls = {name: int(count) for name, count in map(str.split, self.stdout.splitlines())}
        return self.profile()

    def assert_exact(self, profile, requests):
        for name, count in self.calls.items():
            event = profile.event(name)
            receives = ROUNDS * requests * (name in COMPLETING)
            self.assertEqual([event[key]["sum"] for key in ("count", "receives", "received_bytes")],
                             [count, receives, 12 * receives], name)
        self.assert_sums_hold(profile)

    def test_no_poll_that_completes_a_request_is_lost_and_each_site_has_its_own(self):
        for requests in 1, 4, 100:
            profile = self.polls(requests, "--budget", "0")
            self.assert_exact(profile, requests)
            for name, count in self.calls.items():
                event, sites = profile.event(name), [site for site in profile["sites"] if site["call"] == name]
                self.assertTrue(event["estimated"])
                self.assertEqual(sum(site["count"]["sum"] for site in sites), count)
                self.assertAlmostEqual(sum(site["time"]["sum"] for site in sites) / event["time"]["sum"], 1, delta=1e-3)
            self.assertEqual([only(site["count"]["sum"] for site in profile["sites"] if caller in site["callers"])
                              for caller in ("probe_left", "probe_right")], [60000, 30000])

    def test_only_polls_are_estimated_by_default_and_none_under_basic(self):
        for options, expected in ((), {*COMPLETING, "MPI_Iprobe"}), (("--basic",), set()):
            profile = self.polls(4, *options)
            self.assert_exact(profile, 4)
            found = {event["name"] for event in profile.stage(MAIN)["events"] if "estimated" in event}
            # A busy machine can keep some of them within the budget.
            self.assertEqual((found <= expected, bool(found)), (True, bool(expected)))

    def test_with_listeners_without_sites_and_with_threads(self):
        for options, words in (("--variance",), ()), (("--sites=off",), ()), ((), ("threaded",)):
            for requests in 4, 100:
                self.assert_exact(self.polls(requests, "--budget", "0", *options, words=words), requests)

    def test_an_excluded_poll_gives_its_receives_to_its_parent_and_counts_as_overhead(self):
        for requests in 4, 100:
            profile = self.polls(requests, "--exclude", "MPI_Test*,MPI_Iprobe", "--sample=off")
            self.assertEqual(profile.event_names(), ["MPI_Irecv"])
            self.assertEqual(profile.stage(MAIN)["received_bytes"]["sum"], 12 * len(COMPLETING) * ROUNDS * requests)
            least = 0.3 * profile["run"]["call_cost"] * sum(self.calls.values())
            self.assertGreaterEqual(profile["run"]["overhead"]["sum"], min(least, profile["run"]["time"]["sum"]))
