"""Timeline files that are old, cut off, damaged or mixed."""

import random
import shutil
import struct
import unittest

from harness import PLOGPERF, SOURCE, needs_mpi
from timelines import (BEGIN, COLLECTIVE, COMM, DONE, END, HAS_OTF2, POSTED, RECEIVE, SEND, TRACED, WRAPPED_DRIVER,
                       TimelineCase, Written, blocks_of, record, sample_run, write_ranks)

FIXTURE = SOURCE / "test" / "fixtures" / "timeline-v1"


class Files(TimelineCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURE, self.folder / "trace")
        self.path = self.folder / "trace" / "rank-1.timeline"
        self.data = self.path.read_bytes()

    def test_version_1_reads_whole(self):
        self.assertEqual(self.plogperf("timeline", "trace"), (FIXTURE / "expected.txt").read_text())
        self.assertEqual(self.stderr, "")

    @needs_mpi
    def test_todays_recording_of_that_run_is_the_same(self):
        saved, self.driver = self.lines(), WRAPPED_DRIVER
        self.record(sample_run, 2, TRACED)
        self.assertEqual(self.lines(), saved)

    def test_a_file_cut_anywhere_says_so_and_keeps_its_whole_blocks(self):
        first_rank = [line for line in self.lines() if line.split()[1] == "0"]
        ends = blocks_of(self.data)
        for size in sorted({0, 7, 16, *(end + step for end, _ in ends[:-1] for step in (-1, 1, 17))}):
            self.path.write_bytes(self.data[:size])
            lines = self.lines()
            self.assertIn("rank-1.timeline is cut off", self.stderr)
            self.assertEqual([line.split(" ", 1)[1] for line in lines if line.split()[1] == "0"],
                             [line.split(" ", 1)[1] for line in first_rank])
            self.assertEqual(any(line.split()[1:3] == ["1", "0"] for line in lines),
                             any(end <= size and thread == 0 for end, thread in ends))

    def test_any_changed_byte_is_noticed(self):
        chance = random.Random(1)
        for place in [*range(32), *chance.sample(range(32, len(self.data)), 100)]:
            changed = bytes([self.data[place] ^ 1 << chance.randrange(8)])
            self.path.write_bytes(self.data[:place] + changed + self.data[place + 1:])
            # A block whose size has grown looks like one that is cut off.
            is_size = any(0 <= place - end - 4 < 4 for end in [16, *(end for end, _ in blocks_of(self.data))])
            self.execute(["sh", "-c", '"$@" || test $? = 2', "sh", PLOGPERF, "timeline", "trace"], status=0)
            self.assertRegex(self.stderr, "rank-1.timeline is .*damaged" + "|is cut off" * is_size, place)

    def test_damage_is_an_error_but_what_came_before_is_still_written(self):
        self.path.write_bytes(self.data[:-3] + b"bad")
        self.plogperf("timeline", "trace", "-o", "saved.txt", status=2)
        self.assertIn('1 0 begin "Solve"', self.text("saved.txt"))

    def test_records_that_make_no_sense_are_damage(self):
        note = struct.pack("<QQqqii", 0, 0, -8, 0, 0, 0)
        for bad, is_definition in ((record(BEGIN, 5, 2), False), (record(END, 0, -1), False),
                                   (record(SEND, 0, 2, note), False), (record(SEND, 0, 2, note[:-1]), False),
                                   (record(BEGIN, 0, 2)[:-1], False),
                                   (record(COMM, payload=struct.pack("<Qiiiii", 9, 1, 0, 0, -1, 5)), True)):
            written = Written(0, 1)
            written.call("MPI_Barrier")
            written.records += b"" if is_definition else bad
            written.definitions += bad if is_definition else b""
            written.save(self.folder / "made")
            self.plogperf("timeline", "made", status=2)
            self.assertIn("is damaged", self.stderr)

    def test_unknown_kinds_of_record_are_passed_over(self):
        def body(written):
            written.records += record(40, 1, 1) + record(100, 2, 1, b"new")
            written.definitions += record(200, payload=b"new")
        write_ranks(self.folder / "made", 1, body)
        self.assertEqual((len(self.lines("made")), self.stderr), (2, ""))

    def test_a_handle_is_followed_through_sharing_and_unseen_ends(self):
        def body(written):
            for tag in 1, 2:
                written.call("MPI_Isend", SEND, POSTED, request=9, sent=4, peer=0, tag=tag)
            written.call("MPI_Wait", DONE, request=9), written.call("MPI_Wait", DONE, request=9)
            written.call("MPI_Isend", SEND, POSTED, request=8, sent=4, peer=0, tag=3)
            written.call("MPI_Irecv", RECEIVE, POSTED, request=8, received=9)
            written.call("MPI_Wait", DONE, request=8, received=4, peer=0, tag=3)
        write_ranks(self.folder / "made", 1, body)
        self.assertEqual([(entry.what, entry.fields["request"]) for entry in self.entries("made") if entry.fields],
                         [("send", 1), ("send", 2), ("complete", 1), ("complete", 2), ("send", 3), ("post", 4),
                          ("receive", 4)])

    def test_a_newer_version_is_refused(self):
        self.path.write_bytes(self.data[:8] + b"\2" + self.data[9:])
        self.plogperf("timeline", "trace", status=2)
        self.assertIn("of version 2", self.stderr)

    def test_a_missing_rank_is_told(self):
        (self.folder / "trace" / "rank-0.timeline").unlink()
        self.assertEqual({entry.rank for entry in self.entries()}, {1})
        self.assertIn("only 1 of the run's 2 ranks", self.stderr)

    def test_files_of_an_earlier_run_are_left_out(self):
        self.record(lambda s: s.timed("New", 1), 0, TRACED)
        self.assertEqual({entry.rank for entry in self.entries()}, {0})
        self.assertIn("an earlier run", self.stderr)

    def test_what_is_no_timeline_is_said_to_be_none(self):
        (self.folder / "empty").mkdir(), (self.folder / "text").mkdir(), (self.folder / "nested").mkdir()
        (self.folder / "text" / "rank-0.timeline").write_text("This is no timeline at all.")
        (self.folder / "nested" / "rank-0.timeline").mkdir()
        self.path.rename(self.folder / "trace" / "rank-2.timeline")
        for folder, words in (("absent", "No such file"), ("empty", "has no rank-N.timeline"), ("text", "no timeline"),
                              ("nested", "not a file"), ("trace/rank-0.timeline", "give the folder"),
                              ("trace", "holds rank 1")):
            for command in "timeline", "predict":
                if command == "timeline" or shutil.which("smpirun"):
                    self.plogperf(command, folder, status=2)
                    self.assertIn(words, self.stderr)

    def test_bad_words_and_paths_lose_nothing(self):
        for words, text in ((["--to", "pdf"], "none of the formats"), (["--to", "clog2"], "needs -o"),
                            (["--threshold", "1us"], "is for simgrid"), (["more"], "one folder"),
                            (["-o"], "needs a value"),
                            (["-o", "trace/rank-1.timeline"], "written over"), (["-o", "trace"], "cannot write"),
                            (["-o", "/dev/full"], "No space"),
                            (["--to", "clog2", "-o", "/dev/stdout"], "cannot write")):
            self.plogperf("timeline", "trace", *words, status=2)
            self.assertIn(text, self.stderr)
        self.assertEqual(self.path.read_bytes(), self.data)

    @unittest.skipUnless(HAS_OTF2, "built without OTF2")
    def test_an_archive_that_fails_halfway_is_an_error_and_no_crash(self):
        # libotf2 first writes once it has 4 MiB.
        written = Written(0, 1)
        written.records = bytearray(written.records)
        for _ in range(250000):
            written.call("MPI_Wait", seconds=1), written.wait(1)
        written.save(self.folder / "big")
        self.execute(["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", PLOGPERF, "timeline", "big", "-o", "big.otf2"],
                     status=2)
        self.assertEqual(self.stderr, "plogperf timeline: the archive could not be written: File is too large\n")

    def test_a_failed_export_leaves_the_old_one(self):
        write_ranks(self.folder / "big", 1, lambda written: [written.call("MPI_Wait", seconds=1) or written.call(
            "MPI_Barrier", COLLECTIVE, seconds=1) or written.wait(1) for _ in range(300)])
        for words in ["-o", "old.txt"], ["-o", "old.json"], ["-o", "old.clog2"], ["--to", "simgrid", "-o", "old"], \
                *([["-o", "old.otf2"]] if HAS_OTF2 else []):
            self.plogperf("timeline", "trace", *words)
            before = {name: (self.folder / name).read_bytes() for name in self.files()}
            self.execute(["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", PLOGPERF, "timeline", "big", *words], status=2)
            self.assertRegex(self.stderr, "(?i)too large")
            self.assertEqual({name: (self.folder / name).read_bytes() for name in self.files()}, before)
