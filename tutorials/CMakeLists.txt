add_executable(first first.c)
target_link_libraries(first PRIVATE plogperf::plogperf)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(threads threads.c)
  target_link_libraries(threads PRIVATE plogperf::plogperf OpenMP::OpenMP_C m)
endif()

if(PLOGPERF_WITH_MPI)
  add_executable(heat heat_solver/main.c heat_solver/grid.c heat_solver/solver.c heat_solver/exact.c
                      heat_solver/output.c)
  target_link_libraries(heat PRIVATE plogperf::plogperf MPI::MPI_C m)
endif()

if(CMAKE_CXX_COMPILER_LOADED)
  add_executable(scopes scopes.cpp)
  target_link_libraries(scopes PRIVATE plogperf::plogperf)
endif()

if(PLOGPERF_WITH_MPI AND PLOGPERF_WITH_FORTRAN)
  find_package(MPI COMPONENTS Fortran)
  if(MPI_Fortran_HAVE_F08_MODULE)
    add_executable(ring ring.f90)
    target_link_libraries(ring PRIVATE plogperf::mpi MPI::MPI_Fortran)
  endif()
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(heat_gpu heat_gpu.cu)
  target_link_libraries(heat_gpu PRIVATE plogperf::plogperf)
endif()
