"""The html report in a real browser."""

import browser
from harness import Case, needs_mpi
from sampled import PLANTED

HOSTILE = '</script><script>document.title = "taken"</script><!-- &amp; {{script}}'


def texts(page, selector):
    return [each.text for each in page.find_elements("css selector", selector) if each.is_displayed()]


def click(page, selector, text):
    next(each for each in page.find_elements("css selector", selector) if each.text == text).click()


@needs_mpi
class Page(Case):
    def setUp(self):
        def body(script):
            script.info(HOSTILE, HOSTILE)
            with script.stage("Time loop"):
                for step in range(20):
                    with script.step():
                        with script.event("Solve"):
                            script.wait(1), script.flops(100), script.timed("Inner", 3), script.timed("Inner", 1)
                        script.timed(HOSTILE, 1 + 2 * script.rank)

        super().setUp()
        self.record(body, 2, ("-log_view=page.html", "-log_variance"))
        self.page = self.folder / "page.html"

    def test_it_opens_quietly_sorts_and_zooms(self):
        with browser.opened(self.page) as page:
            self.assertEqual(texts(page, "#events td:first-child"), ["Solve", "Inner", HOSTILE])
            click(page, "#events th", "Self")
            self.assertEqual(texts(page, "#events td:first-child"), ["Inner", HOSTILE, "Solve"])
            click(page, "#events th", "Self")
            self.assertEqual(texts(page, "#events td:first-child"), ["Solve", HOSTILE, "Inner"])
            page.find_element("css selector", "[type=search]").send_keys("inn")
            self.assertEqual(texts(page, "#events td:first-child"), ["Inner"])

            def widths():
                frames = page.find_elements("css selector", ".frames button")
                return {each.text: round(each.rect["width"] / frames[0].rect["width"], 2) for each in frames}

            whole = {"Main Stage": 1, "Time loop": 1, "Solve": 0.71, "Inner": 0.57, HOSTILE: 0.29}
            self.assertEqual(widths(), whole)
            click(page, ".frames button", "Solve")
            self.assertEqual(widths(), {"Main Stage": 1, "Time loop": 1, "Solve": 1, "Inner": 0.8})
            click(page, ".frames button", "Main Stage")
            self.assertEqual(widths(), whole)

            self.assertEqual([len(page.find_elements("css selector", each)) for each in ("svg", "canvas")], [1, 1])
            self.assertIn(HOSTILE, texts(page, "#findings li")[0])
            self.assertEqual((page.title, page.get_log("browser"), browser.requests(page)),
                             ("PLog: driver, 2 ranks", [], [self.page.as_uri()]))

    def test_the_tables_need_no_script_and_dark_is_dark(self):
        with browser.opened(self.page, scripts=False, scheme="dark") as page:
            self.assertEqual(texts(page, "#events tr:first-child td")[:5],
                             ["Solve", "Time loop", "20", "100.0 s", "71.4%"])
            self.assertEqual(texts(page, "#flame h2"), [])
            self.assertEqual(page.find_element("tag name", "body").value_of_css_property("background-color"),
                             "rgba(20, 24, 31, 1)")


class SampledPage(Case):
    def test_it_draws_the_activity_and_the_stacks(self):
        self.execute([PLANTED, "phases", "-log_sample", "-log_view=page.html"])
        with browser.opened(self.folder / "page.html") as page:
            self.assertLessEqual({"compute", "formatting text", "blocked"}, set(texts(page, ".legend span")))
            click(page, "#stacks button", "medium")
            self.assertNotIn("snprintf", texts(page, "#stacks button"))
            self.assertTrue(any(name.startswith("medium (planted") for name in texts(page, "#functions td.name")))
            self.assertEqual(page.get_log("browser"), [])
