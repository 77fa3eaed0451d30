include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/plogperf)
set(headers plog.h plog_inline.h plog_compiled_out.h)
if(PLOGPERF_WITH_MPI)
  list(APPEND headers plog_mpi.h)
endif()
list(TRANSFORM headers PREPEND include/plog/)

install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/plog)
install(TARGETS ${PLOGPERF_LIBRARY_TARGETS} EXPORT plogperf)
install(EXPORT plogperf NAMESPACE plogperf:: FILE plogperfTargets.cmake DESTINATION ${package_dir})

configure_package_config_file(cmake/plogperfConfig.cmake.in plogperfConfig.cmake INSTALL_DESTINATION ${package_dir})
# A program written against an earlier version keeps working.
write_basic_package_version_file(plogperfConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/plogperfConfig.cmake ${PROJECT_BINARY_DIR}/plogperfConfigVersion.cmake
        DESTINATION ${package_dir})

# The .pc file finds the rest from its own place, so the installed tree can be moved.
file(RELATIVE_PATH pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN PLOGPERF_DEPENDENCIES " " dependencies)
if(TARGET plogperf_static)
  set(pc_private_libs ${dependencies})
else()
  set(pc_libs ${dependencies})
endif()
configure_file(cmake/plogperf.pc.in plogperf.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/plogperf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
