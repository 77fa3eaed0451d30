"""Jobs that hang, as their snapshots and timelines explain them, and jobs that are sent SIGTERM."""

import json
import os
import signal
import subprocess
import time

from harness import PLOGPERF, PROGRAMS, Case, clean_environment, launcher, needs_yajl, needs_mpi, only
from test_harm import on_the_real_libc
from test_sites import HAS_LINES, line_of


def place(function, comment):
    return f"{function} (hangs.c:{line_of(comment, 'hangs.c')})" if HAS_LINES else ""


class Job(Case):
    def start(self, *command):
        job = subprocess.Popen(["timeout", "-k", "5", "100", *map(str, command)], cwd=self.folder, text=True,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                               env=clean_environment())
        self.addCleanup(job.communicate)
        self.addCleanup(job.terminate)
        return job


@needs_mpi
@needs_yajl
class Hangs(Job):
    def is_settled(self, ranks):
        """Every rank has stood still for long enough, or has run for much longer."""
        paths = [self.folder / "kept" / f"rank-{rank}.json" for rank in range(ranks)]
        marks = [json.loads(path.read_text())["snapshot"] for path in paths if path.exists()]
        return len(marks) == ranks and all(
            mark["position"]["seconds"] > 0.6 or self.makes_progress and mark["written"] > mark["started"] + 1
            for mark in marks)

    def hang(self, name, ranks, *options, makes_progress=False, prefix=()):
        self.makes_progress = makes_progress
        self.job = self.start(*launcher(ranks), *prefix, PLOGPERF, "run", "--snapshot=kept", "--period=0.1", *options,
                              "--", PROGRAMS / "hangs", name)
        while not self.is_settled(ranks):
            self.assertIsNone(self.job.poll())
            time.sleep(0.05)
        self.execute([PLOGPERF, "view", "kept", "json:out.json"])
        return self.profile()["findings"]

    def assert_hang(self, findings, rank, *phrases):
        finding = only(findings)
        self.assertEqual((finding["kind"], finding["rank"]), ("hang", rank))
        for phrase in phrases:
            self.assertIn(phrase, finding["text"])

    def test_a_send_cycle_in_the_snapshots_the_timeline_and_the_last_report(self):
        findings = self.hang("send_cycle", 2, "--timeline=timeline")
        self.assert_hang(findings, 0, "ranks 0 and 1 wait for each other", "Rank 1 is in MPI_Send",
                         place("halo", "the halo's send"), place("send_cycle", "the halo's caller"),
                         "a send of 1.049 MB to rank 0 with tag 7 on MPI_COMM_WORLD", "MPI_Sendrecv")
        position = json.loads(self.text("kept/rank-0.json"))["snapshot"]["position"]
        self.assertEqual([frame["function"] for frame in position["stack"]], ["send_cycle", "main"])
        self.assertEqual([only(position["pending"])[key] for key in ("kind", "peer", "tag", "bytes", "comm")],
                         ["send", 1, 7, 2**20, "MPI_COMM_WORLD"])
        self.job.terminate()
        report = " ".join(self.job.stdout.read().split())
        self.execute([PLOGPERF, "timeline", "timeline"])
        for rank in 0, 1:
            lines = [line.split(" ", 3)[3] for line in self.stdout.splitlines() if line.split()[1] == str(rank)]
            self.assertEqual(lines[-4:-1], ['begin "MPI_Send"', 'mark "Pending" '
                                            f'"send to={1 - rank} tag=7 bytes=1048576 on MPI_COMM_WORLD"',
                                            'end "MPI_Send" cut'])
        # Open MPI's launcher drops what its ranks print once it has been told to end.
        if "MPICH" in self.profile()["machine"]["mpi"]:
            self.assertRegex(report, "hangs, rank 0 alone .* Where in MPI_Send.* to rank 1 with tag 7")

    def test_a_longer_cycle_is_in_world_ranks(self):
        self.assert_hang(self.hang("reversed_cycle", 3), 0, "to rank 2 with tag 7 on Reversed",
                         "rank 0 waits for rank 2, which waits for rank 1, which waits for rank 0")

    def test_a_wrong_tag_on_a_buffered_message(self):
        self.assert_hang(self.hang("wrong_tag", 2), 0, "Rank 1 waits for rank 0, which is in MPI_Finalize",
                         place("pass", "the receive"), "from rank 0 with tag 2",
                         "a message with tag 1, which it has not received: the tag may be wrong")

    def test_a_wrong_tag_on_a_large_message(self):
        self.assert_hang(self.hang("wrong_tag_of_large", 2), 0, "Rank 1's receive has tag 2, not 1")

    def test_a_message_that_was_never_sent_is_no_wrong_tag(self):
        self.assert_hang(self.hang("never_sent", 2), 0, "Rank 0 has not sent that message.")

    def test_a_skipped_collective(self):
        self.assert_hang(self.hang("skipped_collective", 3), 1, "Ranks 0, 2 wait for rank 1", "collective number 5",
                         place("skipped_collective", "the sum"), "called 4 collectives there, so it has skipped this")

    def test_ranks_in_different_collectives(self):
        self.assert_hang(self.hang("other_collective", 3), 0, "Rank 0 is in MPI_Allreduce", "Rank 1 is in MPI_Barrier",
                         "different collectives", "Rank 2 waits for them")

    def test_a_forgotten_receive_that_takes_the_message(self):
        self.assert_hang(self.hang("forgotten_receive", 2), 0, "forgotten request takes the message",
                         "MPI_Irecv in " + place("forgotten_receive", "the forgotten receive"))

    def test_a_request_that_was_never_started_among_others_that_are_complete(self):
        self.assert_hang(self.hang("forgotten_start", 2), 0, "in MPI_Waitall", "with tag 6", "forgotten to start",
                         "MPI_Irecv in " + place("forgotten_start", "the posted receive"),
                         "MPI_Send_init in " + place("forgotten_start", "the prepared send"))

    def test_ranks_that_poll_for_each_other(self):
        self.assert_hang(self.hang("polling", 2), 0, "Probable deadlock: ranks 0 and 1", "in MPI_Test",
                         "from rank 0 with tag 3")

    def test_a_wait_on_many_requests_lists_them_though_it_has_not_looked_them_up(self):
        self.assert_hang(self.hang("many_requests", 2), 0, "ranks 0 and 1", "in MPI_Waitany", "with tag 4")
        pending = json.loads(self.text("kept/rank-0.json"))["snapshot"]["position"]["pending"]
        self.assertEqual([each["state"] for each in pending], ["awaited"] * 40)

    def test_ranks_that_sleep_between_their_polls(self):
        self.assert_hang(self.hang("sleepy_polling", 2), 0, "Probable deadlock: ranks 0 and 1", "in MPI_Test")

    def test_ranks_that_compute_between_their_polls_do_not_hang(self):
        # The launcher's preload gives the core away in each poll, which would make the polls long on a busy machine.
        findings = self.hang("overlapping", 2, makes_progress=True, prefix=("env", "-u", "LD_PRELOAD"))
        self.assertNotIn("hang", [finding["kind"] for finding in findings])

    def test_the_rank_that_everyone_waits_for_has_its_sampled_stack(self):
        self.assert_hang(self.hang("busy_rank", 3), 1, "Ranks 0, 2 wait for rank 1, which is outside MPI",
                         "in spin_for_ever")

    def test_a_derived_type_has_its_elements_for_a_size(self):
        self.assert_hang(self.hang("derived_type", 2), 0, "a send of 5 elements to rank 1")

    def test_a_long_wait_beside_progress_is_no_hang(self):
        for name, ranks in ("idle_server", 3), ("one_of_two", 3), ("busy_threads", 2):
            self.assertNotIn("hang", [finding["kind"] for finding in self.hang(name, ranks, makes_progress=True)], name)
            self.doCleanups()
            self.setUp()


