"""What a summary takes on 64 to 4,096 of SimGrid's simulated ranks, with 100 events and four steps."""

import math
import pathlib
import tempfile

import smpi
from figures import BUILD, finish, heading, report

EVENTS = 100

smpi.build()
heading("A summary on simulated ranks")
with tempfile.TemporaryDirectory(dir=BUILD) as place:
    folder, reports = pathlib.Path(place), {}
    for ranks in 64, 512, 4096:
        reports[ranks] = found = smpi.run(folder, ranks, EVENTS, "-log_view", "summary:summary.txt,json:out.json")
        report(f"{ranks} ranks: {found.calls} calls on rank 0, {found.rounds} rounds; rounds over log P",
               found.rounds / math.log2(ranks))
    report("Wrong figures at 4,096 ranks", len(smpi.wrong_figures(folder / "out.json", 4096, EVENTS)), most=0)
report(f"Rank 0's heap, {reports[4096].bytes / 1e6:.2f} MB, over that at 64 ranks",
       reports[4096].bytes / reports[64].bytes, most=2)

heading("The same with the MPI wrappers and sites")
with tempfile.TemporaryDirectory(dir=BUILD) as place:
    folder = pathlib.Path(place)
    for ranks in 64, 512, 4096:
        reports[ranks] = found = smpi.run(folder, ranks, EVENTS, "-log_sites", "-log_view",
                                          "summary:summary.txt,json:out.json", program="many_sites")
        report(f"{ranks} ranks: {found.calls} calls on rank 0, {found.rounds} rounds; rounds over log P",
               found.rounds / math.log2(ranks), most=round(reports[64].rounds / 6, 1) + 0.1)
    report("Wrong figures at 4,096 ranks", len(smpi.wrong_site_figures(folder / "out.json", 4096)), most=0)
report(f"Rank 0's heap, {reports[4096].bytes / 1e6:.2f} MB, over that at 512 ranks",
       reports[4096].bytes / reports[512].bytes, most=2)
finish()
