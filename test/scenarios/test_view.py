"""plogperf view: a saved profile gives the bytes that its run wrote, and a damaged one a message."""

import copy
import json
import os
import random
import unittest

import test_gpu
from harness import BUILD, EMULATOR, PLOGPERF, RANK_COUNTS, SANITIZED, SOURCE, TO_JSON, Case, needs_yajl, needs_mpi
from test_fixtures import saved_run
from test_property import Sequence
from test_variance import with_slow_patch

FORMATS = ("summary", "tree", "detail", "csv", "json", "tu", "tu_csv", "ascii_info", "ascii_csv", "ascii_info_detail",
           "flamegraph", "html")
FIXTURE = SOURCE / "test" / "fixtures" / "profile-v1.json"
OPTIONS = ("-log_per_rank", "-log_threshold=2")


def specs(folder):
    return ",".join(f"{name}:{folder}/{name}" for name in FORMATS)


def varied_run(script):
    saved_run(script)
    script.info("Another", "<b>\n"), script.elements(10 + script.rank), script.stage_visible("Hidden", 0)
    script.send(0), script.to_gpu(100), script.gpu_flops(5)
    with script.stage("Hidden"):
        script.timed("Secret", 1)
        with script.stage(f"Only on {script.rank}"):
            script.timed("Z", 2), script.timed('a "b"; \u00e9\x1b', 0.001), script.create(f"Class {script.rank}", 8)
    script.worker(1).timed("On a worker", 3), script.pause(), script.wait(1), script.resume()
    with_slow_patch(1)(script)


@needs_yajl
class SameBytes(Case):
    def assert_same(self, saved="run/json", options=OPTIONS):
        self.execute([PLOGPERF, "view", saved, specs("again"), *options])
        names = os.listdir(self.folder / "run")
        self.assertEqual((len(names), self.stdout, self.stderr), (len(FORMATS), "", ""))
        for name in names:
            self.assertEqual(self.text(f"again/{name}"), self.text(f"run/{name}"), name)

    def test_every_format(self):
        for ranks in RANK_COUNTS:
            self.record(varied_run, ranks, ("-log_view", specs("run"), *OPTIONS, "-log_variance", "-log_memory",
                                            "-log_counters=rusage", "-log_skip_steps=1"))
            self.assert_same()

    def test_random_runs(self):
        for seed in range(12):
            def write(script):
                script.scripted_clock(0)
                if ranks:
                    script.mpi_init()
                for option in ("view", specs("run")), ("per_rank", 1), ("threshold", 2):
                    script.option(*option)
                Sequence(script, seed, 1 + seed % 3, "ignored.json")
                if ranks:
                    script.mpi_finalize()

            ranks = RANK_COUNTS[seed % len(RANK_COUNTS)]
            self.drive(write, ranks)
            self.assert_same()

    @needs_mpi
    def test_with_the_wrappers(self):
        self.driver = (BUILD / "test" / "driver_wrapped",)
        self.record(lambda script: (saved_run(script), script.MPI_Bcast(8)), 2, ("-log_view", specs("run"), *OPTIONS))
        self.assert_same()

    @unittest.skipUnless(os.environ.get("TEST_HIP"), "built without HIP")
    def test_with_a_gpu(self):
        def body(script):
            for library in test_gpu.Hip.libraries:
                script.load(library)
            for seconds in 1, 2:
                with script.step(), script.event("Kernel"):
                    script.gpu_begin(1), script.device("launch", 1, seconds), script.gpu_end(1)
                    script.device("advance", seconds), script.wait(3)

        self.record(body, 0, ("-log_view", specs("run"), *OPTIONS))
        self.assertEqual(len(self.profile("run/json")["machine"]["gpus"]), 1)
        self.assert_same()

    def test_as_other_tools_save_it(self):
        self.record(varied_run, RANK_COUNTS[-1], ("-log_view", specs("run"), *OPTIONS, "-log_counters=rusage"))
        text, profile = self.text("run/json"), self.profile("run/json")
        profile["later"] = profile["stages"][0]["later"] = {"key": [None]}
        for variant in (text.replace("\n", "\r\n"), "\ufeff" + text, text + "\n\n \n", json.dumps(profile),
                        json.dumps(profile, indent="\t", sort_keys=True)):
            (self.folder / "variant.json").write_bytes(variant.encode())
            self.assert_same("variant.json")


