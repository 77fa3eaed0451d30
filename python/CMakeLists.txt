# The extension uses the stable ABI, so one build serves every Python from 3.10 on.
add_library(plogperf_python MODULE module.c scope.c)
plogperf_compile(plogperf_python)
target_link_libraries(plogperf_python PRIVATE plogperf Python::Module ${CMAKE_DL_LIBS})

set(package ${PROJECT_BINARY_DIR}/python/plogperf)
set(sources __init__.py __main__.py _native.pyi _profile.py py.typed)
foreach(file IN LISTS sources)
  configure_file(plogperf/${file} ${package}/${file} COPYONLY)
endforeach()

set(PLOGPERF_PYTHON_DIR ${CMAKE_INSTALL_LIBDIR}/python3/site-packages CACHE STRING
    "The folder for the Python package, relative to the prefix")
if(SKBUILD)
  set(destination ${SKBUILD_PLATLIB_DIR}/plogperf)
  set(to_libraries prefix/${CMAKE_INSTALL_LIBDIR})
else()
  set(destination ${PLOGPERF_PYTHON_DIR}/plogperf)
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE installed)
  file(RELATIVE_PATH to_libraries ${installed} ${CMAKE_INSTALL_FULL_LIBDIR})
endif()
set_target_properties(plogperf_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY $<1:${package}> INSTALL_RPATH "$ORIGIN/${to_libraries}")
if(PLOGPERF_INSTALL)
  list(TRANSFORM sources PREPEND plogperf/)
  install(TARGETS plogperf_python DESTINATION ${destination} COMPONENT base)
  install(FILES ${sources} DESTINATION ${destination} COMPONENT base)
endif()
