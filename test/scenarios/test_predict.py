"""plogperf predict and replay. On the generated platform a message takes its latency plus its size over the bandwidth.
SimGrid adds 16 bytes to each."""

import os
import re
import struct
import unittest

from harness import BUILD, PLOGPERF, launcher, needs_mpi
from timelines import (COLLECTIVE, COMM, DONE, FREED, MATCH, MATCHED, POSTED, RECEIVE, SEEN, SEND, TRACED,
                       WRAPPED_DRIVER, TimelineCase, needs_simgrid, record, write_ranks)

UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
PLATFORM = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="two" routing="Full">
  <host id="fast" speed="4Gf"/><host id="slow" speed="1Gf"/><link id="wire" bandwidth="1GBps" latency="1s"/>
  <route src="fast" dst="slow"><link_ctn id="wire"/></route>
</zone></platform>"""


def one_message(written):
    """Rank 0 computes for 8 s and sends; rank 1 receives and computes for 2 s."""
    written.wait(8 - 8 * written.rank)
    if written.rank == 0:
        written.call("MPI_Send", SEND, sent=84, peer=1, seconds=2)
    else:
        written.call("MPI_Recv", RECEIVE, received=84, peer=0, seconds=8)
    written.wait(2 * written.rank)


class Rerun(TimelineCase):
    def write(self, body, ranks=2):
        write_ranks(self.folder / "trace", ranks, body)

    def predict(self, *words):
        """The predicted and the measured seconds of each row."""
        rows = re.findall(r"([\d.]+) (\w+) +([\d.]+) (\w+) +[\d.]+$", self.plogperf("predict", "trace", *words), re.M)
        return [(float(row[0]) * UNITS[row[1]], float(row[2]) * UNITS[row[3]]) for row in rows]

    def trace_of(self, rank, *words):
        self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "out", *words)
        return [line.split(" ", 1)[1] for line in self.text(f"out/rank-{rank}.txt").splitlines()[1:-2]]


@needs_simgrid
class Predict(Rerun):
    @needs_mpi
    def test_a_ring_of_four_equals_hand_arithmetic(self):
        def body(s):
            for _ in range(5):
                s.wait(0.2), s.MPI_Sendrecv(size, "world")
            s.MPI_Allreduce("sum", "double")
        self.driver = WRAPPED_DRIVER
        for size in 984, 999984:
            self.record(body, 4, TRACED)
            self.plogperf("predict", "trace", "--speed", "2", "--latency", "3ms", "--bandwidth", "10MB/s", "--keep",
                          "kept")
            # The allreduce doubles recursively: two exchanges of 24 bytes.
            expected = 5 * (0.2 / 2 + 0.003 + (size + 16) / 1e7) + 2 * (0.003 + (24 + 16) / 1e7)
            seconds = float(re.search(r"^([\d.]+) INFO Simulation", self.text("kept/smpirun.log"), re.M)[1])
            self.assertAlmostEqual(seconds, expected, places=8)
            self.assertRegex(self.stdout,
                             r"2 +3.000 ms +10.00 MB/s +%s +1.000 s" % ("521.5 ms" if size < 1000 else "1.021 s"))

    def test_lists_give_a_row_for_each_combination_in_any_unit(self):
        self.write(one_message)
        rows = self.predict("--speed=1,2x", "--latency", "0, 500 ms", "--bandwidth", "100B/s,1.6kb/s")
        self.assertEqual(rows, [(10 / speed + latency + 100 / bandwidth, 10)
                                for speed in (1, 2) for latency in (0, 0.5) for bandwidth in (100, 200)])

    def test_a_small_message_travels_before_its_receive_is_posted_and_a_large_one_after(self):
        def body(written):
            written.wait(5 * written.rank)
            written.call(*(("MPI_Recv", RECEIVE) if written.rank else ("MPI_Send", SEND)), peer=1 - written.rank,
                         **{"received" if written.rank else "sent": size})
        for size, seconds in (65535, 5), (65536, 6):
            self.write(body)
            self.assertEqual(self.predict("--latency", "1s", "--bandwidth", "1TB/s")[0][0], seconds)

    def test_the_eager_limit_says_which_messages_wait_for_their_receive(self):
        def body(written):
            written.wait(5 * written.rank)
            written.call(*(("MPI_Recv", RECEIVE) if written.rank else ("MPI_Send", SEND)), peer=1 - written.rank,
                         **{"received" if written.rank else "sent": 8192})
            written.wait(4 - 4 * written.rank)
        self.write(body)
        self.assertEqual([self.predict("--eager-limit", limit)[0][0] for limit in ("8193", "8KiB")], [5, 9])

    def test_work_after_a_probe_or_a_peek_waits_for_the_message(self):
        def body(written):
            if written.rank == 0:
                written.wait(3), written.call("MPI_Send", SEND, peer=1)
            elif way == "peek":
                written.call("MPI_Irecv", RECEIVE, POSTED, request=1)
                written.call("MPI_Request_get_status", DONE, SEEN, request=1, peer=0, seconds=3), written.wait(2)
                written.call("MPI_Wait", DONE, request=1, peer=0)
            else:
                written.call("MPI_Probe", MATCH, SEEN, peer=0, seconds=3), written.wait(1)
                written.call("MPI_Iprobe", MATCH, SEEN, peer=0), written.wait(1)
                written.call("MPI_Irecv", RECEIVE, POSTED * (way == "posted"), request=1, peer=0)
                written.call("MPI_Wait", DONE * (way == "posted"), request=1, peer=0)
        for way in "blocking", "posted", "peek":
            self.write(body)
            self.assertEqual((self.predict(), self.stderr), ([(5, 5)], ""))

    def test_a_probed_message_goes_to_the_receive_that_is_posted_first(self):
        def body(written):
            if written.rank == 0:
                written.call("MPI_Send", SEND, sent=8, peer=1), written.call("MPI_Send", SEND, sent=16, peer=1)
            elif way == "matched":
                written.call("MPI_Iprobe", MATCH, SEEN, received=8, peer=0)
                written.call("MPI_Mprobe", MATCH, request=5, received=8, peer=0)
                written.call("MPI_Recv", RECEIVE, received=16, peer=0)
                written.call("MPI_Mrecv", RECEIVE, MATCHED, comm=5, received=8, peer=0)
            else:
                written.call("MPI_Probe", MATCH, SEEN, received=8, peer=0)
                written.call("MPI_Irecv", RECEIVE, POSTED, request=1, peer=-1)
                if way == "twice":
                    written.call("MPI_Probe", MATCH, SEEN, received=16, peer=0), written.wait(1)
                written.call("MPI_Recv", RECEIVE, received=16, peer=0)
                written.call("MPI_Wait", DONE, request=1, received=8, peer=0)
        for way in "once", "twice", "matched":
            self.write(body)
            self.assertEqual([(words[0], words[3] if words[0] == "recv" else "") for words in map(str.split,
                                                                                                  self.trace_of(1))],
                             [("recv", "8"), ("recv", "16")] + [("compute", "")] * (way == "twice"))
            self.assertEqual(self.stderr, "")

    def test_a_wait_is_for_its_own_request_among_several_of_one_peer_and_tag(self):
        def body(written):
            if written.rank == 0:
                written.call("MPI_Send", SEND, peer=1), written.wait(3), written.call("MPI_Send", SEND, peer=1)
                return
            written.call("MPI_Irecv", RECEIVE, POSTED, request=1), written.call("MPI_Irecv", RECEIVE, POSTED, request=2)
            written.call("MPI_Wait", DONE, request=2, peer=0, seconds=3), written.wait(2)
            written.call("MPI_Wait", DONE, request=1, peer=0)
        self.write(body)
        self.assertEqual(self.predict(), [(5, 5)])

    def test_a_platform_of_the_users_has_its_own_speeds(self):
        self.write(one_message)
        (self.folder / "my platform.xml").write_text(PLATFORM), (self.folder / "my hosts").write_text("slow\nfast\n")
        given = ("--platform", "my platform.xml", "--hostfile", "my hosts")
        self.assertEqual(self.predict(*given[:2]), [(8 / 4 + 1 + 2, 10)])
        self.assertEqual(self.predict(*given, "--speed", "1,2"), [(8 + 1 + 2 / 4, 10), (4 + 1 + 1 / 4, 10)])
        self.assertEqual(self.predict(*given, "--host-speed", "2Gflop/s"), [(16 + 1 + 1, 10)])
        (self.folder / "my hosts").write_bytes(b"# Two hosts\r\n  slow:1 \r\n \r\nfast # The new one")
        self.assertEqual(self.predict(*given), [(8 + 1 + 2 / 4, 10)])
        (self.folder / "my hosts").write_text("\n")
        self.plogperf("predict", "trace", *given, status=2)
        self.assertIn("my hosts names no host", self.stderr)
        (self.folder / "my platform.xml").write_text("<platform>")
        self.plogperf("predict", "trace", *given[:2], status=2)
        self.assertRegex(self.stderr, "^plogperf predict: Parse error at .*my platform.xml:1: .*smpirun failed")

    def test_host_files_as_people_have_them(self):
        self.write(one_message)
        (self.folder / "p.xml").write_text(PLATFORM, "utf-8-sig"), (self.folder / "a b").mkdir()
        given = ("--platform", "p.xml", "--hostfile", "hosts")
        (self.folder / "hosts").write_text("slow slots=1 max_slots=4\r\nfast\tslots=8\r\n", "utf-8-sig")
        self.assertEqual((self.predict(*given), self.stderr), ([(8 + 1 + 2 / 4, 10)], ""))
        self.plogperf("predict", "trace", *given, environment={"TMPDIR": str(self.folder / "a b")})
        (self.folder / "hosts").write_text("fast\n")
        self.plogperf("predict", "trace", *given)
        self.assertIn("hosts has places for 1 of the 2 ranks", self.stderr)
        for text, encoding, cause in (("slow\nlost\n", "utf-8", "^plogperf predict: Host not found: 'lost' .{,60}$"),
                                      ("slow\nfast two\n", "utf-8", "line 2 of .* is not HOST,"),
                                      ("slow:0\n", "utf-8", "line 1 of"), ("slow\n", "utf-16", "is UTF-16")):
            (self.folder / "hosts").write_text(text, encoding)
            self.plogperf("predict", "trace", *given, status=2)
            self.assertRegex(self.stderr, cause)

    def test_a_platforms_own_network_model_and_calibration_hold(self):
        self.write(one_message)
        for settings, latency in (({"network/model": "SMPI", "smpi/lat-factor": "0:5", "smpi/bw-factor": "0:1"}, 5),
                                  ({"network/model": "CM02"}, 1), ({}, 1)):
            config = "".join(f"<prop value='{value}' id='{name}'/>" for name, value in settings.items())
            config = f"<config>{config}</config>" if settings else "<!-- <prop id='network/model' value='IB'/> -->"
            (self.folder / "p.xml").write_text(re.sub("<platform.*?>", lambda tag: tag[0] + config, PLATFORM))
            self.assertEqual(self.predict("--platform", "p.xml"), [(8 / 4 + latency + 2, 10)], settings)

    def test_a_deadlock_is_an_error(self):
        self.write(lambda written: (written.call("MPI_Send", SEND, sent=10**6, peer=1 - written.rank),
                                    written.call("MPI_Recv", RECEIVE, received=10**6, peer=1 - written.rank)))
        self.assertEqual(self.plogperf("predict", "trace", status=2, environment={"TMPDIR": str(self.folder)}), "")
        self.assertIn("deadlock", self.stderr)
        self.assertEqual(self.files(), ["trace/rank-0.timeline", "trace/rank-1.timeline"])

    @needs_mpi
    @unittest.skipUnless(os.environ.get("TEST_PAPI"), "built without PAPI")
    def test_counted_instructions_become_flops(self):
        def write(s):
            s.load(BUILD / "test" / "devices" / "libdefined_events.so"), s.scripted_clock(0)
            s.mpi_init(), s.initialize()
            s.device(3 * 10**9, 0), s.wait(1), s.MPI_Sendrecv(8, "world"), s.device(10**9, 0), s.wait(1)
            s.finalize(), s.mpi_finalize()
        self.driver = WRAPPED_DRIVER
        self.drive(write, 2, (*TRACED, "-log_counters", "sde:::test::INSTRUCTIONS"))
        self.assertEqual([line for line in self.trace_of(1, "--instructions") if "compute" in line],
                         ["compute 3000000000", "compute 1000000000"])
        self.assertEqual(self.predict("--instructions") + self.predict("--instructions", "--host-speed", "1Gf"),
                         [(2, 2), (4, 2)])


class Translation(Rerun):
    def test_short_gaps_are_dropped_and_those_around_polls_add_up(self):
        def body(written):
            for gap in 999e-9, 1e-6, 2e-6:
                written.wait(gap), written.call("MPI_Iprobe", seconds=1)
            written.call("MPI_File_write", seconds=0.25), written.wait(1)
        self.write(body, 1)
        self.assertEqual(self.trace_of(0), ["compute 3000", "sleep 0.250000000", "compute 1000000000"])
        self.assertIn("only take their measured time, at most 250.0 ms on a rank: MPI_File_write", self.stderr)
        self.assertEqual(self.trace_of(0, "--threshold", "0", "--host-speed", "2Gf")[0], "compute 7998")

    def test_a_receive_is_posted_with_what_it_gets_however_much_later(self):
        def body(written):
            written.call("MPI_Irecv", RECEIVE, POSTED, request=5, received=999, tag=-1)
            for _ in range(1500):
                written.call("MPI_Barrier", COLLECTIVE)
            written.call("MPI_Send", SEND, sent=3, peer=1 - written.rank, tag=9)
            written.call("MPI_Wait", DONE, request=5, received=3, peer=1 - written.rank, tag=9)
        self.write(body)
        self.assertEqual(self.trace_of(0), ["irecv 1 9 3 6", *["barrier"] * 1500, "send 1 9 3 6", "wait 1 0 9"])

    @needs_mpi
    def test_a_communicator_of_all_ranks_in_another_order_is_mapped_to_the_world(self):
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: (s.split(0, -s.rank), s.MPI_Sendrecv(8, "part"), s.MPI_Bcast(5, "part"), s.free_part()),
                    3, TRACED)
        self.assertRegex("; ".join(self.trace_of(0)[1:]),
                         r"^isend 2 (\d+) 8 6; recv 1 \1 8 6; wait 0 2 \1; bcast 5 2 6$")

    def test_a_freed_receive_is_left_out_and_a_message_that_it_got_is_told_of(self):
        def body(written):
            written.call("MPI_Irecv", RECEIVE, POSTED, request=1), written.call("MPI_Request_free", DONE, FREED,
                                                                                request=1)
            written.call("MPI_Send", SEND * sends, peer=0)
        for sends in False, True:
            self.write(body, 1)
            self.assertEqual(self.trace_of(0), ["send 0 0 0 6"] * sends)
            self.assertEqual("lack their other side" in self.stderr, sends)

    def test_all_that_cannot_be_expressed_is_named_and_nothing_is_written(self):
        def body(written):
            written.call("MPI_Put"), written.call("MPI_Ibarrier", COLLECTIVE, POSTED, request=1, seconds=1)
            written.call("MPI_Wait", DONE, request=1, seconds=2), written.call("MPI_Bcast", COLLECTIVE, 1 << 16,
                                                                               sent=2**31, peer=0)
        self.write(body)
        self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "out", status=2)
        self.assertIn("MPI_Put (one-sided; 2 calls), MPI_Ibarrier (a nonblocking collective; 2 calls), "
                      "MPI_Bcast (2 GiB or more at once; 2 calls)", self.stderr)
        self.assertEqual(len(self.files()), 2)
        self.assertEqual(self.trace_of(0, "--as-delay", "MPI_Put,mpi_i*,MPI_Bcast"),
                         ["sleep 0.000000000", "sleep 1.000000000", "sleep 2.000000000", "sleep 0.000000000"])

    @needs_mpi
    def test_a_timeline_that_lacks_something_is_refused(self):
        def refused(text, *words):
            self.plogperf("timeline", "trace", "--to", "simgrid", "-o", "out", *words, status=2)
            self.assertIn(text, self.stderr)
        self.record(lambda s: None, 2, TRACED), refused("has no MPI calls")
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: s.MPI_Bcast(1), 2, (*TRACED, "-log_exclude", "MPI")), refused("deactivated")
        self.record(lambda s: s.MPI_Bcast(1), 2, TRACED), refused("counted no instructions", "--instructions")
        (self.folder / "trace" / "rank-1.timeline").unlink(), refused("only a whole run")

    @needs_mpi
    def test_the_waits_of_log_sync_are_no_work(self):
        self.driver = WRAPPED_DRIVER
        self.record(lambda s: (s.wait(1), s.sync("Halo", "world", 5 * 10**9), s.MPI_Bcast(1)), 2,
                    (*TRACED, "-log_sync"))
        self.assertEqual(self.trace_of(1), ["compute 1000000000", "bcast 1 0 6"])

    def test_bad_values_say_what_is_needed(self):
        for words, text in ((["--latency", "2"], "such as 2us"), (["--latency", "-1us"], "a time"),
                            (["--bandwidth", "10GB"], "such as 10GB/s"), (["--bandwidth", "0"], "above 0"),
                            (["--speed", "nan"], "a factor"), (["--speed", "1,,2"], "a factor"),
                            (["--threshold", "1us,2us"], "one value"), (["--instructions=1"], "no value"),
                            (["--platform", "absent.xml"], "cannot read absent.xml"),
                            (["--hostfile", "h"], "--platform"),
                            (["--platform", "p", "--latency", "1us"], "its own network")):
            self.plogperf("predict", "trace", *words, status=2)
            self.assertIn(text, self.stderr)

    def test_without_simgrid_it_says_what_to_install(self):
        self.execute(["env", "PATH=/nowhere", PLOGPERF, "predict", "trace"], status=2)
        self.assertIn("libsimgrid-dev", self.stderr)


@needs_mpi
class Replay(Rerun):
    def replay(self, ranks, *words, status=0):
        self.execute([*launcher(ranks), PLOGPERF, "replay", "trace", *words], status=status)
        return [line for line in self.stderr.splitlines() if line.startswith("plogperf")]

    def test_it_waits_out_the_gaps_on_both_sides_of_a_message(self):
        self.write(one_message)
        self.assertEqual(self.replay(2, "--speed", "100"), [])
        seconds, unit = re.search(r"^100 +([\d.]+) (\w+) +10.00 s", self.stdout, re.M).groups()
        self.assertGreaterEqual(float(seconds) * UNITS[unit], 0.1)
        self.assertRegex(self.stdout, "latency .*s, bandwidth .*B/s, eager limit [1-9]")

    def test_nonblocking_collectives_on_two_communicators_may_come_in_any_order(self):
        def body(written):
            for key, operation in [(5, 0), (6, 11)][::1 - 2 * written.rank]:
                written.definitions += record(COMM, payload=struct.pack("<Qii3i", key, 1, 0, 0, 1, 2))
                written.call("MPI_Iany", COLLECTIVE, POSTED | operation << 16, request=key, comm=key, sent=8,
                             received=8)
            written.call("MPI_Wait", DONE, request=5), written.call("MPI_Wait", DONE, request=6)
        self.write(body)
        self.assertEqual(self.replay(2), [])

    def test_the_wrong_number_of_ranks_is_said_once(self):
        self.write(one_message)
        for ranks in 1, 3:
            self.assertRegex("\n".join(self.replay(ranks, status=2)), "^[^\n]*run mpiexec -n 2 plogperf replay DIR$")

    def test_what_would_hang_is_refused(self):
        self.write(lambda written: written.rank and written.call("MPI_Recv", RECEIVE,
                                                                 peer=0) or written.call("MPI_Iprobe"))
        self.assertIn("would hang", self.replay(2, status=2)[0])
        self.write(one_message)
        path = self.folder / "trace" / "rank-1.timeline"
        path.write_bytes(path.read_bytes()[:-5])
        self.assertIn("only a whole run", self.replay(2, status=2)[-1])
        path.unlink()
        self.assertIn("only 1 of the run's 2 ranks", self.replay(2, status=2)[0])
        (self.folder / "trace" / "rank-0.timeline").unlink()
        self.assertIn("cannot read", self.replay(2, status=2)[0])
