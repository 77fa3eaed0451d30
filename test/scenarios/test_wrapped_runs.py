"""Programs that make PLog calls of their own under the MPI wrappers, on a scripted clock."""

import csv
import os

from harness import BAD_OPTION, BUILD, LATE_FINALIZE, MAIN, PLOGPERF, Case, needs_mpi

MESSAGE, REDUCTION = 2, 3
LINKED = (BUILD / "test" / "driver_wrapped",)
RUN = (PLOGPERF, "run", "--", BUILD / "test" / "driver")
RUN_STATIC = (PLOGPERF, "run", "--", BUILD / "test" / "driver_static")
# This one has two copies of the library on purpose, so AddressSanitizer is to object only if they differ.
TWO_COPIES = f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:detect_odr_violation=1"
RUN_EXPORTING = ("env", TWO_COPIES, PLOGPERF, "run", "--", BUILD / "test" / "driver_exporting")


def allreduce(script, seconds, operation="sum", number="double"):
    script.allreduce_takes(round(seconds * 1e9))
    script.MPI_Allreduce(operation, number)
    script.allreduce_takes(0)


@needs_mpi
class Nesting(Case):
    driver = LINKED

    def sums(self, row, *keys):
        return [row[key]["sum"] for key in keys]

    def test_a_call_is_timed_under_what_is_open_and_counts_by_hand_are_ignored(self):
        def body(script):
            with script.stage("S"), script.event("Solve"):
                script.wait(1)
                script.send(1000), script.receive(1000), script.reduction()
                allreduce(script, 2 + script.rank)
                script.MPI_Sendrecv_replace(100)

        for self.driver in LINKED, RUN, RUN_STATIC, RUN_EXPORTING:
            with self.subTest(self.driver[-1].name):
                profile = self.record(body, 2)
                self.assert_stat(profile.node("S", "Solve", "MPI_Allreduce")["time"], [2, 3])
                self.assert_stat(profile.event("Solve", "S")["self"], [1, 1])
                self.assertEqual(self.sums(profile.event("Solve", "S"), "messages", "bytes", "received_bytes",
                                           "reductions", "quantity"), [2, 200, 200, 2, 0])
                self.assertEqual((self.stdout, self.stderr, self.files()), ("", "", ["out.json"]))

    def test_an_excluded_call_gives_its_time_and_traffic_to_its_parent_but_not_its_quantity(self):
        def body(script):
            with script.event("Solve"):
                allreduce(script, 2)
                script.MPI_Sendrecv_replace(100)

        profile = self.record(body, 2, ("-log_view", "json:out.json", "-log_exclude", "mpi"))
        self.assertEqual(profile.event_names(), ["Solve"])
        self.assertEqual(self.sums(profile.event("Solve"), "self", "bytes", "reductions", "quantity"), [4, 200, 2, 0])

    def test_pcontrol_is_one_pause_beside_the_programs_own(self):
        def body(script):
            script.MPI_Pcontrol(0), script.MPI_Pcontrol(0)
            allreduce(script, 1)
            script.pause(), script.MPI_Pcontrol(1)
            allreduce(script, 2)
            script.resume(), script.MPI_Pcontrol(1)
            allreduce(script, 4)

        profile = self.record(body, 2)
        self.assert_stat(profile["run"]["paused"], [3, 3])
        self.assert_stat(profile.event("MPI_Allreduce")["time"], [4, 4])
        self.assertEqual(profile.warned(), [])

    def test_an_event_of_the_calls_own_name_is_the_same_call(self):
        def body(script):
            script.begin("MPI_Allreduce")
            allreduce(script, 2)
            script.end_with("MPI_Allreduce", 1, 24)

        event = self.record(body, 2).event("MPI_Allreduce")
        self.assertEqual(self.sums(event, "count", "time", "reductions", "quantity"), [2, 4, 2, 48])

    def counters(self):
        lines = [line for line in self.text("case_csv.TU").splitlines() if not line.startswith("#")]
        rows = [{key.strip(): value.strip() for key, value in row.items()}
                for row in csv.DictReader(lines, delimiter="\t")]
        keys = "count", "total time", "time alone", "tps_max", "Quantity"
        return {row["Counter_name"]: [float(row[key]) for key in keys] for row in rows
                if row["Overall_simulation_step"] == "Time loop statistics" and float(row["count"])}

    def test_wrapped_calls_fill_trusts_rows_and_are_not_counted_twice(self):
        def body(script):
            script.kind("Norm", REDUCTION), script.kind("Swap", MESSAGE)
            for step in 1, 2:
                with script.step():
                    script.wait(10)
                    allreduce(script, step)
                    allreduce(script, 3, "max", "int")
                    with script.event("Norm"):
                        allreduce(script, 4, "min", "float")
                    with script.event("MPI_sumdouble"):
                        script.wait(1)
                        allreduce(script, 5, "max", "int")
                    script.begin("Swap")
                    script.MPI_Sendrecv_replace(100)
                    script.end_with("Swap", 1, 100)
                    script.MPI_Recv() if script.rank else script.MPI_Send(400)
                    script.MPI_Bcast(1000)

        self.record(body, 2, ("-log_view", "tu:case,tu_csv:case"))
        self.assertEqual(self.counters(), {
            "Total time": [1, 49, 0, 0, 0], "Time loop": [2, 49, 20, 25, 0],
            "MPI_sumdouble": [4, 3 + 12, 3 + 12, 2 + 6, 48], "MPI_maxint": [2, 6, 6, 3, 24],
            "MPI_minfloat": [2, 8, 8, 4, 24], "Norm": [2, 8, 0, 4, 0], "Swap": [2, 0, 0, 0, 200],
            "MPI_send_recv": [2, 0, 0, 0, 200], "MPI_send": [1, 0, 0, 0, 400], "MPI_recv": [1, 0, 0, 0, 400],
            "MPI_broadcast": [2, 0, 0, 0, 1000]})
        overview = self.text("case.TU")
        self.assertNotIn("Custom_counter::MPI", overview)
        self.assertRegex(overview, r"Other operations +\| 24.5 ")
        self.assertRegex(overview, r"allreduce per time step +4\b")
        self.assertRegex(overview, r"Average of the fraction .*: +59.1837 ")
        self.assertRegex(overview, r"Average message size: +0.2 ")

    def test_a_collective_on_one_rank_is_timed_but_is_no_communication(self):
        def body(script, real_ones):
            script.split(script.rank)
            for _ in range(2):
                with script.step():
                    script.allreduce_takes(10**9)
                    for comm in ["self", "part"] * 20 + ["world"] * real_ones:
                        script.MPI_Allreduce("sum", "double", comm)
                    script.allreduce_takes(0)
            script.free_part()

        for real_ones in 0, 10:
            profile = self.record(lambda script: body(script, real_ones), 2,
                                  ("-log_view", "json:out.json", "-log_view", "tu:case,tu_csv:case"))
            calls = 2 * (40 + real_ones)
            self.assertEqual([profile.event("MPI_Allreduce")[key]["mean"] for key in ("count", "time", "reductions")],
                             [calls, calls, 2 * real_ones])
            self.assertEqual(self.counters().get("MPI_sumdouble", [0, 0])[:2], [2 * real_ones] * 2)
            self.assertEqual(profile["findings"], [])
            if real_ones:
                self.assertRegex(self.text("case.TU"), r"(?s)allreduce per time step +10\b")
                self.assertRegex(self.text("case.TU"), r"Average of the fraction .*: +20 ")

        mostly_real = self.record(lambda script: body(script, 60), 2)
        self.assertEqual([(finding["kind"], finding["cost"]) for finding in mostly_real["findings"]],
                         [("reductions", 120)])

    def test_reports_say_when_messages_were_not_counted(self):
        views = ("-log_view", "summary:a,ascii_info:b,tu:c,tu_csv:d,json:out.json")
        for self.driver, by_hand, counted in (Case.driver, 0, False), (Case.driver, 1, True), (LINKED, 0, True):
            self.record(lambda script: by_hand and script.send(8), 2, views)
            for name in "a", "b", "c.TU", "d_csv.TU":
                self.assertEqual("messages were not counted" in self.text(name), not counted)
            self.assertEqual("messages" in self.profile()["run"]["not_measured"], not counted)


