"""Options, viewer specs and paths."""

import os
import re
import stat

from harness import BAD_OPTION, END_WITHOUT_BEGIN, SUCCESS, Case, needs_mpi


def work(s):
    for name, owner in ("MatMult", "Mat"), ("MatSolve", "Mat"), ("VecDot", "Vec"), ("a[0]", "Other"):
        s.register(name, owner)
        s.timed(name, 1)


class Arguments(Case):
    def left_of(self, *arguments, error=SUCCESS, **options):
        self.record(lambda s: s.print_arguments(), arguments=arguments, initialize_error=error, **options)
        words, count = re.search(r"^arguments: ?(.*) \((\d+)\)$", self.stdout, re.M).groups()
        self.assertEqual(len(words.split()), int(count))
        return words

    def test_no_viewer_no_output(self):
        self.record(work, arguments=())
        self.assertEqual((self.stdout, self.stderr, self.files()), ("", "", []))

    def test_recognised_options_are_removed_and_the_rest_kept_in_order(self):
        self.assertEqual(self.left_of("a", "-log_threshold", "5", "--log_per_rank", "yes", "-log_other", "-log_viewer",
                                      "--log_exclude=x", "-log_sync=OFF", "b", "--", "-log_view"),
                         "a yes -log_other -log_viewer b -- -log_view")
        self.assertNotIn("PLog", self.stdout)

    def test_the_word_after_a_bare_log_view_is_taken_only_if_it_is_a_spec(self):
        (self.folder / "input.json").write_text("precious")
        for word in "input.json", "summary.txt", "-n", "treehouse", "http://x", "1":
            self.assertEqual(self.left_of("-log_view", word), word)
            self.assertIn("PLog summary", self.stdout)
        self.assertEqual(self.text("input.json"), "precious")
        for word in "tree", " Tree ", "TREE:", "::tree", "ascii:stdout:tree", "tree:-,csv:/dev/null":
            self.assertEqual(self.left_of("-log_view", word), "")
            self.assertIn("PLog call tree", self.stdout)

    def test_log_summary_is_the_old_name(self):
        self.assertEqual(self.left_of("-log_summary"), "")
        self.assertIn("PLog summary", self.stdout)

    def test_the_plog_prefix_leaves_log_options_to_petsc(self):
        for arguments, environment in ((["-plog_view", "tree"], {}), (["-log_prefix", "plog"], {"PLOG_VIEW": "tree"}),
                                       ([], {"PLOG_VIEW": "tree", "PLOG_PREFIX": "plog"})):
            self.assertEqual(self.left_of("-log_view", "csv", "-log_sync", *arguments, environment=environment),
                             "-log_view csv -log_sync")
            self.assertEqual(("PLog call tree" in self.stdout, "stage,event" in self.stdout), (True, False))

    def test_bad_values_are_named(self):
        for arguments, left, complaint in (
                (["-log_threshold"], "", "percentage"), (["-log_threshold", "-5"], "", 'not "-5"'),
                (["-log_threshold=nan"], "", 'not "nan"'), (["-log_threshold=0,5"], "", 'not "0,5"'),
                (["-log_threshold", "-n"], "-n", "percentage"), (["-log_exclude"], "", "names or globs"),
                (["-log_strict=2"], "", "yes or no"), (["-log_clock", "sundial"], "", "auto|monotonic"),
                (["-log_view=out.dat"], "", ".json"), (["-log_view=sumary"], "", "summary, tree"),
                (["-log_view", "csv:%q"], "", "%j"), (["-log_view", ":x:csv:read"], "", "append"),
                (["-log_view", "tree,jsno:x"], "", "jsno"), (["-log_view", "tree,input.json"], "", "-log_view="),
                (["-log_view", "csv:x.csv:apend"], "", "apend"), (["-log_skip_steps", "1.5"], "", "whole number"),
                (["-log_skip_steps=-1"], "", "whole number")):
            with self.subTest(arguments):
                self.assertEqual(self.left_of(*arguments, error=BAD_OPTION), left)
                self.assertIn(complaint, self.printed_warnings()[0])

    def test_help_lists_each_option_and_the_run_goes_on(self):
        self.assertEqual(self.left_of("-log_help"), "")
        for name in "view", "per_rank", "threshold", "skip_steps", "exclude", "sync", "disable", "strict", "help":
            self.assertIn(f"  -log_{name} ", self.stdout)
        self.assertLessEqual(max(map(len, self.stdout.splitlines())), 120)


