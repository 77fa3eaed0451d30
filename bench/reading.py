"""What plogperf view takes to read large profiles, and the size of a snapshot."""

import json
import pathlib
import tempfile
import time

from figures import BUILD, PLOGPERF, finish, heading, output, report

EVENTS, EVENTS_OF_A_RANK, RANKS = 10000, 100, 8000


def peak_bytes(path, spec):
    output("/usr/bin/time", "-f", "%M", "-o", path.with_suffix(".peak"), PLOGPERF, "view", path, f"{spec}:/dev/null")
    return 1024 * int(path.with_suffix(".peak").read_text())


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def with_first_events(profile):
    return {**profile, "tree": profile["tree"][:EVENTS_OF_A_RANK + 1],
            **{key: [{**row, "events": row["events"][:EVENTS_OF_A_RANK]} for row in profile[key]]
               for key in ("stages", "sections")}}


def write_ranks(path, profile, ranks):
    own = with_first_events(profile["per_rank"][0])
    run = {**with_first_events(profile), "run": {**profile["run"], "ranks": ranks}}
    del run["per_rank"]
    run["per_rank"] = []  # It must come last.
    with open(path, "w") as file:
        file.write(json.dumps(run)[:-2])
        file.writelines(("," if rank else "") + json.dumps({**own, "rank": rank}) for rank in range(ranks))
        file.write("]}")


heading("Saved profiles")
with tempfile.TemporaryDirectory(dir=BUILD) as place:
    folder = pathlib.Path(place)
    events, few, many = folder / "events.json", folder / "few.json", folder / "many.json"
    output(BUILD / "bench" / "many_events", "-log_view", f"json:{events}", "-log_snapshot", folder / "kept")
    report("A snapshot's bytes for each event", (folder / "kept" / "rank-0.json").stat().st_size / EVENTS, most=300)
    report("Peak memory over the file's size, with 10,000 events",
           peak_bytes(events, "summary") / events.stat().st_size, most=1.5)
    output(PLOGPERF, "view", events, f"json:{few}", "--per-rank")
    profile = json.loads(few.read_text())
    write_ranks(few, profile, RANKS // 100), write_ranks(many, profile, RANKS)
    report(f"Peak memory with {RANKS} ranks ({many.stat().st_size / 1e6:.0f} MB), over that with {RANKS // 100}",
           peak_bytes(many, "detail") / peak_bytes(few, "detail"), most=1.1)
    report("Time to check and summarize them, over Python's json.load",
           seconds(lambda: output(PLOGPERF, "view", many)) / seconds(lambda: json.loads(many.read_bytes())))
finish()
