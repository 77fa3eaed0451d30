"""script.py CASE [cured]: an mpi4py program with one known fault."""

import sys
import time

import numpy
from mpi4py import MPI

world, name, is_cured = MPI.COMM_WORLD, sys.argv[1], len(sys.argv) > 2
field = numpy.linspace(0, 1, 20000)
matrix, transposed = numpy.ones((2, 2000000 if name == "transpose" else 0))
for step in range(400):
    for _ in range(20 + 60 * world.rank if name == "uneven" and not is_cured else 50):
        numpy.sin(field)
    if name == "savetxt" and step % 4 == 0:
        (numpy.save if is_cured else numpy.savetxt)(f"field.{world.rank}", field)
    if name == "transpose":
        count = 1000 if is_cured else len(matrix)
        world.Alltoall(matrix[:count], transposed[:count])
    if name == "napping" and not is_cured:
        request = world.Ibarrier()
        while not request.Test():
            time.sleep(0.003)
    world.Allreduce(MPI.IN_PLACE, field[:1])
