include(CheckCCompilerFlag)
include(${PROJECT_SOURCE_DIR}/cmake/Size.cmake)

# Gives a target of PLog's own C its flags. A solver's often come here through CFLAGS, and PLog must still see NaN for
# what it is.
function(plogperf_compile target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  foreach(flag -fno-fast-math -ffp-contract=off -fno-plt)
    string(MAKE_C_IDENTIFIER "PLOGPERF_HAS${flag}" has_flag)
    check_c_compiler_flag(${flag} ${has_flag})
    if(${has_flag})
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:${flag}>)
    endif()
  endforeach()
endfunction()

# Installed files find each other from their own place, so the tree can be moved.
function(plogperf_share target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  # Threads and MPI keep callbacks into it, so dlclose must leave it mapped.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  target_link_options(${target} PRIVATE ${packed_relocations})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endif()
endfunction()

function(plogperf_export)
  set_property(GLOBAL APPEND PROPERTY PLOGPERF_EXPORTED ${ARGN})
endfunction()

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Gives the C files of some folders, so that a new file needs no line here.
function(plogperf_glob result)
  list(TRANSFORM ARGN APPEND /*.c)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# What the library and the command share.
plogperf_glob(common base schema profile findings findings/rules view view/*)
list(FILTER common EXCLUDE REGEX "/base/(claims|loaded)\\.c$")
file(GLOB shared_parts CONFIGURE_DEPENDS profile/json/write*.c collect/*/schema.c)
add_library(plogperf_common OBJECT ${common} ${shared_parts})
plogperf_compile(plogperf_common)
# None of this is on a fast path, so -O3 would only make the library larger.
target_compile_options(plogperf_common PRIVATE ${compact})
# Some of it is for the command alone, and the shared library drops that.
target_compile_options(plogperf_common PRIVATE -ffunction-sections)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/view/html)
set(scripts basics.js charts.js tables.js flames.js subjects.js ranks.js report.js scaling.js start.js)
list(TRANSFORM scripts PREPEND ${page}/ OUTPUT_VARIABLE script_paths)
add_custom_command(OUTPUT html_page.c
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} "-DSCRIPTS=${scripts}" -DOUTPUT=html_page.c
                           -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
                   DEPENDS ${page}/style.css ${script_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
                   VERBATIM)
target_sources(plogperf_common PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/html_page.c)

