# The module is a static archive, from which a C or C++ program takes nothing. It can therefore be on every link line,
# and one package name serves all languages.
add_library(plogperf_fortran STATIC plog_c.f90 plog_start.f90 plog.f90)
plogperf_compile(plogperf_fortran)
set_target_properties(plogperf_fortran PROPERTIES EXPORT_NAME fortran_archive
                                                  Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  # This keeps every local variable on the stack, which makes the subroutines thread-safe.
  target_compile_options(plogperf_fortran PRIVATE $<$<COMPILE_LANGUAGE:Fortran>:-frecursive>)
endif()
if(PLOGPERF_WITH_MPI)
  target_sources(plogperf_fortran PRIVATE comm.c)
  target_include_directories(plogperf_fortran SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_compile_definitions(plogperf_fortran PRIVATE ${MPI_C_COMPILE_DEFINITIONS})
endif()
plogperf_export(plogperf_fortran)

# The archive is linked by its file name, so that a project without Fortran does not need a Fortran compiler. The C
# library is listed again after it, because the archive calls it.
function(plogperf_offer_fortran target)
  add_dependencies(${target} plogperf_fortran)
  target_link_libraries(${target} INTERFACE $<TARGET_FILE:$<TARGET_NAME:plogperf_fortran>>
                                            $<TARGET_LINKER_FILE:$<TARGET_NAME:${target}>>)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/fortran>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/plog/fortran>)
endfunction()
