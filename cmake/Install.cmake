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
  # A module that needs a vendor's library or PAPI gets a package of its own.
  string(REGEX MATCH "cuda|hip|papi" component ${module})
  if(NOT component)
    set(component ${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME})
  endif()
  install(TARGETS ${module} DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT ${component})
endforeach()
if(PLOGPERF_WITH_FORTRAN)
  # A .mod file works only with the compiler that made it, so the sources are installed for other compilers.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/fortran/ src/fortran/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/plog/fortran
          FILES_MATCHING PATTERN *.mod PATTERN *.f90)
  # A compiler looks for modules beside the source, so this copy has none beside it.
  install(DIRECTORY src/fortran/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/plogperf/fortran FILES_MATCHING PATTERN *.f90)
  set(pc_fortran_cflags " -I\${fmoddir}")
  set(pc_fortran_libs "-lplogperf_fortran ")
endif()
install(EXPORT plogperf NAMESPACE plogperf:: FILE plogperfTargets.cmake DESTINATION ${package_dir})

configure_package_config_file(cmake/plogperfConfig.cmake.in plogperfConfig.cmake INSTALL_DESTINATION ${package_dir})
# A program written against an earlier version keeps working.
write_basic_package_version_file(plogperfConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/plogperfConfig.cmake ${PROJECT_BINARY_DIR}/plogperfConfigVersion.cmake
        DESTINATION ${package_dir})

# The .pc file uses paths relative to itself, so that the installed tree can be moved.
file(RELATIVE_PATH pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_to_data ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_DATAROOTDIR})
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

# The manual keeps the layout of the source tree, with the tutorials and the header that it links to.
set(manual_dir ${CMAKE_INSTALL_DOCDIR})
if(NOT PROJECT_IS_TOP_LEVEL)
  # CMAKE_INSTALL_DOCDIR is then the enclosing project's folder, which has a README of its own.
  set(manual_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/plogperf)
endif()
file(GLOB top_pages CONFIGURE_DEPENDS *.md)
install(FILES ${top_pages} DESTINATION ${manual_dir})
install(DIRECTORY docs tutorials DESTINATION ${manual_dir} PATTERN plogperf.1 EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(FILES include/plog/plog.h DESTINATION ${manual_dir}/include/plog)
install(FILES docs/plogperf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
if(PLOGPERF_WITH_DOXYGEN)
  install(DIRECTORY ${DOXYGEN_OUTPUT_DIRECTORY}/html/ DESTINATION ${manual_dir}/reference)
  # Doxygen also writes pages for files, folders and member functions, whose names would clash with other packages'.
  install(DIRECTORY ${DOXYGEN_OUTPUT_DIRECTORY}/man/man3 DESTINATION ${CMAKE_INSTALL_MANDIR}
          FILES_MATCHING REGEX "/(PLog|PLOG_|plogperf_)[^/]*$")
endif()
