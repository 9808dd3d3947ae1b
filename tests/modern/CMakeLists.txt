vrs_embed_shader(shaders modern_vert modern.vert)
vrs_embed_shader(shaders modern_frag modern.frag)
add_executable(modern_program program.c ${shaders})
target_include_directories(modern_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(modern_program PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
set_target_properties(modern_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

vrs_add_test(modern SOURCES modern.c)
add_dependencies(test_modern modern_program vrsref_capture_layer vrsref_cli)