class Sources(Case):
    def written(self, program=None, variable=None, arguments=()):
        for name in self.files():
            (self.folder / name).unlink()
        self.drive(lambda s: (program and s.option("view", program), s.initialize(), s.finalize()), 0, arguments,
                   environment={} if variable is None else {"PLOG_VIEW": variable})
        return self.files()

    def test_the_command_line_beats_the_environment_which_beats_the_program(self):
        self.assertEqual(self.written("a.json", "b.json", ["-log_view=c.json", "-log_view=d.csv"]), ["c.json", "d.csv"])
        self.assertEqual(self.written("a.json", "b.json"), ["b.json"])
        self.assertEqual(self.written("a.json", ""), ["a.json"])
        self.assertEqual(self.written("a.json", "b.json", ["-log_view=off"]), [])

    def test_a_true_variable_means_the_summary(self):
        self.assertEqual(self.written(variable="1"), [])
        self.assertIn("PLog summary", self.stdout)

    def test_some_options_can_be_set_while_running(self):
        def body(s):
            s.option("view", "out.json")
            s.option("per_rank")
            s.option("exclude", "Mat*")
            s.option("sync", "on", error=BAD_OPTION)
            s.option("nonsense", "1", error=BAD_OPTION)
            s.option("view", "json:/proc/none/x", error=BAD_OPTION)
            work(s)
        self.record(body, arguments=())
        self.assertEqual((self.profile().event_names(), len(self.profile()["per_rank"])), (["VecDot", "a[0]"], 1))

    def test_the_pair_nests_and_an_inner_call_may_bring_the_arguments(self):
        def write(s):
            s.scripted_clock(0)
            s.initialize_without_arguments()
            s.initialize()
            s.timed("A", 1)
            s.finalize()
            s.timed("A", 2)
            s.finalize()
            s.timed("A", 4)
            s.finalize(error=END_WITHOUT_BEGIN)
        self.drive(write, 0, ["-log_view=out.json", "-log_help"])
        self.assertEqual(self.stdout.count("-log_strict"), 1)
        self.assertEqual(self.profile().event("A")["time"]["sum"], 3)

    def test_disable_silences_everything(self):
        def body(s):
            work(s)
            s.end("Never begun")
            s.pop()
            s.flops("nan")
            s.view("summary")
        self.record(body, arguments=["-log_view=out.json"], environment={"PLOG_DISABLE": "Yes"})
        self.assertEqual((self.stdout, self.stderr, self.files()), ("", "", []))

    def test_exclude_takes_events_classes_and_globs(self):
        for patterns, kept in (("MatMult, a[0]", ["MatSolve", "VecDot"]), ("mat", ["VecDot", "a[0]"]),
                               ("*Dot,M?t", ["a[0]"]), ("matmult", ["MatMult", "MatSolve", "VecDot", "a[0]"])):
            profile = self.record(lambda s: (s.activate("MatMult"), work(s)), environment={"PLOG_EXCLUDE": patterns})
            self.assertEqual(profile.event_names(), kept)

    def test_a_class_switches_its_present_and_future_events(self):
        def body(s):
            s.register("MatMult", "Mat")
            s.class_deactivate("Mat")
            work(s)
            s.activate("MatSolve")
            work(s)
            s.class_activate("Mat")
            work(s)
        profile = self.record(body)
        self.assertEqual([profile.event(name)["count"]["sum"] for name in profile.event_names()], [1, 2, 3, 3])


