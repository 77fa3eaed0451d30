include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME base)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/plogperf)
set(headers plog.h plog_inline.h plog_compiled_out.h plog_scope.hpp)
if(PLOGPERF_WITH_MPI)
  list(APPEND headers plog_mpi.h)
endif()
list(TRANSFORM headers PREPEND include/plog/)

install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/plog)
get_property(exported GLOBAL PROPERTY PLOGPERF_EXPORTED)
get_property(modules GLOBAL PROPERTY PLOGPERF_MODULES)
install(TARGETS ${exported} EXPORT plogperf)
foreach(module IN LISTS modules)
  # Those that need another library are packaged apart.
  string(REGEX MATCH "cuda|hip|papi" component ${module})
  if(NOT component)
    set(component ${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME})
  endif()
  install(TARGETS ${module} DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT ${component})
endforeach()
if(PLOGPERF_WITH_FORTRAN)
  # A .mod file suits only the compiler that made it, so the source goes along for the others.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/fortran/ src/fortran/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/plog/fortran
          FILES_MATCHING PATTERN *.mod PATTERN *.f90)
  set(pc_fortran_cflags " -I\${includedir}/plog/fortran")
  set(pc_fortran_libs "-lplogperf_fortran ")
endif()
install(EXPORT plogperf NAMESPACE plogperf:: FILE plogperfTargets.cmake DESTINATION ${package_dir})

configure_package_config_file(cmake/plogperfConfig.cmake.in plogperfConfig.cmake INSTALL_DESTINATION ${package_dir})
# A program written against an earlier version keeps working.
write_basic_package_version_file(plogperfConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/plogperfConfig.cmake ${PROJECT_BINARY_DIR}/plogperfConfigVersion.cmake
        DESTINATION ${package_dir})

# The .pc file finds the rest from its own place, so the installed tree can be moved.
file(RELATIVE_PATH pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN PLOGPERF_DEPENDENCIES " " dependencies)
string(APPEND dependencies " -Wl,-u,PLogPrivateLink")
if(TARGET plogperf_static)
  set(pc_private_libs ${dependencies})
else()
  set(pc_libs ${dependencies})
endif()
set(packages plogperf)
if(PLOGPERF_WITH_MPI)
  list(APPEND packages plogperf-mpi)
endif()
foreach(package IN LISTS packages)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
