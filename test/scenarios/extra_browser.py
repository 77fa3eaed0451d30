"""The html pages in real browsers."""

import json

import browser
import test_gpu
from harness import BUILD, PLOGPERF, Case, fields, needs_mpi
from sampled import PLANTED
from selenium.webdriver import Keys
from test_page import gpu_steps

HOSTILE = '</script><script>document.title = "taken"</script><!-- &amp; {{script}}'
EVENTS = "#events .table:nth-of-type(2)"


def elements(page, selector):
    return page.find_elements("css selector", selector)


def texts(page, selector):
    return [each.text for each in elements(page, selector) if each.is_displayed()]


def click(page, selector, text):
    next(each for each in elements(page, selector) if each.text == text).click()


def reading(figure, *keys):
    """A key that moves nothing still gives the chart the focus."""
    figure.find_element("css selector", "svg").send_keys(*keys or [Keys.F2])
    return figure.find_element("css selector", "output").text


def spiking_run(script):
    script.info(HOSTILE, HOSTILE), script.pop(error=None)
    with script.stage("Time loop"):
        for step in range(20):
            with script.step():
                late = 30 * (step == 7)
                with script.event("Solve"):
                    script.wait(1 + late * script.rank), script.flops(100)
                    script.timed("Inner", 3), script.timed("Inner", 1)
                script.timed("MPI_sumdouble", late * (1 - script.rank)), script.timed(HOSTILE, 2)
                script.step_value("dt", step / 4 - 1)


