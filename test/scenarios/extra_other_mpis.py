"""One build of PLog, on Debian's MPICH, measures programs on the other MPIs of its ABI, from conda-forge."""

import os

from harness import MAIN, PLOGPERF_RUN, SOURCE, Case

CONDA = SOURCE / "build" / "conda"
INTEL = {"I_MPI_ROOT": str(CONDA / "intel-mpi"), "I_MPI_FABRICS": "shm"}
WIDE_INTEGERS = """program wide
  integer(8) :: error = -1, world = int(z'44000000', 8)
  call mpi_init(error)
  print *, "error", error
  call mpi_barrier(world, error)
  call mpi_finalize(error)
end
"""


class OtherMpis(Case):
    def measure(self, place, *command, environment=None):
        self.execute([CONDA / place / "bin" / "mpiexec", "-n", "2", *PLOGPERF_RUN, *command], environment)
        self.assertEqual((self.profile()["run"]["ranks"], self.profile().warned(), self.stderr), (2, [], ""))
        return {event["name"]: event for event in self.profile().stage(MAIN)["events"]}

    def test_mpich_5_under_another_name_and_no_second_mpi(self):
        self.compile("""#include <mpi.h>
            int main() {
                MPI_Init(0, 0), MPI_Barrier(MPI_COMM_WORLD);
                system("grep -c libmpich /proc/$PPID/maps");
                return MPI_Finalize();
            }""", "-include", "stdlib.h", f"-I{CONDA}/mpich5/include", f"-L{CONDA}/mpich5/lib", "-lmpi",
                     f"-Wl,-rpath,{CONDA}/mpich5/lib")
        self.assertEqual(self.measure("mpich5", "./a.out")["MPI_Barrier"]["count"]["sum"], 2)
        self.assertRegex(self.profile()["machine"]["mpi"], "MPICH Version: [5-9]")
        self.assertEqual(self.stdout.split(), ["0", "0"])

    def test_mpi4py_which_keeps_its_mpi_to_itself(self):
        events = self.measure("petsc", CONDA / "petsc" / "bin" / "python", "-c",
                              "from mpi4py import MPI; MPI.COMM_WORLD.Barrier()")
        self.assertEqual(events["MPI_Barrier"]["count"]["sum"], 2)

    def test_intels_own_benchmark(self):
        self.measure("intel-mpi", CONDA / "intel-mpi" / "bin" / "IMB-MPI1", "PingPong", "-msglog", "4", "-iter", "50",
                     environment=INTEL)
        stage = self.profile().stage(MAIN)
        self.assertGreater(stage["messages"]["sum"], 500)
        self.assertEqual(stage["bytes"]["sum"], stage["received_bytes"]["sum"])
        self.assertIn("Intel", self.profile()["machine"]["mpi"])

    def test_intels_fortran_with_wide_integers(self):
        libraries = CONDA / "intel-mpi" / "lib"
        self.compile(WIDE_INTEGERS, f"-L{libraries}", f"-Wl,-rpath,{libraries},--no-as-needed", "-lmpi_ilp64",
                     "-lmpifort", "-lmpi", compiler="gfortran", name="wide.f90")
        self.assertEqual(self.measure("intel-mpi", "./a.out", environment=INTEL)["MPI_Barrier"]["count"]["sum"], 2)
        self.assertEqual(self.stdout.split(), ["error", "0"] * 2)

    def test_the_recorded_soname_is_not_the_first_on_the_link_line(self):
        libraries = CONDA / "intel-mpi" / "lib"
        (self.folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.21)
            project(probe C)
            add_library(MPI::MPI_C INTERFACE IMPORTED)
            target_include_directories(MPI::MPI_C INTERFACE {CONDA}/mpich5/include)
            target_link_libraries(MPI::MPI_C INTERFACE -Wl,--no-as-needed -L{libraries} -lmpifort -lmpi)
            include({SOURCE}/cmake/MpiFacts.cmake)
            message(STATUS "soname ${{PLOGPERF_MPI_SONAME}}.")""")
        self.execute([os.environ["TEST_CMAKE"], "-S", ".", "-B", "build"])
        self.assertIn("soname libmpi.so.12.", self.stdout)
