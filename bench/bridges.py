"""What a bridged PETSc event and a Python "with" cost. The argument is a build of the preset petsc, whose Python runs
this script."""

import os
import sys
import timeit

from figures import BUILD, PLOGPERF, finish, heading, output, report

sys.path[:0] = str(BUILD / "python"), str(BUILD / "bench")


def petsc_event(*before, after=()):
    return min(float(output(*before, BUILD / "bench" / "petsc_cost", *after)) for _ in range(5))


def python_with(scope):
    return min(timeit.repeat("with scope: pass", number=200000, repeat=25, globals=dict(scope=scope))) / 200000 * 1e9


def main():
    import empty_scope
    import plogperf
    heading("A begin and its end")
    default = petsc_event(after=["-log_view", f":{os.devnull}"])
    bridged = petsc_event(PLOGPERF, "run", "--view", "off", "--bridges", "petsc", "--")
    report("PETSc's default handler, in ns", default)
    report("the petsc bridge, over that", bridged / default, most=0.33)
    empty = python_with(empty_scope.Scope())
    report("an empty context manager in C, in ns", empty)
    report("plogperf's with on a kept event, over that", python_with(plogperf.event("Tiny")) / empty, most=2)
    finish()


main()