@needs_mpi
class Termination(Job):
    def terminate(self, name, *options, signals=1):
        """Returns the exit status, which `timeout` passes on, and the output."""
        job = self.start(PLOGPERF, "run", *options, "--", PROGRAMS / "terminated", name)
        process = int(job.stdout.readline())
        time.sleep(0.3)
        for _ in range(signals):
            os.kill(process, signal.SIGTERM)
        text = job.stdout.read()
        return job.wait(), text

    @on_the_real_libc
    def test_the_report_comes_and_the_process_dies_of_the_signal(self):
        for name in "default", "restored", "serial":
            status, text = self.terminate(name, signals=2)
            self.assertEqual(status, -signal.SIGTERM)
            self.assertEqual(text.count("PLog summary"), 1, text)
            self.assertRegex(text, "Where .*in allocate_for_ever")

    def test_a_handler_of_the_programs_own_is_left_alone(self):
        for name in "handled_before", "handled_after":
            status, text = self.terminate(name)
            self.assertEqual((status, "PLog summary" in text), (42, False))

    def test_a_rank_that_lingers_cannot_end_in_success(self):
        self.execute([*launcher(2), PLOGPERF, "run", "--", PROGRAMS / "terminated", "on_thread"], status=None)

    def test_basic_has_no_handler(self):
        self.assertEqual(self.terminate("default", "--basic"), (-signal.SIGTERM, ""))

    def test_a_report_that_cannot_be_written_does_not_keep_the_process_alive(self):
        os.mkfifo(self.folder / "pipe.0")
        reader = os.open(self.folder / "pipe.0", os.O_RDWR | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        with self.assertRaises(BlockingIOError):
            while True:
                os.write(reader, bytes(4096))
        self.assertEqual(self.terminate("default", "--view=summary:pipe")[0], -signal.SIGTERM)
