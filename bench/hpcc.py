"""The HPC Challenge benchmark on two ranks."""

import pathlib
import re


def write_hpcc_input():
    example = pathlib.Path("/usr/share/doc/hpcc/examples/_hpccinf.txt").read_text()
    pathlib.Path("hpccinf.txt").write_text(re.sub(r"(?m)^2( +Ps)", r"1\1", example))
