# The vector back end against the plain evaluator. docs/shaders.md says how to run it on more.
add_executable(compare_shaders main.c compare.c random_program.c world.c)
target_link_libraries(compare_shaders PRIVATE vrs_shader vrs_test_glsl)
target_include_directories(compare_shaders SYSTEM PRIVATE ${SPIRV_INCLUDE_DIR})
set_target_properties(compare_shaders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME evaluator COMMAND compare_shaders --programs 150 ${PROJECT_SOURCE_DIR}/tests/diff/scenes/halves.spv)
