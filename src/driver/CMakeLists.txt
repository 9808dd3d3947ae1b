vrs_add_module(driver
  SOURCES entry_points.c
          object/object.c
          instance/extensions.c instance/features.c instance/formats.c instance/instance.c instance/log.c
          instance/offer.c instance/properties.c
          device/absent.c device/addresses.c device/device.c device/numbers.c device/private_data.c device/sync.c
          resource/buffer.c resource/image.c resource/memory.c resource/validation.c
          descriptor/buffer.c descriptor/layout.c descriptor/pool.c descriptor/update.c
          pipeline/pipeline.c pipeline/render_pass.c pipeline/shader.c pipeline/shader_object.c
          record/compile.c record/draw_rules.c record/executor.c record/record.c
          commands/barrier.c commands/begin_render_pass.c commands/begin_rendering.c commands/bind.c
          commands/command_buffer.c commands/density.c commands/dispatch.c commands/draw.c commands/dynamic_state.c
          commands/conditional.c commands/feedback.c
          commands/query.c commands/subpass.c commands/transfer.c
          queue/queue.c
          present/frame_stream.c present/surface.c present/swapchain.c
  USES vrs_raster vrs_shader vrs_image vrs_profile vrs_window vrs_base OpenMP::OpenMP_C Threads::Threads)
target_compile_definitions(vrs_driver PUBLIC VK_NO_PROTOTYPES
  PRIVATE VRS_VERSION_MAJOR=${PROJECT_VERSION_MAJOR} VRS_VERSION_MINOR=${PROJECT_VERSION_MINOR}
          VRS_VERSION_PATCH=${PROJECT_VERSION_PATCH})

add_library(vrsref_driver SHARED $<TARGET_OBJECTS:vrs_driver>)
add_library(vrsref::driver ALIAS vrsref_driver)
target_include_directories(vrsref_driver INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vrsref_driver INTERFACE Vulkan::Headers PRIVATE vrs_driver)
# The loader unloads drivers, which libgomp's threads do not survive: hence nodelete.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(vrsref_driver PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete LINKER:--as-needed)
set_target_properties(vrsref_driver PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                               LINK_DEPENDS ${exports})

vrs_add_manifest(vrsref_icd.json icd.json.in $<TARGET_SONAME_FILE_NAME:vrsref_driver>)
