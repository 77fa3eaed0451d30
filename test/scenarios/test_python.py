"""The Python package, without MPI."""

import importlib.util
import os
import sys
import textwrap
import unittest

from harness import BUILD, MAIN, PLOGPERF, SOURCE, Case

PYTHON = os.environ.get("TEST_PYTHON")
PATH = {"PYTHONPATH": str(BUILD / "python")}


@unittest.skipUnless(PYTHON, "built without the Python package")
class Scripted(Case):
    def script(self, text, *before, python=PYTHON, status=0, **environment):
        (self.folder / "script.py").write_text(textwrap.dedent(text))
        self.execute([*before, python, "script.py"], {**PATH, "PLOG_VIEW": "out.json", **environment}, status)

    def counts(self):
        profile = self.profile()
        self.assertEqual(profile.warned(), [])
        return {"/".join(node["path"][1:]): node["count"]["sum"] for node in profile["tree"][1:]}


class Package(Scripted):
    def test_methods_classes_and_copies(self):
        self.script("""
            import copy, pickle, plogperf, unittest
            work = plogperf.event("Work")
            class Solver:
                @work
                @staticmethod
                def alone(value): return value
                @work
                @classmethod
                def kind(cls): return cls
            assert (Solver().alone(1), Solver().kind()) == (1, Solver)
            unittest.TestCase().assertRaises(TypeError, work, Solver)
            with pickle.loads(pickle.dumps(work)): pass
            with copy.deepcopy(plogperf.stage("Loop")), copy.deepcopy(work): pass
            """)
        self.assertEqual(self.counts(), {"Work": 3, "Loop": 1, "Loop/Work": 1})

    def test_an_interrupted_program_has_its_report(self):
        self.script("""
            import plogperf
            with plogperf.event("Work"):
                raise KeyboardInterrupt
            """, status=None)
        self.assertEqual(self.counts(), {"Work": 1})

    def test_scopes_end_however_they_are_left(self):
        self.script("""
            import sys, plogperf
            @plogperf.event("Recurse", group="Mine", kind="solver")
            def recurse(depth):
                "Its help."
                plogperf.flops(1)
                return depth and 1 + recurse(depth - 1)
            assert (recurse(1), recurse.__doc__) == (1, "Its help.")
            with plogperf.stage("Loop"):
                for number in plogperf.steps(range(9), start=5):
                    try:
                        with plogperf.event("Fails"):
                            raise KeyError
                    except KeyError:
                        if number == 2:
                            break
                with plogperf.paused(), plogperf.event("Unseen"):
                    pass
                assert plogperf.event("Fails").metric("count") == plogperf.event("Fails").reduce("count").max == 3
                sys.exit(3)""", status=3)
        self.assertEqual(self.counts(), {"Recurse": 1, "Recurse/Recurse": 1, "Loop": 1, "Loop/Fails": 3})
        profile = self.profile()
        self.assertEqual([profile.event("Recurse")[key] for key in ("class", "kind")], ["Mine", "solver"])
        self.assertEqual((profile["history"]["step"], "finished" in profile["run"]), ([5, 6, 7], False))

    def test_threads_generators_and_coroutines(self):
        self.script("""
            import asyncio, concurrent.futures, plogperf
            @plogperf.event("Work")
            def work(item):
                plogperf.flops(item)
            @plogperf.event("Produce")
            def produce():
                return (yield 1) + (yield 2)
            @plogperf.event("Fetch")
            async def fetch():
                await asyncio.sleep(0)
            async def fetch_all():
                await asyncio.gather(fetch(), fetch())
            def consume():
                assert (yield from produce()) == 7
            consumer = consume()
            for value in None, 3, 4:
                work(0), next(iter(lambda: consumer.send(value), None), None)
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                list(pool.map(work, range(100)))
            asyncio.run(fetch_all())""")
        self.assertEqual(self.counts(), {"Work": 103, "Produce": 3})
        self.assertEqual([self.profile().event("Work")["flops"]["sum"], self.profile().event("Fetch")["count"]["sum"]],
                         [4950, 2])

    def test_mistakes_raise_or_warn(self):
        self.script("""
            import plogperf, unittest
            for mistake, error in ((lambda: plogperf.event(print), TypeError), (lambda: plogperf.flops("1"), TypeError),
                                   (lambda: plogperf.event("A").metric("speed"), ValueError),
                                   (lambda: plogperf.get_option("colour"), KeyError)):
                unittest.TestCase().assertRaises(error, mistake)
            plogperf.flops(-1)""")
        self.assertEqual([each[:2] for each in self.profile().warned()], [("bad_argument", "PLogFlops")])

    def test_under_plogperf_run_there_is_one_report_with_samples(self):
        self.script("import plogperf\nwith plogperf.event('A'): sum(range(10**7))", PLOGPERF, "run", "--view",
                    "summary,out.json", "--")
        self.assertEqual((self.stdout.count("PLog summary"), self.counts(), self.stderr), (1, {"A": 1}, ""))
        self.assertIn("sampling", self.profile())

    @unittest.skipUnless(importlib.util.find_spec("pandas") and sys.version_info >= (3, 10), "needs pandas")
    def test_the_tutorial_loads_into_pandas_in_another_python_and_loading_starts_no_run(self):
        self.execute([PYTHON, SOURCE / "tutorials" / "relax.py"], {**PATH, "PLOG_VIEW": "run.json,steps_csv:steps.csv"})
        self.script("""
            import pandas, plogperf, unittest
            profile = plogperf.load("run.json")
            sweep = profile.events.set_index(["stage", "name"]).loc["Time loop", "Sweep"]
            assert (sweep["count"], sweep["flops_sum"]) == (100, 100 * 2 * 1998), sweep
            pandas.testing.assert_frame_equal(profile.steps, pandas.read_csv("steps.csv"))
            assert profile.steps["residual_max"][0] == 0.5
            assert profile.functions["self"].sum() == profile.sites["wait"].sum() == 0
            unittest.TestCase().assertRaisesRegex(ValueError, "steps.csv is not whole JSON", plogperf.load, "steps.csv")
            """, python=sys.executable)
        self.assertNotIn("out.json", self.files())
        self.assertEqual(self.profile("run.json").stage_names(), [MAIN, "Start-up", "Time loop"])
