add_library(plogperf_objects OBJECT
  base/arena.c base/array.c base/clock.c base/errors.c base/figures.c base/guard.c base/kinds.c base/launcher.c
  base/lock.c base/names.c base/registry.c base/safe_file.c base/standard_names.c base/text.c base/warnings.c
  device/machine.c
  event/calls.c event/events.c event/overhead.c event/overlap.c event/pause.c event/recorder.c event/regions.c
  event/stage_node.c event/tally.c event/thread.c event/tree.c event/work.c
  stage/phases.c stage/section_tally.c stage/series.c stage/stack.c stage/stages.c stage/steps.c
  profile/derive.c profile/facts.c profile/listing.c profile/merge.c profile/pack.c profile/profile.c profile/stat.c
  comm/gather.c comm/latency.c
  view/csv.c view/deliver.c view/detail.c view/escape.c view/flamegraph.c view/formats.c view/grid.c view/header.c
  view/json.c view/json_writer.c view/out.c view/path.c view/petsc_info.c view/petsc_ranks.c view/spec.c
  view/steps_table.c view/summary.c view/tables.c view/tree.c view/trust.c view/tu.c view/tu_csv.c view/tu_loop.c
  view/units.c
  runtime/getters.c runtime/identity.c runtime/network.c runtime/notes.c runtime/option_sources.c runtime/options.c
  runtime/report.c runtime/run.c runtime/snapshot.c runtime/snapshot_steps.c runtime/viewer.c)
set_target_properties(plogperf_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(plogperf_objects PRIVATE . ../include)
target_compile_definitions(plogperf_objects PRIVATE _GNU_SOURCE)

# A solver's flags often come here through CFLAGS, and PLog must still see NaN for what it is.
include(CheckCCompilerFlag)
foreach(flag -fno-fast-math -ffp-contract=off -fno-plt)
  string(MAKE_C_IDENTIFIER "PLOGPERF_HAS${flag}" has_flag)
  check_c_compiler_flag(${flag} ${has_flag})
  if(${has_flag})
    target_compile_options(plogperf_objects PRIVATE ${flag})
  endif()
endforeach()

# Named by path, not as imported targets: a C++ or Fortran project can then link the static library as it is.
set(dependencies -lm -pthread)
if(PLOGPERF_WITH_MPI)
  target_sources(plogperf_objects PRIVATE comm/comm_mpi.c runtime/mpi_calls.c)
  target_link_libraries(plogperf_objects PRIVATE MPI::MPI_C)
  list(PREPEND dependencies ${MPI_C_LIBRARIES})
else()
  target_sources(plogperf_objects PRIVATE comm/comm_serial.c)
endif()
if(PLOGPERF_WITH_HWLOC)
  target_sources(plogperf_objects PRIVATE device/topology_hwloc.c)
  target_include_directories(plogperf_objects SYSTEM PRIVATE ${HWLOC_INCLUDE_DIR})
  list(PREPEND dependencies ${HWLOC_LIBRARY})
else()
  target_sources(plogperf_objects PRIVATE device/topology_absent.c)
endif()

function(plogperf_add_library target type)
  add_library(${target} ${type} $<TARGET_OBJECTS:plogperf_objects>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME plogperf LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE ${dependencies})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

if(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
  plogperf_add_library(plogperf STATIC)
  add_library(plogperf::static ALIAS plogperf)
  set(PLOGPERF_LIBRARY_TARGETS plogperf PARENT_SCOPE)
else()
  plogperf_add_library(plogperf SHARED)
  set_target_properties(plogperf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                            INSTALL_RPATH_USE_LINK_PATH ON)
  # Threads and MPI keep callbacks into the library, so dlclose must leave it mapped.
  target_link_options(plogperf PRIVATE LINKER:-z,nodelete)
  plogperf_add_library(plogperf_static STATIC)
  set_target_properties(plogperf_static PROPERTIES EXPORT_NAME static)
  add_library(plogperf::static ALIAS plogperf_static)
  set(PLOGPERF_LIBRARY_TARGETS plogperf plogperf_static PARENT_SCOPE)
endif()
add_library(plogperf::plogperf ALIAS plogperf)
set(PLOGPERF_DEPENDENCIES ${dependencies} PARENT_SCOPE)
