"""PLog beside PETSc's own logging, if pkg-config finds PETSc or PETSC_DIR names it; and what starting PLog costs.
The two take turns, each figure in a fresh process, and the least of each is kept."""

import os
import pathlib
import re
import subprocess

from figures import BUILD, finish, heading, missed, on_two_cores, output, report

SOURCE = pathlib.Path(__file__).resolve().parent.parent
TURNS = 7


def build_on_petsc():
    """Gives its version, launcher and program, or nothing. A packaged PETSc comes with an MPI of its own choice."""
    home = pathlib.Path(os.environ.get("PETSC_DIR", "/usr"), os.environ.get("PETSC_ARCH", ""))
    environment = {**os.environ, "MPICH_CC": "cc", "OMPI_CC": "cc",
                   "PKG_CONFIG_PATH": f"{home}/lib/pkgconfig:{os.environ.get('PKG_CONFIG_PATH', '')}"}
    if subprocess.run(["pkg-config", "--exists", "PETSc"], env=environment).returncode:
        return None
    version, libraries, flags = (output("pkg-config", *words, "PETSc", env=environment).strip()
                                 for words in (["--modversion"], ["--variable=libdir"], ["--cflags", "--libs"]))
    tools = f"{home}/bin/" if (home / "bin" / "mpicc").exists() else ""
    program = BUILD / "bench" / "peer_petsc"
    try:
        output(tools + "mpicc", "-O2", "-DPETSC", "-D_GNU_SOURCE", f"-I{SOURCE}/include", SOURCE / "bench" / "peer.c",
               *flags.split(), f"-Wl,-rpath,{libraries}", "-o", program, env=environment)
    except SystemExit as failure:
        # PLog's own figures do not need it.
        print(f"\nPETSc {version} is left out, since {failure}")
        missed.append("PETSc")
        return None
    return version, tools + "mpiexec", program


def measure(launcher, program, words):
    """The report goes to a file of the rank's own, not through mpiexec."""
    script = 'exec "$@" 2>&1 >"$0"'
    text = output(*launcher, "sh", "-c", script, BUILD / "bench" / "peer.txt", program, *words)
    return [float(figure) for figure in re.search(r"^figures (\S+) (\S+) (\S+)$", text, re.M).groups()]


def least_of_turns(words, ranks, with_petsc=True):
    sides = [(on_two_cores(), BUILD / "bench" / "peer")] + ([(on_two_cores(petsc[1]), petsc[2])]
                                                            if petsc and with_petsc else [])
    turns = [[measure([*launcher[:2], str(ranks), *launcher[3:]], program, words) for launcher, program in sides]
             for _ in range(TURNS)]
    return [min(side) for side in zip(*turns)]


def compare(label, words, ranks, unit, target):
    own, *other = (figures[0] for figures in least_of_turns(words, ranks))
    scale = {"ns": 1, "ms": 1e6}[unit]
    if other:
        report(f"{label}: {own / scale:.1f} {unit} against {other[0] / scale:.0f}", other[0] / own, least=target)
    else:
        report(f"{label}, in {unit}", own / scale)
    return own


os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
petsc = build_on_petsc()
heading(f"Times as fast as PETSc {petsc[0]}" if petsc else "There is no PETSc to compare with; PETSC_DIR can name one")
compare("A begin and its end", ["pair"], 1, "ns", 3.8)
growth = {}
for names, words in ("scattered names", []), ("names in sequence", ["in_sequence"]):
    few = compare(f"10,000 new events, {names}", ["register", 10000, *words], 1, "ms", 50)
    growth[names] = least_of_turns(["register", 100000, *words], 1, False)[0][0] / few
compare("A summary of 10,000 events x 3 stages, 2 ranks", ["summary", 10000], 2, "ms", 10)

heading("PLog alone")
for names, ratio in growth.items():
    report(f"100,000 new events over 10,000, {names}", ratio, most=15)
nanoseconds, own, shared = least_of_turns(["start"], 2, False)[0]
report("Initialize and finalize on two ranks, in ms", nanoseconds / 1e6, most=1)
report("The memory that they add to a rank, in MB", own / 1000, most=1)
report("The same with the pages of code, which a host's ranks share", (own + shared) / 1000, most=1)
output("strip", BUILD / "lib" / "libplogperf.so", "-o", BUILD / "bench" / "stripped.so")
report("The stripped library, in kB", (BUILD / "bench" / "stripped.so").stat().st_size / 1000, most=500)
finish()
