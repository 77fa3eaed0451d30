if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic;-Wstrict-prototypes;-Wformat=2>")
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic>"
                      "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-Wall;-Wextra>")
  if(PLOGPERF_WERROR)
    add_compile_options($<$<NOT:$<COMPILE_LANGUAGE:CUDA>>:-Werror>)
  endif()
endif()
