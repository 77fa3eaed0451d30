"""The base component installs the manual, the man page and the API reference, and they cover the whole interface."""

import os
import pathlib
import re
import subprocess
import tempfile
import unittest

from harness import BUILD, PLOGPERF, SOURCE, Case

HEADERS = "".join((SOURCE / "include" / "plog" / name).read_text() for name in ("plog.h", "plog_mpi.h"))
CALLS = set((SOURCE / "test" / "fixtures" / "symbols.txt").read_text().split()) - {"PLogRecording", "PLogPrivateLink"}

needs_doxygen = unittest.skipUnless(os.environ.get("TEST_DOXYGEN"), "built without Doxygen")


def options_in(text):
    return set(re.findall(r"(?<![\w-])(--[a-z][\w-]*|-[a-z]\b)", text))


class Documentation(Case):
    @classmethod
    def setUpClass(cls):
        prefix = tempfile.TemporaryDirectory(prefix="plog-documentation-")
        cls.addClassCleanup(prefix.cleanup)
        subprocess.run([os.environ["TEST_CMAKE"], "--install", BUILD, "--component", "base", "--prefix", prefix.name],
                       check=True, stdout=subprocess.DEVNULL)
        share = pathlib.Path(prefix.name) / "share"
        cls.manual, cls.man = share / "doc" / "plogperf", share / "man"

    def man_page(self):
        """Gives the text of plogperf(1), without font changes and with plain hyphens."""
        return re.sub(r"\\f[BIR]", "", (self.man / "man1" / "plogperf.1").read_text()).replace(r"\-", "-")

    def help(self, *command):
        self.execute([PLOGPERF, *command, "--help"])
        return self.stdout

    def test_the_manual_is_installed_with_all_that_it_links_to(self):
        for source in [SOURCE / "README.md", *(SOURCE / "docs").glob("*.md")]:
            page = self.manual / source.relative_to(SOURCE)
            self.assertEqual(page.read_text(), source.read_text())
            for path in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / path).exists(), f"{source.name} links to {path}")

    def test_the_man_page_has_each_subcommand_with_its_options(self):
        sections = dict(re.findall(r"^\.SS (\w+)\n(.*?)(?=^\.S[SH] )", self.man_page(), re.M | re.S))
        self.assertEqual(set(sections), set(re.findall(r"^  plogperf (\w+)", self.help(), re.M)))
        self.assertLessEqual({"--help", "--version"}, options_in(self.man_page()))
        for command, section in sections.items():
            self.assertEqual(options_in(self.help(command)) - options_in(section), set(), command)

    def test_the_man_page_has_each_format_and_each_options_variable(self):
        page, run = self.man_page(), self.help("run")
        formats = set(re.findall(r"^  (\w+)  ", run + self.help("timeline"), re.M))
        self.assertLessEqual({"summary", "chrome"}, formats)
        self.assertEqual(formats - set(re.findall(r"^\.TP.*\n\.B (\w+)$", page, re.M)), set())
        variables = {"PLOG_" + name.upper() for name in re.findall(r"^  --(\w+)", run, re.M)}
        self.assertIn("PLOG_VIEW", variables)
        self.assertEqual(variables - set(re.findall(r"\w+", page)), set())

    def test_each_calls_comment_says_whether_it_is_collective(self):
        comments = {call: comment for comment, call in
                    re.findall(r"^/\*\*((?:(?!\*/).)*)\*/\nPLOG_API [^(]*?(PLog\w+)\(", HEADERS, re.M | re.S)}
        self.assertEqual(set(comments), CALLS)
        self.assertEqual({call for call in CALLS if not re.search(r"Not[\s*]+collective\.", comments[call])},
                         {"PLogInitialize", "PLogFinalize", "PLogView", "PLogEventSync", "PLogEventReduce"})
        for call in "PLogInitialize", "PLogFinalize", "PLogView", "PLogEventSync", "PLogEventReduce":
            self.assertIn("Collective", comments[call])

    @needs_doxygen
    def test_the_html_reference_describes_each_call(self):
        self.assertTrue((self.manual / "reference" / "index.html").exists())
        html = "".join(page.read_text() for page in (self.manual / "reference").glob("group*.html"))
        self.assertEqual(CALLS - set(re.findall(r'class="memtitle">.*?(\w+)\(\)</h2>', html)), set())

    @needs_doxygen
    def test_each_call_has_a_man_page_that_describes_it(self):
        pages = {}
        for page in (self.man / "man3").iterdir():
            link = re.fullmatch(r"\.so (\S+)\n", page.read_text())
            pages[page.stem] = (self.man / link[1] if link else page).read_text()
        for call in [*CALLS, "PLOG_SCOPE"]:
            self.assertRegex(pages[call], rf'(?m)^\.SS ".*\b{call}\b')
        self.assertEqual([name for name in pages if not name.lower().startswith("plog")], [])
