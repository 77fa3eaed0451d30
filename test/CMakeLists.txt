# The system's own Python is the one that has the system's packages.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_compile_definitions(_GNU_SOURCE)

# MPI and OpenMP runtimes keep memory to the end; those leaks are not PLog's. Nor is that of hwloc's PCI plug-in,
# which MPICH loads and unloads again, so that no suppression could name it.
# gcc 12's sanitizer guesses the bounds of a loaded library's thread storage from its address, and crashes when wrong.
set(environment
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0"
    "HWLOC_PLUGINS_BLACKLIST=hwloc_pci"
    "ASAN_OPTIONS=verify_asan_link_order=0:allocator_may_return_null=1:intercept_tls_get_addr=0"
    "TSAN_OPTIONS=halt_on_error=1:report_thread_leaks=0:atexit_sleep_ms=0:die_after_fork=0"
    "PYTHONDONTWRITEBYTECODE=1")

set(wrap_allocations LINKER:--wrap=calloc,--wrap=malloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=strdup)

add_library(driver_objects OBJECT support/driver.c support/driver_clock.c support/driver_device.c support/driver_plog.c
            support/driver_process.c)
target_include_directories(driver_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(driver_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
if(PLOGPERF_WITH_MPI)
  target_sources(driver_objects PRIVATE support/driver_mpi.c)
  target_compile_definitions(driver_objects PRIVATE WITH_MPI)
  target_link_libraries(driver_objects PUBLIC MPI::MPI_C)
endif()

# The libraries come before MPI's on the link line, as the wrappers must.
function(add_driver name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${ARGN} driver_objects)
endfunction()

add_driver(driver plogperf::plogperf)

# This driver takes the fast path on a scripted clock. The linker prefers these objects to the static library's own.
set(fast_path event/calls.c event/recorder.c event/regions.c event/wrapped.c stage/stack.c)
list(TRANSFORM fast_path PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(scripted_counter OBJECT ${fast_path})
plogperf_compile(scripted_counter)
target_compile_options(scripted_counter PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/support/scripted_counter.h)
add_driver(driver_fast scripted_counter plogperf::static)

add_subdirectory(collector)
add_driver(driver_example example_library)
add_subdirectory(devices)
add_subdirectory(fuzz)
add_subdirectory(hosts)
add_subdirectory(sampled)
if(PLOGPERF_WITH_PYTHON AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  list(APPEND environment "TEST_PYTHON=${Python_EXECUTABLE}")
endif()
# The standard ABI has no Fortran library yet.
if(PLOGPERF_WITH_FORTRAN AND NOT PLOGPERF_MPI_SONAME MATCHES mpi_abi)
  list(APPEND environment "TEST_FORTRAN=${CMAKE_Fortran_COMPILER}")
endif()
if(PLOGPERF_WITH_MPI)
  add_driver(driver_wrapped plogperf::mpi)
  add_driver(driver_static plogperf::static)
  add_driver(driver_exporting plogperf::static)
  set_target_properties(driver_exporting PROPERTIES ENABLE_EXPORTS ON)
  add_subdirectory(mpi)
  add_library(yield MODULE support/yield.c)
  # It is preloaded into mpiexec too, which has no sanitizer's runtime.
  target_compile_options(yield PRIVATE -fno-sanitize=all)
  target_link_options(yield PRIVATE -fno-sanitize=all)
  target_link_libraries(yield PRIVATE ${CMAKE_DL_LIBS})
  # In MPI_Init, hwloc's plug-ins and its scan of the PCI bus would take a third of a short job's time.
  list(APPEND environment
       "TEST_MPIEXEC=env HWLOC_PLUGINS_PATH= HWLOC_COMPONENTS=-linuxio 'LD_PRELOAD=$<TARGET_FILE:yield>' '${MPIEXEC_EXECUTABLE}'"
       "TEST_MPICC=${MPI_C_COMPILER}" "TEST_MPIFORT=${MPI_Fortran_COMPILER}"
       OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
       OMPI_MCA_btl=^tcp,ofi,openib,uct PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  if(MPI_C_COMPILER MATCHES "(.*/conda/.*)/bin/")
    # These wrappers name compilers that are not on the tests' path, and mpicc_abi gives its library no run path.
    set(linking "-Wl,-rpath,${CMAKE_MATCH_1}/lib,-rpath-link,${CMAKE_MATCH_1}/lib")
    foreach(mpi MPICH OMPI)
      list(APPEND environment "${mpi}_CC=gcc ${linking}" "${mpi}_FC=${CMAKE_Fortran_COMPILER} ${linking}")
    endforeach()
  endif()
endif()

list(APPEND environment
     "TEST_DRIVER=$<TARGET_FILE:driver>" "TEST_BUILD=${PROJECT_BINARY_DIR}" "TEST_SOURCE=${PROJECT_SOURCE_DIR}"
     "TEST_OTF2=$<$<BOOL:${PLOGPERF_WITH_OTF2}>:1>" "TEST_DOXYGEN=$<$<BOOL:${PLOGPERF_WITH_DOXYGEN}>:1>"
     "TEST_LIBDW=$<$<BOOL:${PLOGPERF_WITH_LIBDW}>:1>" "TEST_YAJL=$<$<BOOL:${PLOGPERF_WITH_YAJL}>:1>" "TEST_HWLOC=$<BOOL:${PLOGPERF_WITH_HWLOC}>" "TEST_CMAKE=${CMAKE_COMMAND}")

if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  list(APPEND environment TEST_SANITIZED=1)
endif()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
list(APPEND environment "TEST_EMULATOR=${emulator}")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  # Its threads take turns, so there is no race to find; and it would take minutes.
  list(FILTER unit_tests EXCLUDE REGEX test_no_memory)
endif()
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMOCKA_INCLUDE_DIR})
  # The static library also lets a test reach hidden functions.
  target_link_libraries(${name} PRIVATE plogperf_tools plogperf::static ${CMOCKA_LIBRARY} Threads::Threads m)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endforeach()
if(TARGET test_no_memory)
  # Each of its thousands of runs would load hwloc's plug-ins, and wait for the disk to sync a few small files.
  set_property(TEST unit/test_no_memory APPEND PROPERTY ENVIRONMENT HWLOC_PLUGINS_PATH= TMPDIR=/dev/shm)
  target_link_options(test_no_memory PRIVATE ${wrap_allocations})
endif()
target_link_options(test_no_disk PRIVATE
                    LINKER:--wrap=write,--wrap=pwrite,--wrap=open,--wrap=fsync,--wrap=rename,--wrap=linkat,--wrap=fstatvfs)

file(GLOB scenarios CONFIGURE_DEPENDS scenarios/test_*.py)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  # A sanitized library is not what users install; and the seeded runs take minutes on code that test_findings covers.
  list(FILTER scenarios EXCLUDE REGEX "test_package|test_distribution|test_documentation|test_findings_seeded")
endif()
if(CMAKE_CROSSCOMPILING)
  # It builds its programs with this machine's own compilers.
  list(FILTER scenarios EXCLUDE REGEX "test_package|test_distribution|test_documentation")
endif()
foreach(source IN LISTS scenarios)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME scenarios/${name} COMMAND ${TEST_PYTHON} -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scenarios)
  set_tests_properties(scenarios/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
endforeach()
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize" AND PLOGPERF_WITH_MPI)
  add_test(NAME scenarios/test_harm_sampled COMMAND ${TEST_PYTHON} -m unittest -v test_harm
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scenarios)
  set_tests_properties(scenarios/test_harm_sampled PROPERTIES ENVIRONMENT "${environment};TEST_SAMPLED=1" TIMEOUT 900)
endif()
# These build or package PLog again, each in its own way, so they need not run in every build.
foreach(name scenarios/test_distribution scenarios/test_manual scenarios/test_scale)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES LABELS rebuilds COST 2000)
  endif()
endforeach()
# Its ranks give way at every empty poll, so beside a busy process its thousand runs crawl, and look like a hang.
set_tests_properties(scenarios/test_mpi PROPERTIES RUN_SERIAL ON)
# Their threads need the cores to themselves: one that shares a core can run between ticks, and so miss its samples.
set_tests_properties(scenarios/test_findings_sampled scenarios/test_openmp scenarios/test_sampling
                     PROPERTIES RUN_SERIAL ON)
# The long suites start first, so that no core idles at the end.
foreach(name unit/test_no_memory scenarios/test_package scenarios/test_gpu scenarios/test_findings_seeded
             scenarios/test_property scenarios/test_wrappers)
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES COST 1000)
  endif()
endforeach()

# These need large packages, and run only with `ctest --build-config All`.
file(GLOB extras CONFIGURE_DEPENDS scenarios/extra_*.py)
if(PLOGPERF_WITH_PETSC)
  add_subdirectory(bridges)
  list(APPEND extras scenarios/conda_petsc.py scenarios/conda_python.py)
endif()
foreach(source IN LISTS extras)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME scenarios/${name} CONFIGURATIONS All COMMAND ${TEST_PYTHON} -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/scenarios)
  set_tests_properties(scenarios/${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900 LABELS extras)
endforeach()
