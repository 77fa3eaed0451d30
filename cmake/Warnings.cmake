if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wconversion;-Wshadow;-Wpedantic;-Wstrict-prototypes;-Wformat=2>")
  if(PLOGPERF_WERROR)
    add_compile_options(-Werror)
  endif()
endif()
