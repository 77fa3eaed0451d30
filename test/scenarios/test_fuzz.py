"""The fuzz targets on their seeds, and on each input that once made one fail. With a folder as its argument, this
writes the seeds there for scripts/fuzz."""

import json
import pathlib
import struct
import sys

import timelines
from harness import BUILD, SOURCE, Case, needs_yajl
from timelines import COLLECTIVE, DONE, FREED, MATCH, POSTED, RECEIVE, SEND, START, Written, blocks_of, record

FIXTURES = SOURCE / "test" / "fixtures"


def option_seeds(case):
    lines = ["-log_view|json:%j-%n.json:append,:a.txt:ascii_csv:w,tu:~/c|-log_threshold=5%|-log_exclude|A*, B|--|x",
             "--plog_view=out.csv, tree|-plog_period|0.5s|-plog_timeline=t/%e%%|-log_prefix|log|-plog_per_rank=off",
             "--view|summary:stderr|--skip-steps=3|--counters|rusage|--clock=monotonic|--snapshot|d",
             "2us,1.5 ms|--threshold=3ns|--host-speed|2Gflop/s|--as-delay|MPI_I*,x|--instructions", "10GiB/s,5kbps"]
    return [line.replace("|", "\n").encode() for line in lines]


def profile_seeds(case):
    def body(s):
        s.info("Key", "value"), s.kind("Send", 2), s.register("Send", "Class"), s.create("Class", 8), s.pop(error=None)
        for seconds in 1, 1, 9, 1:
            with s.step(), s.event("Send"):
                s.wait(seconds), s.flops(5), s.send(8), s.worker(1).timed("Worker", 1)
    case.record(body, 0, ("-log_view", "json:out.json", "-log_per_rank", "-log_snapshot", "kept", "-log_variance",
                          "-log_counters", "rusage", "-log_memory"))
    paths = [case.folder / "out.json", case.folder / "kept" / "rank-0.json", FIXTURES / "profile-v1.json",
             FIXTURES / "profile-v1-sampled.json"]
    return [json.dumps(json.loads(path.read_text()), separators=(",", ":")).encode() for path in paths]


def framed(rank, data):
    ends = blocks_of(data)
    return b"".join(b"BLK" + bytes([rank, thread + 1]) + data[start + 16:end]
                    for (start, _), (end, thread) in zip([(16, 0), *ends], ends))


def every_note(written):
    peer = 1 - written.rank
    written.definitions += record(timelines.COMM, payload=struct.pack("<Qii6i", 7, 1, 1, 0, 1, 1, 1, 1, 1))
    written.call("MPI_Irecv", RECEIVE, POSTED, request=1), written.call("MPI_Send_init", SEND, 2, request=2, peer=peer)
    written.call("MPI_Start", START, request=2), written.call("MPI_Wait", DONE, request=1, peer=peer, seconds=1)
    written.call("MPI_Request_free", DONE, FREED, request=2), written.call("MPI_Mprobe", MATCH, request=3, peer=peer)
    written.call("MPI_Sendrecv", SEND, 16, peer=peer), written.wait(1), written.call("MPI_File_open", seconds=1)
    written.call("MPI_Alltoallv", COLLECTIVE, 9 << 16, sent=8, received=8,
                 before=record(70, 0, 1, struct.pack("<3q", peer, 8, 8)))
    for kind in 64, 65, 66, 67, 68:
        written.records += record(kind, 0, written.ticks, struct.pack("<q", 5))


def timeline_seeds(case):
    timelines.write_ranks(case.folder / "notes", 2, every_note)
    Written(0, 1).save(case.folder / "empty")
    seeds = [b"".join(framed(rank, path.read_bytes()) for rank, path in enumerate(sorted(folder.glob("*.timeline"))))
             for folder in (case.folder / "notes", case.folder / "empty", FIXTURES / "timeline-v1")]
    return [*seeds, (case.folder / "empty" / "rank-0.timeline").read_bytes()]


def frame_seeds(case):
    def sections(*names):
        case.execute(["objcopy", "-O", "binary", *(f"--only-section={name}" for name in names), "/bin/true", "part"])
        return (case.folder / "part").read_bytes()
    return [sections(".eh_frame_hdr", ".eh_frame"), sections(".eh_frame"), bytes(range(256))]


SEEDS = dict(frames=frame_seeds, options=option_seeds, profile=profile_seeds, timeline=timeline_seeds)


def write_seeds(case, target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target](case)):
        (folder / f"seed-{number}").write_bytes(seed)


class Findings(Case):
    def check(self, target):
        write_seeds(self, target, self.folder / "seeds")
        inputs = [*(self.folder / "seeds").iterdir(), *(SOURCE / "test" / "fuzz" / "findings").glob(f"{target}-*")]
        self.execute([BUILD / "test" / "fuzz" / f"fuzz_{target}", *inputs])
        self.assertIn(f"ran {len(inputs)}\n", self.stdout)

    def test_frames(self):
        self.check("frames")

    def test_options(self):
        self.check("options")

    @needs_yajl
    def test_profile(self):
        self.check("profile")

    def test_timeline(self):
        self.check("timeline")


if __name__ == "__main__":
    maker = Case()
    maker.setUp()
    for name in SEEDS:
        write_seeds(maker, name, pathlib.Path(sys.argv[1]) / name)
    maker.doCleanups()
