set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(schema ${PROJECT_SOURCE_DIR}/src/schema)
add_custom_command(OUTPUT ${generated}/capture/calls.h ${generated}/capture/calls.c
                   COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${schema} ${Python3_EXECUTABLE} -B
                           ${CMAKE_CURRENT_SOURCE_DIR}/generate_calls.py ${VRSREF_VK_XML} ${generated}/capture
                   DEPENDS generate_calls.py ${schema}/generate.py ${schema}/registry.py ${schema}/selection.py
                           ${VRSREF_VK_XML}
                   COMMENT "Writing the capture layer's command hooks")

vrs_add_module(capture
  SOURCES attachments.c bound_state.c density.c density_clone.c descriptors.c device.c device_features.c
          device_profile.c foreign.c job.c labels.c layer.c layouts.c newer_commands.c pass.c pass_commands.c
          pass_contents.c pass_descriptors.c pass_geometry.c pass_objects.c pending.c reach.c pipelines.c queue.c recording.c recording_copies.c
          render_passes.c resources.c spirv.c steps.c store.c submission.c swapchain.c tape.c templates.c tracked.c usage.c
          ${generated}/capture/calls.c
  USES vrs_layer vrs_profile vrs_readback vrs_schema PkgConfig::XXHASH Threads::Threads)
target_include_directories(vrs_capture PRIVATE ${generated})

vrs_add_layer(capture)
