# The options of a release build for code that is off the fast paths: `compact` if a benchmark times it, and otherwise
# `for_size`. That is not -Oz, whose pushes and pops of constants are missing from gcc's unwind tables.
set(for_size $<$<CONFIG:Release>:-Os>)
set(compact -O2)
# Clang reads some of these otherwise.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # No padding, and no copies of blocks, or of functions that are not marked inline.
  set(unpadded -fno-align-functions -fno-align-jumps -fno-align-loops -freorder-blocks-algorithm=simple
               -fno-inline-functions -fno-partial-inlining -fno-tree-vectorize)
  list(JOIN unpadded " " flags)
  check_c_compiler_flag("${flags}" PLOGPERF_HAS_UNPADDED)
  if(PLOGPERF_HAS_UNPADDED)
    list(APPEND compact ${unpadded})
  endif()
endif()
# On x86, gcc pads every table and text to 32 bytes, for vector loads that PLog does not make.
check_c_compiler_flag(-malign-data=abi PLOGPERF_HAS_PLAIN_ALIGNMENT)
if(PLOGPERF_HAS_PLAIN_ALIGNMENT AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND compact -malign-data=abi)
  list(APPEND for_size $<$<CONFIG:Release>:-malign-data=abi>)
endif()
list(TRANSFORM compact REPLACE ".+" "$<$<CONFIG:Release>:\\0>")

# Packed relocations are a twentieth of the usual size. They need the linker's support, and glibc 2.36.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--fatal-warnings,-z,pack-relative-relocs)
check_c_source_compiles("#include <features.h>
                         int main(void) { return sizeof(char[__GLIBC_PREREQ(2, 36) ? 1 : -1]) - 1; }"
                        PLOGPERF_HAS_PACKED_RELOCATIONS)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(PLOGPERF_HAS_PACKED_RELOCATIONS)
  set(packed_relocations LINKER:-z,pack-relative-relocs)
endif()

# Code and read-only data then share a segment, as they do on AArch64, and need no padding to whole pages.
include(CheckLinkerFlag)
check_linker_flag(C LINKER:--fatal-warnings,-z,noseparate-code PLOGPERF_HAS_UNPADDED_SEGMENTS)
if(PLOGPERF_HAS_UNPADDED_SEGMENTS)
  set(unpadded_segments LINKER:-z,noseparate-code)
endif()
