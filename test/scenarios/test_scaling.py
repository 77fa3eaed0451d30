"""plogperf scale."""

import json

from harness import BUILD, PLOGPERF, Case, fields, needs_mpi, needs_yajl
from test_sites import meet


@needs_yajl
@needs_mpi
class Scaling(Case):
    def save(self, name, ranks, parallel=12, serial=2, steps=10, elements=0, setup=0, threads=1, snapshots=False):
        def body(script):
            script.elements(elements), script.timed("Setup", setup)
            for _ in range(steps):
                with script.step():
                    script.timed("Parallel", parallel / ranks / threads), script.timed("Serial", serial)

        self.record(body, ranks, (f"-log_snapshot={name}" if snapshots else f"-log_view=json:{name}",),
                    environment={"OMP_NUM_THREADS": str(threads)})

    def scale(self, *words):
        self.execute([PLOGPERF, "scale", *words, "--json"])
        return json.loads(self.stdout)

    def assert_runs(self, study, **columns):
        for key, values in columns.items():
            self.assertEqual([round(run[key], 6) for run in study["runs"]], [round(each, 6) for each in values], key)

    def test_strong_scaling_in_any_order_with_repeats(self):
        self.save("1", 1), self.save("2", 2), self.save("4", 4, serial=2.5), self.save("4b", 4, serial=1.5)
        self.save("6", 6)
        study = self.scale("4", "6", "1", "4b", "2", "--html", "page.html")
        self.assert_runs(study, ranks=[1, 2, 4, 6], time=[140, 80, 50, 40], speedup=[1, 1.75, 2.8, 3.5],
                         efficiency=[1, 0.875, 0.7, 3.5 / 6], min_time=[140, 80, 45, 40], max_time=[140, 80, 55, 40],
                         repeats=[1, 1, 2, 1], core_hours=[each / 3600 for each in (140, 160, 200, 240)])
        self.assertEqual((study["scaling"], study["largest_efficient_ranks"], study["warnings"]), ("strong", 4, []))
        self.execute([PLOGPERF, "scale", "1", "2", "4", "4b", "6"])
        self.assertEqual(fields(self.stdout, "4 ranks"),
                         [["50.00 s", "2", "45.00 s", "55.00 s", "2.80", "70.0%", "0.05556"]])
        self.assertEqual(fields(self.stdout, "Main Stage: Serial"), [["20.00 s", "20.00 s", "16.67 s", "41.7%"]])
        self.assertNotIn("Parallel", self.stdout)
        self.assertIn("<td>16.67 s</td>", self.text("page.html"))

    def test_the_elements_or_a_flag_say_what_grows(self):
        self.save("1", 1, elements=100), self.save("2", 2, parallel=28, elements=100)
        self.assert_runs(self.scale("1", "2"), speedup=[1, 1.75], efficiency=[1, 0.875])
        self.assertEqual(self.scale("1", "2")["scaling"], "weak")
        self.assert_runs(self.scale("1", "2", "--strong"), speedup=[1, 0.875])
        self.save("3", 3, parallel=18, elements=50)
        self.assert_runs(self.scale("1", "3"), speedup=[1, 1.5 * 14 / 8])
        self.assertEqual([self.scale("1", "3", *flag)["scaling"] for flag in ((), ["--weak"])], ["mixed", "weak"])

    def test_runs_of_other_lengths_are_compared_by_the_step(self):
        self.save("1", 1, setup=500), self.save("2", 2, steps=30, setup=500)
        study = self.scale("1", "2")
        self.assert_runs(study, time=[14, 8], speedup=[1, 1.75])
        self.assertEqual(study["events"], [dict(name="Main Stage: Serial", first=2, last=2, excess=1)])

    def test_diff_gives_the_same_speed_up(self):
        self.save("1", 1, setup=100), self.save("2", 2, setup=120), self.save("long", 2, steps=30, setup=120)
        for other, speedup in ("2", 1.2), ("long", 1.75):
            self.assert_runs(self.scale("1", other), speedup=[1, speedup])
            self.execute([PLOGPERF, "diff", "1", other])
            self.assertRegex(self.stdout, rf"Speed-up +{speedup:.2f} on 2 times")

    def test_sizes_are_in_the_order_of_their_cores(self):
        self.save("8", 1, threads=8), self.save("2", 2), self.save("4", 2, threads=2)
        study = self.scale("8", "4", "2")
        self.assert_runs(study, cores=[2, 4, 8], efficiency=[1, 0.8, 4 / 7])
        self.assertEqual((study["largest_efficient_ranks"], study["largest_efficient_threads"]), (2, 2))

    def test_a_gate_refuses_unlike_runs_on_one_side(self):
        self.save("1", 1, elements=10), self.save("threads", 1, threads=8), self.save("larger", 1, elements=20)
        (self.folder / "other").write_text(self.text("1").replace('"program": "driver"', '"program": "another"'))
        for unlike in "threads", "larger", "other":
            self.execute([PLOGPERF, "diff", "1", unlike, "--versus", "1", "--fail-above=5"], status=2)
            self.assertIn(f"1 and {unlike} do not", self.stderr)

    def test_a_missing_snapshot_makes_no_smaller_job(self):
        self.save("1", 1, elements=30), self.save("kept", 3, elements=10, snapshots=True)
        (self.folder / "kept" / "rank-1.json").unlink()
        study = self.scale("1", "kept")
        self.assert_runs(study, ranks=[1, 3], speedup=[1, 14 / 6])
        self.assertEqual((study["scaling"], len(study["warnings"])), ("strong", 1))
        self.execute([PLOGPERF, "view", "kept", "page.html"])
        self.assertIn("<b>Missing</b> <span>rank 1</span>", self.text("page.html").split("</section>")[0])

    def test_pops_factors_and_the_site_that_stops_scaling(self):
        self.driver = (BUILD / "test" / "driver_wrapped",)
        for works, transfer in ([8], 0), ([4, 6], 2):
            self.record(lambda script: [meet(script, works, transfer) for _ in range(5)], len(works),
                        ("-log_sites", "-log_view", f"json:{len(works)}"))
        study = self.scale("1", "2")
        self.assertEqual({key: round(value, 6) for key, value in study["runs"][1]["factors"].items()},
                         dict(parallel=0.625, load_balance=0.833333, communication=0.75, serialization=1, transfer=0.75,
                              computation=0.8))
        self.assertEqual([(site["name"][:13], round(site["excess"], 6)) for site in study["sites"]],
                         [("MPI_Allreduce", 0.015)])

    def test_other_programs_get_a_warning_and_bad_requests_an_error(self):
        self.save("1", 1), self.save("2", 2), self.save("2b", 2)
        (self.folder / "other").write_text(self.text("2").replace('"program": "driver"', '"program": "another"'))
        self.assertEqual(len(self.scale("1", "other")["warnings"]), 1)
        self.assertIn('different programs: "driver", "another"', self.stderr)
        for words, said in (("1", "two or more"), ("2 2b", "two sizes"), ("1 absent", "absent: No such file"),
                            ("1 2 --weak --strong", "not both"), ("1 2 --html 2", "over the profile"),
                            ("1 2 --html /proc/no/x", "cannot be written")):
            self.execute([PLOGPERF, "scale", *words.split()], status=2)
            self.assertEqual((self.stdout, said in self.stderr), ("", True), self.stderr)