plogperf_glob(library device event stage comm stack symbols capture collect collect/* runtime)
list(FILTER library EXCLUDE REGEX "/(schema|topology_[a-z]*|comm_mpi|comm_serial|foreign|comm/waiting|mpi_calls)\\.c$")
add_library(plogperf_objects OBJECT ${library} base/claims.c base/loaded.c)
plogperf_compile(plogperf_objects)
set_source_files_properties(collect/list.c schema/declarations.c PROPERTIES
                            COMPILE_DEFINITIONS PLOG_COLLECTOR_LIST="collect/list.def")
set_source_files_properties(device/module.c PROPERTIES
                            COMPILE_DEFINITIONS PLOG_INSTALLED_LIBRARIES="${CMAKE_INSTALL_FULL_LIBDIR}")

# Named by path, not as imported targets: a C++ or Fortran project can then link the static library as it is.
set(dependencies -lm -pthread)
if(CMAKE_DL_LIBS)
  list(APPEND dependencies -l${CMAKE_DL_LIBS})
endif()
if(PLOGPERF_WITH_MPI)
  target_sources(plogperf_objects PRIVATE comm/comm_mpi.c comm/foreign.c comm/waiting.c runtime/mpi_calls.c)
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
set(PLOGPERF_DEPENDENCIES ${dependencies} PARENT_SCOPE)

plogperf_glob(lukewarm stack capture collect/*)
list(APPEND lukewarm device/gpu_timers.c event/budget.c event/listeners.c event/recorder.c event/tally.c
     event/thread.c event/tree.c stage/history.c stage/paths.c stage/steps.c)
set_source_files_properties(${lukewarm} PROPERTIES COMPILE_OPTIONS "${compact}")
# Starting and ending a run, the findings, and the formats that no benchmark times, are compiled for size.
plogperf_glob(cold collect collect/binding collect/bridges collect/budget collect/sample collect/sites collect/snapshot
              collect/termination collect/usage comm findings findings/rules profile/json runtime symbols view view/html
              view/petsc view/trust)
function(plogperf_add_files list folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0.c")
  set(${list} ${${list}} ${ARGN} PARENT_SCOPE)
endfunction()
plogperf_add_files(cold base claims errors files guard launcher loaded own_stack safe_file streams warnings watchdog)
plogperf_add_files(cold capture getters history notes pairs steps)
plogperf_add_files(cold collect counters/counters gpu/gpu timeline/file timeline/pending variance/bests variance/map
                   variance/survey)
plogperf_add_files(cold device counters gpu_runtime machine module ranges topology_hwloc usage)
plogperf_add_files(cold event events giving_way mark overhead overlap pairs pause spans suspension)
plogperf_add_files(cold profile activity bands breakdown efficiency fields map position step_history team traffic)
plogperf_add_files(cold schema option_table)
plogperf_add_files(cold stack naming objects)
plogperf_add_files(cold stage device_steps section_tally stages)
plogperf_add_files(cold view/text detail device_tables header mpi steps_table threads traffic tree usage why)
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS "${for_size}")
# Nothing unwinds through the code that writes a report, and its unwind tables would be a tenth of the library.
plogperf_glob(reporting findings findings/rules profile profile/json schema symbols view view/*)
plogperf_add_files(reporting capture capture history pairs steps)
plogperf_add_files(reporting collect/sample folding own_time parts region_names regions serial_time tables)
plogperf_add_files(reporting collect/sites beats lateness locate matching survey tables waiting)
plogperf_add_files(reporting collect/variance map survey)
plogperf_add_files(reporting collect pruning)
plogperf_add_files(reporting comm gather)
plogperf_add_files(reporting runtime identity option_sources options outputs petsc)
plogperf_add_files(reporting stack naming)
plogperf_add_files(reporting stage section_tally)
set_property(SOURCE ${reporting} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-fno-asynchronous-unwind-tables>)
set_source_files_properties(collect/sites/listener.c PROPERTIES COMPILE_OPTIONS "")

if(PLOGPERF_WITH_FORTRAN)
  add_subdirectory(fortran)
endif()

function(plogperf_add_library target type)
  add_library(${target} ${type} $<TARGET_OBJECTS:plogperf_objects>)
  if(type STREQUAL SHARED)
    # Every rank maps the shared library, and only rank 0 of a run that asks for the html page loads its module.
    target_sources(${target} PRIVATE "$<FILTER:$<TARGET_OBJECTS:plogperf_common>,EXCLUDE,/view/html/|/html_page>"
                                     $<TARGET_OBJECTS:plogperf_html_loader>)
    target_link_options(${target} PRIVATE ${unpadded_segments} LINKER:--gc-sections)
  else()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:plogperf_common>)
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME plogperf LINKER_LANGUAGE C)
  if(PLOGPERF_WITH_FORTRAN)
    plogperf_offer_fortran(${target})
  endif()
  target_link_libraries(${target} PRIVATE ${dependencies})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(type STREQUAL STATIC)
    # Even a program that only marks events needs the part that meets the MPI wrappers.
    target_link_options(${target} INTERFACE LINKER:-u,PLogPrivateLink)
  endif()
  plogperf_export(${target})
endfunction()

# Such a module takes what it needs from the static library, and exports only its own table.
function(plogperf_add_partial_copy name needed_by)
  add_library(plogperf_${name} MODULE ${ARGN})
  plogperf_compile(plogperf_${name})
  plogperf_share(plogperf_${name})
  add_dependencies(plogperf_${name} plogperf_static)
  add_dependencies(${needed_by} plogperf_${name})
  target_link_libraries(plogperf_${name} PRIVATE $<TARGET_FILE:plogperf_static> m Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(plogperf_${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--no-undefined)
  set_property(TARGET plogperf_${name} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:plogperf_static>)
  set_property(GLOBAL APPEND PROPERTY PLOGPERF_MODULES plogperf_${name})
endfunction()

if(PLOGPERF_SHARED)
  add_library(plogperf_html_loader OBJECT page/loader.c)
  plogperf_compile(plogperf_html_loader)
  plogperf_add_library(plogperf SHARED)
  plogperf_share(plogperf)
  plogperf_add_library(plogperf_static STATIC)
  set_target_properties(plogperf_static PROPERTIES EXPORT_NAME static)
  add_library(plogperf::static ALIAS plogperf_static)
  plogperf_add_partial_copy(html plogperf page/module.c)
  if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    # Clang leaves the sanitizer's runtime to the program.
    target_link_options(plogperf_html PRIVATE LINKER:-z,undefs)
  endif()
else()
  plogperf_add_library(plogperf STATIC)
  add_library(plogperf::static ALIAS plogperf)
endif()
add_library(plogperf::plogperf ALIAS plogperf)

if(PLOGPERF_WITH_MPI)
  add_subdirectory(mpi)
endif()
if(PLOGPERF_SHARED)
  add_subdirectory(preload)
  add_subdirectory(bridge)
endif()
add_subdirectory(device/modules)
add_subdirectory(cli)
