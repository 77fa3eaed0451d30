"""The cases of diagnosis.py. Each has a job with one known fault, and the same job cured of it."""

import collections
import os
import pathlib
import sys

from figures import BUILD, PLOGPERF, on_two_cores
from hpcc import write_hpcc_input
from liquid import LIQUID, lammps_command

Job = collections.namedtuple("Job", "command environment rival", defaults=({}, None))
# `name` is a pattern for the finding's event, function or site.
Case = collections.namedtuple("Case", "label job cure kind name rank", defaults=("", None))

HERE = pathlib.Path(__file__).resolve().parent
MPICH, OPEN_MPI = on_two_cores(), on_two_cores("mpiexec.openmpi")
RUN = [PLOGPERF, "run", "--"]
RUN_ON_OPEN_MPI = [pathlib.Path(sys.argv[2]).resolve() / "bin" / "plogperf", "run", "--"]
FIRST_CPU, SECOND_CPU = map(str, sorted(os.sched_getaffinity(0))[:2])
CROWDED = ["taskset", "-c", f"{FIRST_CPU},{SECOND_CPU}", OPEN_MPI[0], "-n", 4, "--oversubscribe", "--bind-to", "none",
           "--mca", "mpi_yield_when_idle", 0]
ONE_CORE = ["taskset", "-c", FIRST_CPU]
ON_ONE_CORE = [*ONE_CORE, OPEN_MPI[0], "-n", 2, "--bind-to", "none"]
HEAT = BUILD / "tutorials" / "heat"
WATER = """start water
geometry units angstrom
  O 0  0     0.1173
  H 0  0.7572 -0.4692
  H 0 -0.7572 -0.4692
end
basis
  * library cc-pvtz
end
scf
  direct
end
task scf energy
"""


def write_inputs():
    pathlib.Path("liquid").write_text(LIQUID)
    pathlib.Path("water.nw").write_text(WATER)
    write_hpcc_input()


def busy_loop(cpu):
    return ["taskset", "-c", cpu, "sh", "-c", "while :; do :; done"]


def beside_a_rival(job, cpu=SECOND_CPU):
    return job._replace(rival=busy_loop(cpu)), job


def with_cure(job):
    return job, job._replace(command=[*job.command, "cured"])


def lammps(launcher=OPEN_MPI, **settings):
    return Job([*launcher, *RUN_ON_OPEN_MPI, *lammps_command(**settings)])


def nwchem(*launcher):
    return Job([*launcher, *RUN, "nwchem.mpich", "water.nw"])


def planted(name):
    return Job([*MPICH, *RUN, BUILD / "bench" / "diagnosis_planted", name])


def team(name, **environment):
    return Job([*RUN, BUILD / "bench" / "diagnosis_team", name], {"OMP_NUM_THREADS": "2", **environment})


def script(name):
    return Job([*OPEN_MPI, *RUN_ON_OPEN_MPI, "/usr/bin/python3", HERE / "diagnosis" / "script.py", name])


def particles(name):
    return Job([*MPICH, *RUN, BUILD / "bench" / "diagnosis_particles", name])


def marked(name, *launcher, **environment):
    return Job([*(launcher or MPICH), BUILD / "bench" / "diagnosis_marked", name], environment)


def hpcc():
    return Job([*OPEN_MPI, *RUN_ON_OPEN_MPI, "hpcc"])


def fault(name):
    return Job([*MPICH, BUILD / "tutorials" / "faults", name])


HEALTHY = {
    "The demo": Job([MPICH[0], "-n", 2, HEAT]),
    "The demo under plogperf run": Job([*MPICH, *RUN, HEAT]),
    "LAMMPS, even": lammps(),
    "NWChem, one rank": nwchem(),
    "C, healthy": planted("healthy"),
    "C, two roles of equal length": planted("equal_roles"),
    "Fortran and OpenMP, healthy": team("healthy"),
    "mpi4py, healthy": script("healthy"),
    "Fortran and MPI, healthy": particles("healthy"),
    "Events and steps, healthy": marked("healthy"),
    "The tutorial without a fault": fault("none"),
}

