# A user's project, built by scenarios/test_package.py against the installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

find_package(plogperf 0.1 REQUIRED)
set_source_files_properties(every_call.c PROPERTIES LANGUAGE CXX)
add_executable(with_shared every_call.c)
target_link_libraries(with_shared PRIVATE plogperf::plogperf)
add_executable(with_static every_call.c)
target_link_libraries(with_static PRIVATE plogperf::static)
