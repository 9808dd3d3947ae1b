vrs_add_module(driver
  SOURCES absent.c addresses.c begin_render_pass.c begin_rendering.c bind.c buffer.c command.c density.c
          descriptor_layout.c descriptor_pool.c descriptor_update.c device.c device_features.c dispatch.c draw.c
          dynamic_state.c entry_points.c executor.c extensions.c formats.c frame_stream.c image.c instance.c log.c
          memory.c object.c offer.c pipeline.c pipeline_state.c properties.c query.c queue.c render_pass.c subpass.c
          surface.c swapchain.c sync.c transfer.c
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
