"""The names of sampled functions and files, in programs of each language that know nothing of PLog."""

from harness import needs_fortran, only
from sampled import RUN, SampledCase, needs_libdw, on_the_real_machine

INLINED = """#include "spin.h"
static inline __attribute__((always_inline)) void kernel(void) { SPIN(0.05); }
__attribute__((noinline)) static void sweep(void) { kernel(); }
int main(void) { sweep(); }
"""
CLASSES = """#include "spin.h"
#include <vector>
namespace flow {
template <class T> struct Grid {
    __attribute__((noinline)) std::vector<T> relax(const T *, int) const { SPIN(0.05); return {}; }
    __attribute__((noinline)) void operator()(int) { SPIN(0.05); }
};
}
namespace { __attribute__((noinline)) void hidden(double) { SPIN(0.05); } }
int main() { flow::Grid<double> grid; grid.relax(0, 1); grid(2); hidden(3); }
"""
PROCEDURES = """module physics
contains
  subroutine advect()
    real :: start, now
    real, volatile :: x = 0
    call cpu_time(start); now = start
    do while (now < start + 0.05)
      do i = 1, 100000; x = x + 1; end do
      call cpu_time(now)
    end do
  end subroutine
end module
subroutine outer()
  use physics
  call advect()
end subroutine
program p
  call outer()
end program
"""
REGION = """#include "spin.h"
int main(void) {
#pragma omp parallel num_threads(2)
    SPIN(0.1);
}
"""
# Each rewrites the start of one file for a fifth of a second.
WRITERS = {
    "write": ("gcc", "source.c", """#include <fcntl.h>
#include <unistd.h>
#include "spin.h"
static char block[1 << 20];
int main(void) {
    for (int file = creat("data", 0600); cpu_nanoseconds() < 2e8;) pwrite(file, block, sizeof block, 0);
}"""),
    "stdio": ("gcc", "source.c", """#include <stdio.h>
#include "spin.h"
static char block[1 << 20];
int main(void) {
    for (FILE *file = fopen("data", "w"); cpu_nanoseconds() < 2e8; rewind(file)) fwrite(block, 1, sizeof block, file);
}"""),
    "streams": ("g++", "source.cpp", """#include <fstream>
#include "spin.h"
static char block[1 << 20];
int main() {
    for (std::ofstream file("data"); cpu_nanoseconds() < 2e8; file.seekp(0)) file.write(block, sizeof block);
}"""),
    "fortran": ("gfortran", "source.f90", """real, save :: block(262144)
open(10, file="data", access="stream"); now = 0
do while (now < 200)
  write(10, pos=1) block; call cpu_time(t); now = t * 1000
end do
end""")}
FORMATTED = """character(40) :: text
t = 0
do while (t < 0.2)
  do i = 1, 1000; write(text, '(es24.16)') t + i; end do
  call cpu_time(t)
end do
end"""
SYNCED = """#include <fcntl.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    struct timespec start, now;
    int file = open("data", O_CREAT | O_WRONLY | O_SYNC, 0600);
    clock_gettime(CLOCK_MONOTONIC, &start);
    do
        write(file, &start, sizeof start), clock_gettime(CLOCK_MONOTONIC, &now);
    while ((now.tv_sec - start.tv_sec) * 1e9 + now.tv_nsec - start.tv_nsec < 5e8);
}"""


@on_the_real_machine
class Names(SampledCase):
    def profile_of(self, source, *flags, **options):
        self.build(source, *flags, **options)
        self.execute([*RUN, "./a.out"])
        return self.profile()

    def check_inlined(self, profile):
        self.assertIn(("main", "sweep", "kernel"), profile.stacks())
        for name, line in ("kernel", 2), ("sweep", 3):
            function = profile.function(name)
            self.assertEqual((function["file"].split("/")[-1], function["line"]), ("source.c", line))

    @needs_libdw
    def test_lines_and_inlined_functions_also_from_a_separate_debug_file(self):
        self.check_inlined(self.profile_of(INLINED, "-g"))
        self.execute(["sh", "-c", "objcopy --only-keep-debug a.out a.debug && "
                                  "objcopy --strip-all --add-gnu-debuglink=a.debug a.out"])
        self.execute([*RUN, "./a.out"])
        self.check_inlined(self.profile())

    def test_without_debug_information_there_is_no_line(self):
        self.assertEqual(self.profile_of(INLINED).function("sweep").keys() & {"file", "line"}, set())

    def test_cpp_names_have_no_parameters(self):
        profile = self.profile_of(CLASSES, compiler="g++", name="source.cpp")
        for name in "flow::Grid<double>::relax", "flow::Grid<double>::operator()", "hidden":
            self.assertIn(("main", name), profile.stacks())

    @needs_fortran
    def test_fortran_procedures(self):
        profile = self.profile_of(PROCEDURES, "-fno-inline", compiler="gfortran", name="source.f90")
        self.assertIn(("outer", "physics::advect"), [path[-2:] for path in profile.stacks()])

    def test_the_openmp_runtime_is_one_frame(self):
        profile = self.profile_of(REGION, "-fopenmp")
        self.assertAlmostEqual(profile.function("main._omp_fn.0")["time"]["mean"], 0.2, delta=0.06)
        self.assertIn(("main", "GOMP_parallel", "main._omp_fn.0"), profile.stacks())

    def check_io(self, profile, label):
        on_cpu = profile["run"]["time"]["mean"] - profile.part("descheduled")
        file = only(row for row in profile["files"] if row["path"] == str(self.folder / "data"))
        with self.subTest(label):
            self.assert_most(file["time"]["mean"], on_cpu, profile["sampling"]["samples"], 0.85)
            self.assert_most(profile.part("io"), on_cpu, profile["sampling"]["samples"], 0.85)
            self.assertEqual(profile["run"]["bytes_written"]["sum"] % 16, 0)

    @needs_fortran
    def test_the_file_is_found_behind_every_kind_of_write(self):
        for label, (compiler, name, source) in WRITERS.items():
            self.check_io(self.profile_of(source, compiler=compiler, name=name), label)

    def test_blocked_writes_are_io_on_their_file(self):
        self.check_io(self.profile_of(SYNCED), "synced")
        self.assertEqual(self.profile()["run"]["bytes_written"]["sum"], (self.folder / "data").stat().st_size)

    @needs_fortran
    def test_formatted_fortran_is_text(self):
        profile = self.profile_of(FORMATTED, compiler="gfortran", name="source.f90")
        self.assert_most(profile.part("text"), profile["run"]["cpu_time"]["mean"], profile["sampling"]["samples"], 0.9)
