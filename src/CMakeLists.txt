# libvrsref.so: the functions of these modules that are marked VRS_API.
add_library(vrsref SHARED version.c)
add_library(vrsref::vrsref ALIAS vrsref)
target_compile_definitions(vrsref PRIVATE VRS_VERSION="${PROJECT_VERSION}")
target_include_directories(vrsref PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(vrsref PUBLIC Vulkan::Headers)
foreach(module rate profile scene player measure contents diff debug shrink changes tune)
  target_sources(vrsref PRIVATE $<TARGET_OBJECTS:vrs_${module}>)
  target_link_libraries(vrsref PRIVATE vrs_${module})
endforeach()
target_link_libraries(vrsref PRIVATE vrsref_driver)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(vrsref PRIVATE LINKER:--version-script=${exports})
set_target_properties(vrsref PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                        LINK_DEPENDS ${exports})
