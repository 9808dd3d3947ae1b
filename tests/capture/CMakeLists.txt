if(NOT TARGET vrsref_driver)
  return()
endif()

vrs_add_test(capture_layer SOURCES attachments.c choice.c inputs.c limits.c main.c session.c submissions.c
             USES vrs_test_scenarios vrs_test_gpu vrs_player vrsref_driver)
vrs_add_test(capture_command SOURCES command.c replay.c USES vrs_player vrsref_driver)
target_sources(test_capture_layer PRIVATE replay.c)
add_dependencies(test_capture_layer vrsref_capture_layer vrsref_faulty_layer)
add_dependencies(test_capture_command vrsref_capture_layer vrsref_cli)
