"""script.py CASE [cured]: an mpi4py program with one known fault."""

import sys

import numpy
from mpi4py import MPI

world, name, is_cured = MPI.COMM_WORLD, sys.argv[1], len(sys.argv) > 2
field = numpy.linspace(0, 1, 20000)
for step in range(400):
    for _ in range(20 + 60 * world.rank if name == "uneven" and not is_cured else 50):
        numpy.sin(field)
    if name == "savetxt" and step % 4 == 0:
        (numpy.save if is_cured else numpy.savetxt)(f"field.{world.rank}", field)
    world.Allreduce(MPI.IN_PLACE, field[:1])
