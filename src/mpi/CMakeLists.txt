add_library(plogperf_mpi_objects OBJECT
  amounts.c by_name.c bypass.c call.c collective_notes.c comm_notes.c communicators.c completion.c deferred.c fortran.c
  intents.c lifetime.c notes.c requests.c sizes.c wrappers.c ../base/loaded.c)
plogperf_compile(plogperf_mpi_objects)
# An MPI error handler may throw a C++ exception through a wrapper.
target_compile_options(plogperf_mpi_objects PRIVATE -fexceptions)
target_link_libraries(plogperf_mpi_objects PRIVATE MPI::MPI_C plogperf_mpi_headers)

function(plogperf_add_wrappers target type export_name library)
  add_library(${target} ${type} $<TARGET_OBJECTS:plogperf_mpi_objects>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME plogperf_mpi EXPORT_NAME ${export_name} LINKER_LANGUAGE C)
  target_link_libraries(${target} PUBLIC ${library} PRIVATE ${dependencies})
  # The linker would drop the wrappers from a program whose MPI calls are all in its shared libraries.
  if(type STREQUAL SHARED)
    target_link_options(${target} INTERFACE
                        -Wl,--push-state,--no-as-needed,$<TARGET_LINKER_FILE:$<TARGET_NAME:${target}>>,--pop-state)
  else()
    target_link_options(${target} INTERFACE LINKER:-u,MPI_Init)
  endif()
  add_library(plogperf::${export_name} ALIAS ${target})
  plogperf_export(${target})
endfunction()

if(NOT PLOGPERF_SHARED)
  plogperf_add_wrappers(plogperf_mpi STATIC mpi plogperf)
  add_library(plogperf::mpi_static ALIAS plogperf_mpi)
  return()
endif()

plogperf_add_wrappers(plogperf_mpi SHARED mpi plogperf)
plogperf_share(plogperf_mpi)
target_sources(plogperf_mpi PRIVATE fortran_late.c)
plogperf_compile(plogperf_mpi)
target_link_libraries(plogperf_mpi PRIVATE $<BUILD_INTERFACE:plogperf_mpi_headers>)
plogperf_add_wrappers(plogperf_mpi_static STATIC mpi_static plogperf_static)
