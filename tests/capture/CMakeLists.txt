add_library(vrs_test_capture OBJECT replay.c session.c)
target_link_libraries(vrs_test_capture PUBLIC vrs_test_gpu vrs_player vrsref_driver)
set(support vrs_test_capture vrs_test_gpu)

add_library(vrs_test_mock_layer SHARED mock_layer.c)
target_link_libraries(vrs_test_mock_layer PRIVATE vrs_layer)
set_target_properties(vrs_test_mock_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
configure_file(mock_layer.json mock_layer.json COPYONLY)

vrs_add_test(capture_layer
  SOURCES addresses.c attachments.c choice.c harm.c inputs.c limits.c main.c mock.c modern.c multi_draw.c other_work.c
          sizes.c submissions.c
  USES vrs_test_scenarios vrs_test_mock_layer ${support})
add_dependencies(test_capture_layer vrsref_capture_layer vrsref_cli vrsref_faulty_layer)
vrs_add_test(capture_command SOURCES command.c USES ${support})
add_dependencies(test_capture_command vrsref_capture_layer vrsref_cli)
vrs_add_test(capture_frames SOURCES frames.c game.c transfers.c ../support/scene.c USES ${support})
add_dependencies(test_capture_frames vrsref_capture_layer vrsref_offscreen_layer vrsref_cli vrsref_faulty_layer)

# The test links this copy of the layer, which the loader then finds loaded.
add_library(vrs_test_failing_layer SHARED ../driver/failing_allocator.c $<TARGET_OBJECTS:vrs_capture>)
target_link_libraries(vrs_test_failing_layer PRIVATE vrs_capture)
set_target_properties(vrs_test_failing_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
foreach(function malloc calloc realloc aligned_alloc strdup free mmap munmap pthread_create)
  target_link_options(vrs_test_failing_layer PRIVATE LINKER:--wrap=${function})
endforeach()
set(library_path ../libvrs_test_failing_layer.so)
configure_file(${PROJECT_SOURCE_DIR}/src/capture/layer.json.in failing_layer.json @ONLY)
vrs_add_test(capture_allocations SOURCES allocations.c USES ${support} vrs_test_failing_layer)
