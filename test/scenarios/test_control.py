"""Spans, nested and per-stage deactivation, PETSc's pause of events, fields, device time by hand and long names."""

from harness import BAD_ARGUMENT, EMPTY_POP, END_WITHOUT_BEGIN, LEFT_OPEN, MAIN, TO_JSON, Case


def figures(row, *keys):
    return [row[key]["sum"] for key in keys or ("count", "time", "self")]


class Spans(Case):
    def test_a_span_ends_on_any_thread_and_stays_out_of_the_tree(self):
        def body(s):
            for _ in range(3):
                s.span_begin("Task", 0), s.wait(2), s.worker(1).span_end(0), s.timed("Other", 3)
        profile = self.record(body)
        self.assertEqual((figures(profile.event("Task")), profile.paths()), ([3, 6, 0], [(), ("Other",)]))
        self.assertEqual((figures(profile.stage(MAIN), "time", "untimed"), profile.warned()), ([15, 6], []))

    def test_overlapping_spans_are_summed_in_the_stage_where_each_began(self):
        def body(s):
            with s.stage("S"):
                s.span_begin("Task", 0), s.wait(1), s.worker(1).span_begin("Task", 1)
            s.wait(2), s.span_end(0), s.wait(4), s.span_end(1)
        self.assertEqual(figures(self.record(body).event("Task", "S")), [2, 3 + 6, 0])

    def test_a_stale_handle_does_not_end_the_span_that_took_its_place(self):
        def body(s):
            s.span_begin("A", 0), s.span_end(0), s.span_begin("B", 1), s.span_end(0, error=END_WITHOUT_BEGIN), s.wait(5)
        self.assertEqual(figures(self.record(body, finalize_error=LEFT_OPEN).event("B")), [1, 5, 0])


class Deactivation(Case):
    def test_pushes_nest_and_outlast_an_activation(self):
        def body(s):
            s.deactivate_push("A"), s.deactivate_push("A"), s.timed("A", 1), s.deactivate_pop("A"), s.activate("A")
            s.timed("A", 2), s.deactivate_pop("A"), s.timed("A", 4), s.deactivate_pop("A", error=END_WITHOUT_BEGIN)
            s.timed("A", 8)
        self.assertEqual(figures(self.record(body).event("A")), [2, 12, 12])

    def test_one_stage_on_every_thread(self):
        def body(s):
            s.active_in("S", "A", 0), s.timed("A", 1)
            with s.stage("S"):
                s.timed("A", 2), s.worker(1).timed("A", 4), s.active_in("S", "A", 1), s.timed("A", 8)
        profile = self.record(body)
        self.assertEqual([figures(profile.event("A", stage)) for stage in (MAIN, "S")], [[1, 1, 1], [1, 8, 8]])


class Pause(Case):
    def test_what_is_open_waits_and_the_rest_goes_to_main_stage(self):
        def body(s):
            with s.stage("S"), s.event("A"):
                s.wait(1), s.flops(1), s.events_pause(), s.events_pause(), s.wait(2), s.events_resume()
                with s.event("A"):
                    s.wait(4), s.flops(4)
                s.pop(error=EMPTY_POP), s.end("A", error=END_WITHOUT_BEGIN), s.events_resume(), s.wait(8)
        profile = self.record(body)
        self.assertEqual([figures(profile.event("A", stage), "count", "time", "flops") for stage in ("S", MAIN)],
                         [[1, 9, 1], [1, 4, 4]])
        self.assertEqual([figures(profile.stage(stage), "count", "time") for stage in ("S", MAIN)], [[1, 9], [1, 6]])


class Fields(Case):
    def test_petscs_formats_have_them_as_petsc_does(self):
        def body(s):
            s.timed("A", 1), s.dof("A", 0, 5), s.dof("A", 0, 100), s.field_error("A", 1, 0.25)
            s.dof("A", 8, 1, error=BAD_ARGUMENT), s.field_error("A", 0, -1, error=BAD_ARGUMENT)
        self.record(body, arguments=(*TO_JSON, "-log_view", ":a.csv:ascii_csv,:a.py:ascii_info_detail"))
        dofs, errors, data = [100] + [-1] * 7, [-1, 0.25] + [-1] * 6, {}
        self.assertEqual(list(map(float, self.text("a.csv").splitlines()[-1].split(",")[9:])), dofs + errors)
        exec(self.text("a.py"), data)
        self.assertEqual([data["Stages"][MAIN]["A"][0][key] for key in ("dof", "error")], [dofs, errors])


class DeviceTime(Case):
    def test_it_goes_to_the_event_the_stage_and_the_step(self):
        def body(s):
            for seconds in 1, 3:
                with s.step(), s.event("Outer"), s.event("Kernel"):
                    s.wait(5), s.gpu_time_add(seconds)
            s.gpu_time_add(-1, error=BAD_ARGUMENT)
        profile = self.record(body)
        self.assertEqual([row["gpu_time"]["sum"] for row in (profile.event("Outer"), profile.stage(MAIN))], [4, 4])
        self.assertEqual([profile["steps"]["gpu_time"][key] for key in ("min", "max", "max_step")], [1, 3, 2])


class LongNames(Case):
    def test_they_keep_their_ends_and_stay_distinct(self):
        fillings = ("k" * 900, "\N{EURO SIGN}" * 300)
        names = [f"begin{filling}{middle}{filling}end" for filling in fillings for middle in "aA"]

        def body(s):
            for seconds, name in enumerate(names * 2):
                s.region_begin(name), s.wait(seconds), s.region_end(name)
        profile = self.record(body)
        self.assertEqual([figures(event) for event in profile.stage(MAIN)["events"]],
                         [[2, time, time] for time in (4, 6, 8, 10)])
        for name in profile.event_names():
            self.assertRegex(name, r"^begin(.)\1+\.\.\.[0-9a-f]{16}\.\.\.\1+end$")
            self.assertLessEqual(len(name.encode()), 1024)
        self.assertEqual(profile.warned(), [])