class Paths(Case):
    def view(self, spec, body=work, **options):
        self.record(body, arguments=[f"-log_view={spec}"], **options)

    def test_an_extension_picks_the_format(self):
        self.view("a.JSON, b.csv,c.txt,json:12:30.out")
        self.assertEqual([self.text(name)[:6] for name in self.files()], ['{\n "fo', '{\n "fo', "stage,", "======"])

    def test_codes_are_expanded_and_folders_created(self):
        self.view("json:runs/%e/%j-%n-100%%-%t.json", environment={"SLURM_JOB_ID": "4242"})
        self.assertRegex(self.files()[0], r"^runs/driver/4242-1-100%-\d{8}-\d{6}\.json$")
        self.assertEqual(self.profile(self.files()[0])["run"]["job"], "4242")

    @needs_mpi
    def test_without_a_batch_job_the_process_stands_in(self):
        self.view("csv:%n-%j.csv", ranks=3)
        self.assertRegex(" ".join(self.files()), r"^3-\d+\.csv$")

    def test_a_relative_path_is_fixed_when_it_is_given(self):
        (self.folder / "50%,x").mkdir()
        self.view("first.csv", lambda s: (s.change_folder("50%,x"), s.view("second.csv"), s.change_folder("/")))
        self.assertEqual(self.files(), ["50%,x/second.csv", "first.csv"])

    def test_a_tilde_is_the_home_folder(self):
        self.view("csv:~/out.csv", environment={"HOME": str(self.folder / "home")})
        self.assertEqual(self.files(), ["home/out.csv"])

    def test_append_adds_rows_under_one_heading(self):
        for spec in "csv:out.csv:append", ":out.csv:csv:append", "out.csv:append":
            self.view(spec)
        self.assertEqual((self.text("out.csv").count("stage,event"), self.text("out.csv").count("VecDot")), (1, 3))

    def test_jobs_that_append_at_once_lose_nothing(self):
        self.view("csv:one.csv", lambda s: [s.timed(f"Event {number}", 1) for number in range(400)])
        self.execute(["sh", "-c", 'for j in 1 2 3 4 5 6; do "$@" -log_view csv:all.csv:append & done; wait', "sh",
                      *self.driver])
        heading, rows = self.text("one.csv").split("\n", 1)
        self.assertTrue(self.text("all.csv") == heading + "\n" + rows * 6)

    def test_two_formats_for_one_file_are_both_kept(self):
        (self.folder / "out.txt").write_text("old")
        self.view("summary:out.txt,tree:./out.txt,tree:./out.txt")
        self.assertEqual(re.findall("^PLog (?:summary|call tree)|old", self.text("out.txt"), re.M),
                         ["PLog summary", "PLog call tree"])

    def test_a_replaced_file_keeps_its_link_and_its_permissions(self):
        (self.folder / "real.csv").write_text("old")
        (self.folder / "real.csv").chmod(0o640)
        os.symlink("real.csv", self.folder / "link.csv")
        self.view("link.csv")
        self.assertTrue((self.folder / "link.csv").is_symlink())
        self.assertEqual(stat.S_IMODE((self.folder / "real.csv").stat().st_mode), 0o640)
        self.assertIn("VecDot", self.text("real.csv"))

    def test_the_programs_own_output_file_is_not_replaced(self):
        for spec in "csv:/dev/stdout", "csv:job.out":
            with open(self.folder / "job.out", "w") as output:
                self.view(spec, lambda s: s.print_half(), stdout=output)
            self.assertRegex(self.text("job.out"), "^half is 0.5\nstage,event")

    def test_stderr_names_the_stream(self):
        self.view("csv:stderr")
        self.assertEqual((self.stderr[:11], self.stdout, self.files()), ("stage,event", "", []))
