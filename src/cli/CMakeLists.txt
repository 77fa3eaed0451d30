# What the command and its helper share.
set(readers action_summary actions arrows clocks comms cursor folder lane merge queues requests scan spool timeline)
list(TRANSFORM readers REPLACE ".+" "../timeline/\\0.c")
add_library(plogperf_reading OBJECT arguments.c messages.c reruns.c ${readers})
plogperf_compile(plogperf_reading)
set(shared_objects $<TARGET_OBJECTS:plogperf_common> $<TARGET_OBJECTS:plogperf_reading>)

add_executable(plogperf_command
  draft_folder.c installation.c main.c option_words.c predict.c program.c replay.c run.c simulation.c timeline.c
  ../timeline/clog2_file.c ../timeline/to_chrome.c ../timeline/to_clog2.c ../timeline/to_simgrid.c ../timeline/to_text.c
  ${shared_objects})
plogperf_compile(plogperf_command)
set_target_properties(plogperf_command PROPERTIES OUTPUT_NAME plogperf EXPORT_NAME command)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(plogperf_command PRIVATE PLOG_BIN_TO_LIB="${bin_to_lib}")
target_link_options(plogperf_command PRIVATE LINKER:--as-needed)
target_link_libraries(plogperf_command PRIVATE m Threads::Threads)
if(PLOGPERF_WITH_JANSSON)
  target_sources(plogperf_command PRIVATE diff.c view.c ../saved/compare.c ../saved/document.c ../saved/load.c
                 ../saved/load_tables.c ../saved/load_why.c ../saved/snapshot_notes.c ../saved/snapshots.c
                 ../saved/source.c)
  target_include_directories(plogperf_command SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
  target_link_libraries(plogperf_command PRIVATE ${JANSSON_LIBRARY})
else()
  target_sources(plogperf_command PRIVATE without_jansson.c)
endif()
if(PLOGPERF_WITH_OTF2)
  target_sources(plogperf_command PRIVATE ../timeline/otf2_archive.c ../timeline/to_otf2.c)
  target_include_directories(plogperf_command SYSTEM PRIVATE ${OTF2_INCLUDE_DIR})
  target_link_libraries(plogperf_command PRIVATE ${OTF2_LIBRARY})
else()
  target_sources(plogperf_command PRIVATE ../timeline/otf2_absent.c)
endif()
add_executable(plogperf::command ALIAS plogperf_command)
plogperf_export(plogperf_command)

if(PLOGPERF_WITH_MPI)
  add_executable(plogperf_replay replay/collectives.c replay/main.c replay/player.c replay/prepare.c replay/probe.c
                 ${shared_objects})
  plogperf_compile(plogperf_replay)
  set_target_properties(plogperf_replay PROPERTIES OUTPUT_NAME plogperf-replay INSTALL_RPATH_USE_LINK_PATH ON
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(plogperf_replay PRIVATE MPI::MPI_C m Threads::Threads)
  set_property(GLOBAL APPEND PROPERTY PLOGPERF_MODULES plogperf_replay)
endif()