@needs_mpi
class Chromium(Case):
    opened = staticmethod(browser.opened)

    def spike(self):
        self.record(spiking_run, 2, ("-log_view=page.html,out.txt,out.json", "-log_variance"), finalize_error=None)
        return self.folder / "page.html"

    def assert_finished_quietly(self, page):
        """The list of contents is the last thing that the script makes."""
        self.assertTrue(elements(page, "nav a"))
        self.assertNotRegex(page.execute_script("return [...document.querySelectorAll('figure')].map(f => f.outerHTML"
                                                ".replace(/data:[^\"]*/g, '')).join()"), "NaN|undefined|Infinity")
        if page.name == "chrome":
            self.assertEqual((page.get_log("browser"), len(browser.requests(page))), ([], 1))

    def test_tables_sort_and_filter_also_after_back(self):
        with self.opened(self.spike()) as page:
            self.assert_finished_quietly(page)
            self.assertEqual(page.title, "PLog: driver, 2 ranks")
            self.assertIn("empty_pop", texts(page, "#findings")[0])
            names = f"{EVENTS} td:first-child"
            self.assertEqual(texts(page, names), ["Solve", "Inner", HOSTILE, "MPI_sumdouble"])
            click(page, f"{EVENTS} th", "Self")
            self.assertEqual(texts(page, names), ["Inner", HOSTILE, "Solve", "MPI_sumdouble"])
            elements(page, "[type=search]")[0].send_keys(" inn ")
            self.assertEqual(texts(page, names), ["Inner"])
            page.get((self.folder / "out.txt").as_uri()), page.back()
            page.execute_async_script(browser.AFTER_FIRST_PAINT)
            kept = elements(page, "[type=search]")[0].get_attribute("value")
            self.assertEqual(len(texts(page, names)), 1 if kept else 4)
            elements(page, "[type=search]")[0].send_keys(Keys.END, "zz")
            self.assertRegex(texts(page, "#events [role=status]")[0], '^Nothing matches ".*zz".$')

    def test_zooming_keeps_the_focus_and_escape_goes_out(self):
        with self.opened(self.spike()) as page:
            def widths():
                frames = elements(page, "#flame button")
                return {each.text: round(each.rect["width"] / frames[0].rect["width"], 2) for each in frames}

            whole = {"Main Stage": 1, "Time loop": 1, "Solve": 0.68, "Inner": 0.47, HOSTILE: 0.24,
                     "MPI_sumdouble": 0.09}
            self.assertEqual(widths(), whole)
            next(each for each in elements(page, "#flame button") if each.text == "Solve").send_keys(Keys.ENTER)
            self.assertEqual((widths(), page.switch_to.active_element.text),
                             ({"Main Stage": 1, "Time loop": 1, "Solve": 1, "Inner": 0.7}, "Solve"))
            page.switch_to.active_element.send_keys(Keys.ESCAPE)
            self.assertEqual((widths(), page.switch_to.active_element.text), (whole, "Solve"))

    def test_a_finding_leads_to_the_rank_that_was_late(self):
        with self.opened(self.spike()) as page:
            self.assertIn('step 8, at 37.00 s. The spike finding traces it to "Solve" on rank 1.',
                          texts(page, "#steps")[0])
            click(page, f"{EVENTS} a", "Inner")
            self.assertEqual(texts(page, "#chosen figcaption"), ["Inner by rank", "Inner by step"])
            click(page, "#findings a", "Solve by rank")
            by_rank, by_step = elements(page, "#chosen figure")
            self.assertEqual([reading(by_rank), reading(by_rank, Keys.LEFT), reading(by_step)],
                             ["rank 1: 130.0 s", "rank 0: 100.0 s",
                              "step 8: time on the slowest rank 35.00 s, mean self time 16.00 s"])
            self.assertEqual(reading(elements(page, "#steps figure")[1], Keys.RIGHT),
                             "step 2: -0.75, from -0.75 to -0.75")

    def test_a_long_run_shows_a_step_that_was_not_kept_and_a_residual(self):
        def body(script):
            for step in range(1, 5001):
                with script.step():
                    script.timed("Solve", 500 if step == 4001 else 1)
                    script.step_value("residual", 10 ** (-step / 500))

        self.record(body, 0, ("-log_view=page.html",))
        with self.opened(self.folder / "page.html") as page:
            self.assert_finished_quietly(page)
            self.assertRegex(texts(page, "#chosen")[0], r"\d+ of the 5000 steps. The worst is step 4001, at 500.0 s")
            self.assertIn("worst: step 4001", texts(page, "#chosen text"))
            self.assertLessEqual({"Value, logarithmic", "1e-10", "1"}, set(texts(page, "#steps text")))

    def test_the_scripts_numbers_are_the_summarys(self):
        times = [0, 12e-9, 999.94e-9, 1e-6, 0.99996e-3, 0.0123456, 9.9996, 123.456, 98765.4]
        self.record(lambda script: [script.timed(f"E{at}", time) for at, time in enumerate(times)], 0,
                    ("-log_view=page.html,out.txt,out.json",))
        with self.opened(self.folder / "page.html") as page:
            kept = [self.profile().event(f"E{at}")["time"]["sum"] for at in range(len(times))]
            self.assertEqual(page.execute_script("return arguments[0].map(seconds)", kept),
                             [fields(self.text("out.txt"), f"E{at}")[0][1] for at in range(len(times))])

    def test_it_fits_420_pixels_in_the_dark_and_names_stay_in_view(self):
        (self.folder / "frame.html").write_text(f'<iframe src="{self.spike().name}" width="420" height="700">')
        with self.opened(self.folder / "frame.html", scheme="dark") as page:
            page.switch_to.frame(0)
            self.assertEqual(page.execute_script("const root = document.documentElement;"
                                                 "return root.scrollWidth - root.clientWidth"), 0)
            self.assertRegex(elements(page, "body")[0].value_of_css_property("background-color"), r"\(20, 24, 31")
            cells = elements(page, f"{EVENTS} tbody td")[:2]
            before = [cell.rect["x"] for cell in cells]
            page.execute_script("arguments[0].scrollLeft = 100", elements(page, f"{EVENTS} .scroller")[0])
            self.assertEqual([round(was - cell.rect["x"]) for was, cell in zip(before, cells)], [0, 100])

    def test_the_tables_need_no_script(self):
        with self.opened(self.spike(), scripts=False) as page:
            self.assertEqual(texts(page, f"{EVENTS} tr:first-child td")[:4], ["Solve", "20", "115.0 s", "67.6%"])
            self.assertEqual(texts(page, "#flame h2"), [])

    def test_samples(self):
        self.execute([PLANTED, "phases", "-log_sample", "-log_view=page.html"])
        with self.opened(self.folder / "page.html") as page:
            self.assert_finished_quietly(page)
            self.assertLessEqual({"compute", "formatting text", "blocked"}, set(texts(page, "#activity .legend span")))
            elements(page, "#stacks input")[0].send_keys("MEDIUM")
            self.assertEqual(texts(page, "#stacks .match"), ["medium"])
            click(page, "#stacks button", "medium")
            self.assertNotIn("snprintf", texts(page, "#stacks button"))

    def test_a_gpu_run(self):
        self.libraries = test_gpu.Hip.libraries
        test_gpu.OnStandIn.run_on_device(self, gpu_steps, 0, ("-log_view=page.html",))
        with self.opened(self.folder / "page.html") as page:
            self.assert_finished_quietly(page)
            self.assertLessEqual({"Device time", "GPU copies in Main Stage"}, set(texts(page, "th")))

    def test_100000_steps(self):
        self.execute([BUILD / "tutorials" / "heat", "-n", "8", "-steps", "100000", "-log_view=page.html"])
        self.assertLess(len(self.text("page.html")), 1e6)
        with self.opened(self.folder / "page.html") as page:
            self.assert_finished_quietly(page)
            self.assertRegex(texts(page, "#steps .hint")[0], r"^The chart has \d+ of the 100000 steps")

    def test_4096_ranks(self):
        self.record(lambda script: script.timed("Solve", 1), 0, ("-log_snapshot=kept",))
        own = json.loads(self.text("kept/rank-0.json"))
        for rank in range(4096):
            own["snapshot"].update(rank=rank, ranks=4096)
            own["columns"]["events"]["time"] = [1e9 * (1 + (rank == 3000))]
            sent = [[1000 * (band == (rank // 16 + 1) % 256) for band in range(256)]]
            own["traffic"] = dict(world_ranks=4096, first_band=rank // 16, messages=sent, bytes=sent,
                                  sizes=[dict(up_to=1, messages=1000, bytes=1000)])
            (self.folder / "kept" / f"rank-{rank}.json").write_text(json.dumps(own))
        self.execute([PLOGPERF, "view", "kept", "page.html"])
        self.assertLess(len(self.text("page.html")), 1e6)
        with self.opened(self.folder / "page.html") as page:
            self.assert_finished_quietly(page)
            self.assertEqual(reading(elements(page, "#chosen figure")[0]), "ranks 2992-3007: 1.063 s, at most 2.000 s")
            self.assertEqual(reading(elements(page, "#sites .square")[0], Keys.DOWN, Keys.RIGHT),
                             "ranks 16-31 to ranks 32-47: 16.00 kB in 16000 messages")

    def test_a_scaling_study(self):
        for ranks in 1, 2, 4:
            self.record(lambda script: script.timed("Solve", 1 + 8 / ranks), ranks, (f"-log_view={ranks}.json",))
        self.execute([PLOGPERF, "scale", "1.json", "2.json", "4.json", "--html", "page.html"])
        with self.opened(self.folder / "page.html") as page:
            self.assertEqual([reading(figure, Keys.END) for figure in elements(page, "figure")],
                             ["4 cores: measured 3.00, ideal 4.00", "4 cores: measured 75.0%, threshold 70.0%",
                              "4 cores: mean 3.000 s"])


class Firefox(Chromium):
    opened = staticmethod(browser.opened_in_firefox)