@needs_yajl
class Command(Case):
    def refusal(self, *words):
        self.execute([PLOGPERF, "view", *words], status=2)
        self.assertEqual((self.stdout, self.stderr.count("\n")), ("", 1))
        return self.stderr

    def test_version_1(self):
        self.execute([PLOGPERF, "view", FIXTURE, specs("v1"), "--per-rank"])
        self.assertRegex(self.text("v1/summary"), r"\nLinear solver resolutions Ax=B +2 +10.00 s ")
        self.assertIn("Main Stage;Time loop;Linear solver resolutions Ax=B 9000000\n", self.text("v1/flamegraph"))
        saved, again = json.loads(FIXTURE.read_text()), self.profile("v1/json")
        self.assertEqual([again[key] for key in ("tree", "machine", "warnings")],
                         [saved[key] for key in ("tree", "machine", "warnings")])

    def test_the_summary_goes_to_standard_output(self):
        self.record(saved_run, 0, (*TO_JSON, "-log_view"))
        printed = self.stdout
        self.execute([PLOGPERF, "view", "out.json"])
        self.assertEqual(self.stdout, printed)

    @needs_mpi
    def test_a_per_rank_format_needs_a_per_rank_profile(self):
        self.record(saved_run, 2)
        for words in ["detail"], ["summary,ascii_csv"], ["json", "--per-rank"]:
            self.assertIn("out.json was saved without -log_per_rank", self.refusal("out.json", *words))

    def test_the_profile_is_not_written_over(self):
        self.record(saved_run)
        before = self.text("out.json")
        self.assertIn("over the profile", self.refusal("out.json", "csv:./out.json"))
        self.assertEqual(self.text("out.json"), before)

    def test_bad_words(self):
        for words, text in (([], "needs a profile"), (["none.json"], "none.json: No such file"),
                            ([FIXTURE, "bogus:x"], "bogus"), ([FIXTURE, "--sync"], "for the run itself"),
                            ([FIXTURE, "csv:/proc/no/x"], "cannot be written"), (["."], "has no snapshot")):
            self.assertIn(text, self.refusal(*words))

    def test_a_damaged_file_is_named_with_the_place(self):
        text = FIXTURE.read_text()
        for damaged, said in (
                ("", "line 1: the file is empty"), (text[:5000], r"line \d+, column \d+: .*cut off"),
                (text + "x", r"line \d+, column 1"), ("[" * 100000, "line 1, column .*depth"),
                ("[]", "the top level should be an object"), ("{}", "format is not"), ("PLog summary", "line 1"),
                (text.replace('"version": 1', '"version": 3'), "version is 3, .* reads up to version 2"),
                (text.replace('"name": "Time loop"', '"name": 5'), r"stages\[1\].name should be a string"),
                (text.replace('"mean": ', '"mean": -', 1), r"run.time.mean should be a number, 0 or more"),
                (text.replace('"tree"', '"three"', 1), "tree is missing")):
            (self.folder / "bad.json").write_text(damaged)
            self.assertRegex(self.refusal("bad.json"), "^plogperf view: bad.json: " + said)
        (self.folder / "bad.json").write_bytes(text.encode("utf-16"))
        self.assertIn("UTF-16", self.refusal("bad.json"))
        os.truncate(self.folder / "bad.json", 10**12 + 1)
        self.assertIn("larger than 1 TB", self.refusal("bad.json"))

    def test_ranks_are_read_from_a_pipe_before_the_run_and_with_their_faults(self):
        whole = json.loads(FIXTURE.read_text())
        self.execute([PLOGPERF, "view", FIXTURE, "detail,ascii_csv"])
        expected = self.stdout
        (self.folder / "turned.json").write_text(json.dumps(dict(reversed(whole.items())), indent=900), "utf-8-sig")
        self.execute(["sh", "-c", 'cat turned.json | "$@"', "-", PLOGPERF, "view", "/dev/stdin", "detail,ascii_csv"])
        self.assertEqual(self.stdout, expected)
        for ranks, said in ((whole["per_rank"][:1], "per_rank has 1 ranks, where run.ranks is 2"),
                            ([whole["per_rank"][0], {**whole["per_rank"][1], "rank": "x"}],
                             r"per_rank\[1\].rank should"),
                            ([1, 2], r"per_rank\[0\] should be an object"), ({}, "per_rank should be a list")):
            (self.folder / "bad.json").write_text(json.dumps({**whole, "per_rank": ranks}))
            self.assertRegex(self.refusal("bad.json"), said)

    @unittest.skipIf(SANITIZED or EMULATOR, "these need more address space")
    def test_the_ranks_take_no_memory(self):
        whole = json.loads(FIXTURE.read_text())
        whole["run"]["ranks"], whole["per_rank"] = 20000, [{**whole["per_rank"][0], "rank": at} for at in range(20000)]
        (self.folder / "large.json").write_text(json.dumps(whole))
        self.assertGreater((self.folder / "large.json").stat().st_size, 50e6)
        self.execute(["sh", "-c", 'ulimit -d 8000; exec "$@"', "-", PLOGPERF, "view", "large.json", "ascii_csv"])
        self.assertIn(",19999,", self.stdout)

    def test_no_wrong_value_anywhere_makes_it_crash(self):
        self.record(varied_run, RANK_COUNTS[-1], (*TO_JSON, *OPTIONS, "-log_variance", "-log_snapshot=kept"))
        chance, whole, compact = random.Random(1), dict(self.profile()), dict(self.profile("kept/rank-0.json"))
        for turn in range(220):
            profile = copy.deepcopy(whole if turn < 150 else compact)
            parent = profile if turn < 150 else profile["columns"]
            while True:
                key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
                if not (isinstance(parent[key], (dict, list)) and parent[key]) or chance.random() < 0.1:
                    break
                parent = parent[key]
            parent[key] = chance.choice([None, "", "x", [], {}, -1, 0, 0.5, 7, 2**30, 1e300, True, [[]]])
            (self.folder / "odd.json").write_text(json.dumps(profile))
            self.execute(["sh", "-c", '"$@" >/dev/null; s=$?; [ $s = 0 ] || [ $s = 2 ]', "-", PLOGPERF, "view",
                          "odd.json", ",".join(f"{name}:-" for name in FORMATS), "--per-rank"])
