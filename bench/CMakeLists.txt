foreach(benchmark call_cost step_cost many_events many_records many_threads)
  add_executable(${benchmark} ${benchmark}.c)
  target_link_libraries(${benchmark} PRIVATE plogperf::plogperf Threads::Threads m)
  target_compile_definitions(${benchmark} PRIVATE _GNU_SOURCE)
endforeach()

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  add_executable(short_regions short_regions.c)
  target_link_libraries(short_regions PRIVATE plogperf::plogperf OpenMP::OpenMP_C m)
  target_compile_definitions(short_regions PRIVATE _GNU_SOURCE)
endif()

if(CMAKE_Fortran_COMPILER_LOADED)
  find_package(OpenMP COMPONENTS Fortran)
endif()
if(OpenMP_Fortran_FOUND)
  add_executable(diagnosis_team diagnosis/team.f90)
  target_link_libraries(diagnosis_team PRIVATE OpenMP::OpenMP_Fortran)
  target_compile_options(diagnosis_team PRIVATE -g)
endif()

if(PLOGPERF_WITH_MPI)
  add_executable(mpi_cost mpi_cost.c)
  target_link_libraries(mpi_cost PRIVATE plogperf::plogperf MPI::MPI_C)
  target_compile_definitions(mpi_cost PRIVATE _GNU_SOURCE)

  add_executable(diagnosis_planted diagnosis/planted.c)
  target_link_libraries(diagnosis_planted PRIVATE MPI::MPI_C m)
  target_compile_definitions(diagnosis_planted PRIVATE _GNU_SOURCE)

  add_executable(peer peer.c)
  target_link_libraries(peer PRIVATE plogperf::plogperf MPI::MPI_C)
  target_compile_definitions(peer PRIVATE _GNU_SOURCE)

  set(heat ${PROJECT_SOURCE_DIR}/tutorials/heat_solver)
  add_executable(variance_cost variance_cost.c ${heat}/grid.c ${heat}/solver.c ${heat}/exact.c)
  target_link_libraries(variance_cost PRIVATE plogperf::mpi MPI::MPI_C m)
  target_compile_definitions(variance_cost PRIVATE _GNU_SOURCE)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
  add_executable(gpu_cost gpu_cost.cu)
  target_link_libraries(gpu_cost PRIVATE plogperf::plogperf)
endif()

if(CMAKE_C_COMPILER MATCHES "smpicc$")
  foreach(program many_ranks many_sites)
    add_executable(${program} many_ranks.c)
    target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
    # Each rank gets a copy of the file, so it is stripped.
    target_link_options(${program} PRIVATE -s)
    foreach(name malloc calloc aligned_alloc strdup realloc free pthread_getattr_np plog_loaded_any_mentions
                 plog_loaded_function plog_unwind_start PMPI_Comm_get_parent PMPI_Send PMPI_Recv PMPI_Ibarrier
                 PMPI_Bcast PMPI_Allreduce)
      target_link_options(${program} PRIVATE LINKER:--wrap=${name})
    endforeach()
  endforeach()
  target_link_libraries(many_ranks PRIVATE plogperf::static)
  target_link_libraries(many_sites PRIVATE plogperf::mpi)
  # SMPI declares its calls weak, so none of them would draw the wrappers out of their archive.
  target_link_options(many_sites PRIVATE LINKER:-u,MPI_Allreduce)
  target_compile_definitions(many_sites PRIVATE WITH_SITES)
endif()