@needs_mpi
class OneReport(Case):
    driver = RUN

    def reports(self):
        return self.stdout.count("PLog summary")

    def test_a_program_that_initializes_gets_the_summary_once_and_owns_the_run(self):
        def write(script):
            script.mpi_init()
            script.MPI_Bcast(1)
            script.option("sync"), script.info("key", "value"), script.scripted_clock(0), script.set_comm("world")
            script.initialize()
            self.syncs = script.sync("A", "world")
            script.timed("A", 2)
            script.finalize()
            script.MPI_Bcast(1)
            script.mpi_finalize()

        for self.driver in RUN, RUN_STATIC:
            self.drive(write, 2)
            self.assertEqual((self.reports(), self.stderr, self.syncs.value), (1, "", 1))
            self.assertRegex(self.stdout, r"(?s)key +value.*Run time +2.000 s")
            self.assertNotIn("MPI_Bcast", self.stdout)

    def test_a_program_that_prints_its_own_report_gets_no_second(self):
        self.record(lambda script: script.view("summary"), 2, ())
        self.assertEqual(self.reports(), 1)

    def test_events_without_an_initialize_are_in_the_wrappers_run(self):
        def write(script):
            script.mpi_init()
            with script.event("Library"):
                script.MPI_Bcast(10)
            script.option("view", "json:out.json")
            script.mpi_finalize()

        for self.driver in RUN, RUN_STATIC:
            self.drive(write, 2)
            self.assertEqual((self.profile().paths(), self.stdout + self.stderr),
                             ([(), ("Library",), ("Library", "MPI_Bcast")], ""))

    def test_initialized_before_mpi_the_ranks_join_in_mpi_init(self):
        def write(script):
            script.scripted_clock(0), script.initialize(), script.mpi_init()
            self.syncs = script.sync("A", "world")
            script.mpi_finalize()
            script.finalize(error=LATE_FINALIZE)

        for self.driver in RUN, LINKED:
            self.drive(write, 2, ["-log_view=out.json", "-log_sync"])
            self.assertEqual((self.files(), self.profile()["run"]["ranks"], self.syncs.value), (["out.json"], 2, 1))
            self.assertEqual(self.profile().event_names(MAIN), ["MPI_Init_thread", "A (sync)"])

    def test_ranks_that_never_initialize_neither_hang_nor_report(self):
        def write(script):
            script.mpi_init(), script.split(int(script.rank > 0))
            if script.rank > 0:
                script.set_comm("part"), script.initialize(), script.finalize()
            script.free_part(), script.mpi_finalize()

        for self.driver in RUN, LINKED:
            self.drive(write, 3, environment={"PLOG_VIEW": "summary"})
            self.assertEqual((self.reports(), self.stderr), (1, ""))
            self.assertIn(", 2 ranks\n", self.stdout)

    def test_a_bad_option_is_printed_once_and_still_returned(self):
        options = {"PLOG_THRESHOLD": "much", "PLOG_VIEW": "json:out.json,csv:/proc/no/file"}
        self.record(lambda script: None, 2, (), BAD_OPTION, environment=options)
        self.assertEqual((len(self.printed_warnings()), [each[2] for each in self.profile().warned()]), (2, [1, 1]))

    def test_an_exit_without_mpi_finalize_leaves_each_ranks_report(self):
        self.drive(lambda script: (script.mpi_init(), script.MPI_Bcast(1), script.fail()), 1,
                   environment={"PLOG_VIEW": "out.json"}, status=None)
        self.assertEqual(self.profile("out.json.0").warned(), [("late_finalize", "MPI_Finalize", 1, 0)])