TUNED_ON = [
    Case("LAMMPS, half of the box empty", lammps(length=44), lammps(length=44, balance=1), "imbalance",
         "PairLJCut::compute", 0),
    Case("LAMMPS, a text dump", lammps(dump=2), lammps(), "text", "DumpCustom::"),
    Case("LAMMPS, a rival on one core", *beside_a_rival(lammps()), "noise", rank=1),
    Case("hpcc, a rival on one core", *beside_a_rival(hpcc()), "noise", rank=1),
    Case("NWChem, a rival on its core", *beside_a_rival(nwchem("taskset", "-c", SECOND_CPU)), "noise", rank=0),
    Case("LAMMPS, four ranks on two cores", lammps(CROWDED), lammps(), "binding"),
    Case("mpi4py, uneven work", *with_cure(script("uneven")), "imbalance", rank=1),
    Case("mpi4py, savetxt", *with_cure(script("savetxt")), "text"),
    Case("mpi4py, sleeps between polls", *with_cure(script("napping")), "polling", "MPI_Test"),
    Case("C, exp on one rank", *with_cure(planted("chemistry")), "imbalance", "react", 1),
    Case("C, two roles", *with_cure(planted("roles")), "imbalance", "relax", 0),
    Case("C, a moving front", *with_cure(planted("front")), "moving_imbalance", "refine"),
    Case("C, a moving front behind MPI_Test", *with_cure(planted("spun_front")), "moving_imbalance"),
    Case("C, sleeps between polls", *with_cure(planted("napping")), "polling", "agree_by_polling"),
    Case("C, a probe for each cell", *with_cure(planted("probing")), "polling", "probing"),
    Case("C, a wide halo", *with_cure(planted("wide_halo")), "communication", "exchange"),
    Case("C, many small messages", *with_cure(planted("chatter")), "communication", "exchange"),
    Case("C, rank 0 writes text", *with_cure(planted("as_text")), "text", "write_field", 0),
    Case("C, a flush for each value", *with_cure(planted("flushed")), "io", "write_probes"),
    Case("C, growing work without steps", *with_cure(planted("growing")), "drift", "refine"),
    Case("C, a slow spell without steps", *with_cure(planted("slow_spell")), "spike", "relax"),
    Case("Fortran and OpenMP, a triangular loop", *with_cure(team("triangle")), "thread_imbalance", "factorize"),
    Case("Fortran and OpenMP, serial code", *with_cure(team("serial")), "serial", "sort_cells"),
    Case("Fortran and OpenMP, formatted output", *with_cure(team("formatted")), "text", "save_field"),
    Case("The demo, a rival on one core", *beside_a_rival(Job([*MPICH, HEAT])), "noise", rank=1),
    Case("The tutorial's spike", fault("spike"), fault("none"), "spike", "Solve", 1),
    Case("The tutorial's drift", fault("drift"), fault("none"), "drift", "Solve"),
    Case("The tutorial's reductions", fault("reductions"), fault("none"), "reductions", "Allreduce"),
]

TWO_THREADS = dict(OMP_NUM_THREADS="2", PLOG_SAMPLE="1")
HELD_OUT = [
    Case("LAMMPS, a third of the box empty", lammps(length=33), lammps(length=33, balance=1), "imbalance",
         "PairLJCut::compute", 0),
    Case("LAMMPS, an xyz dump", lammps(xyz=4), lammps(), "text", "DumpXYZ::"),
    Case("LAMMPS, two ranks on one core", lammps(ON_ONE_CORE, steps=100), lammps(steps=100), "binding"),
    Case("hpcc, a rival on the other core", *beside_a_rival(hpcc(), FIRST_CPU), "noise", rank=0),
    Case("mpi4py, a transpose", *with_cure(script("transpose")), "communication", "Alltoall"),
    Case("Fortran and MPI, collisions on one rank", *with_cure(particles("dense")), "imbalance", "collide", 0),
    Case("Fortran and MPI, a reduction for each value", *with_cure(particles("moments")), "communication",
         "sum_moments"),
    Case("Fortran and MPI, list-directed input", *with_cure(particles("forcing")), "text", "read_forcing"),
    Case("Fortran and MPI, ever more collisions", *with_cure(particles("clumping")), "drift", "collide"),
    Case("Events and steps, daylight on one rank", *with_cure(marked("daylight")), "imbalance", "Radiation", 0),
    Case("Events and steps, a leak on one rank", *with_cure(marked("leak")), "drift", "Radiation", 1),
    Case("Events and steps, one remeshing", *with_cure(marked("remesh")), "spike", "Radiation", 0),
    Case("Events and steps, synced checkpoints", *with_cure(marked("synced", PLOG_SAMPLE="1")), "io", "checkpoint"),
    Case("Events and steps, a critical section", *with_cure(marked("locked", MPICH[0], "-n", 1, **TWO_THREADS)),
         "thread_imbalance", "deposit"),
    Case("Events and steps, two threads on one core", marked("threads", *ONE_CORE, **TWO_THREADS),
         marked("threads", MPICH[0], "-n", 1, **TWO_THREADS), "binding"),
]
