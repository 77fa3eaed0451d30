# What PLog must know of the MPI that was found.

# An MPI may have calls of a later standard than MPI_VERSION says, as Open MPI 5 has. Each group is wrapped if all of
# its functions are declared and can be linked.
function(plogperf_find_mpi_calls group)
  list(TRANSFORM ARGN REPLACE ".+" "(void (*)(void))PMPI_\\0")
  list(JOIN ARGN ", " functions)
  set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
  check_c_source_compiles("#include <mpi.h>
                           void (*const functions[])(void) = {${functions}};
                           int main(int count, char **words) { return !functions[count] || !words; }"
                          PLOG_MPI_HAS_${group})
  if(PLOG_MPI_HAS_${group})
    target_compile_definitions(plogperf_mpi_headers INTERFACE PLOG_MPI_HAS_${group})
  endif()
endfunction()

# The soname of the library that defines PMPI_Init, which the linker names. It need not be the first on the link line.
function(plogperf_find_mpi_soname)
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/mpi_probe)
  file(WRITE ${probe}.c "#include <mpi.h>\nint main(void) { return PMPI_Init(0, 0); }\n")
  set(locale "$ENV{LC_ALL}")
  set(ENV{LC_ALL} C)
  try_compile(probe_built ${probe}_build ${probe}.c LINK_LIBRARIES MPI::MPI_C LINK_OPTIONS LINKER:-y,PMPI_Init
              OUTPUT_VARIABLE said)
  if(said MATCHES "(\n|ld[.a-z]*: )(/[^\n:]*): (shared )?definition of PMPI_Init")
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${CMAKE_MATCH_2} OUTPUT_VARIABLE headers ERROR_QUIET)
  endif()
  set(ENV{LC_ALL} "${locale}")
  if(headers MATCHES "SONAME +([^ \n]+)")
    set(PLOGPERF_MPI_SONAME ${CMAKE_MATCH_1} PARENT_SCOPE)
  endif()
endfunction()

include(CheckCSourceCompiles)
# For code that includes mpi.h, and links MPI in another way or not at all.
add_library(plogperf_mpi_headers INTERFACE IMPORTED)
target_include_directories(plogperf_mpi_headers INTERFACE ${MPI_C_INCLUDE_DIRS})
target_compile_definitions(plogperf_mpi_headers INTERFACE ${MPI_C_COMPILE_DEFINITIONS})

plogperf_find_mpi_calls(POSTED_EXCHANGES Isendrecv Isendrecv_replace)
plogperf_find_mpi_calls(PARTITIONS Psend_init Precv_init Pready Pready_range Pready_list Parrived)
set(collectives Allgather Allgatherv Alltoall Alltoallv Alltoallw)
list(TRANSFORM collectives REPLACE "A(.*)" "Neighbor_a\\1" OUTPUT_VARIABLE among_neighbours)
list(APPEND collectives ${among_neighbours} Allreduce Barrier Bcast Exscan Gather Gatherv Reduce Reduce_scatter
     Reduce_scatter_block Scan Scatter Scatterv)
list(TRANSFORM collectives APPEND _init)
plogperf_find_mpi_calls(PERSISTENT_COLLECTIVES ${collectives})
plogperf_find_mpi_calls(LARGE_COUNTS Send_c Isendrecv_c Allreduce_c Allreduce_init_c Put_c Win_create_c File_read_c)
if(NOT PLOGPERF_MPI_SONAME)
  plogperf_find_mpi_soname()
endif()
