add_executable(call_cost call_cost.c)
target_link_libraries(call_cost PRIVATE plogperf::plogperf Threads::Threads)
target_compile_definitions(call_cost PRIVATE _GNU_SOURCE)
