cmake_minimum_required(VERSION 3.21)

# The header is the one place that holds the version.
file(STRINGS include/plog/plog.h version_lines REGEX "^#define PLOG_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(plogperf VERSION ${version} LANGUAGES C DESCRIPTION "Stage and event logging for simulation codes")

option(PLOGPERF_TESTS "Build the tests (needs cmocka and Python 3)" OFF)
option(PLOGPERF_TUTORIALS "Build the tutorials and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(PLOGPERF_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(PLOGPERF_WERROR "Make the compiler's warnings errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/Warnings.cmake)
include(cmake/Parts.cmake)

add_subdirectory(src)
if(PLOGPERF_INSTALL)
  include(cmake/Install.cmake)
endif()
if(PLOGPERF_TUTORIALS OR PLOGPERF_TESTS)
  add_subdirectory(tutorials)
  add_subdirectory(bench)
endif()
if(PLOGPERF_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
