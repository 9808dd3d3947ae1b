set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(schema ${PROJECT_SOURCE_DIR}/src/schema)
add_custom_command(OUTPUT ${generated}/capture/calls.h ${generated}/capture/calls.c
                   COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${schema} ${Python3_EXECUTABLE} -B
                           ${CMAKE_CURRENT_SOURCE_DIR}/device/generate_calls.py ${VRSREF_VK_XML} ${generated}/capture
                   DEPENDS device/generate_calls.py ${schema}/generate.py ${schema}/registry.py ${schema}/selection.py
                           ${VRSREF_VK_XML}
                   COMMENT "Writing the capture layer's command hooks")

vrs_add_module(capture
  SOURCES device/device.c device/features.c device/profile.c
          store/folder.c store/history.c store/job.c store/pending.c store/reach.c
          objects/descriptor_buffers.c objects/descriptors.c objects/libraries.c objects/mapping.c objects/names.c
          objects/pipeline_layouts.c objects/pipelines.c objects/render_passes.c objects/resources.c
          objects/shader_objects.c objects/spirv.c objects/swapchain.c objects/tracked.c objects/usage.c
          commands/addresses.c commands/attachments.c commands/bound_state.c commands/descriptor_writes.c
          commands/labels.c commands/layouts.c commands/ownership.c
          recording/command_buffer.c recording/copies.c recording/density.c recording/density_clone.c
          recording/foreign.c recording/newer_commands.c recording/queues.c recording/recording.c recording/tape.c
          recording/templates.c recording/video.c
          pass/commands.c pass/contents.c pass/descriptors.c pass/geometry.c pass/objects.c pass/pass.c pass/steps.c
          pass/descriptor_buffers.c pass/multi_draw.c pass/pipeline.c pass/scopes.c pass/static_state.c pass/transfers.c
          submission/present.c submission/submission.c submission/twins.c
          layer.c
          ${generated}/capture/calls.c
  USES vrs_layer vrs_profile vrs_readback vrs_schema PkgConfig::XXHASH Threads::Threads)
target_include_directories(vrs_capture PRIVATE ${generated})
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Otherwise the tape is prefetched only for reading. Processors that lack the instruction pass over it.
  target_compile_options(vrs_capture PRIVATE -mprfchw)
endif()

vrs_add_layer(capture)
