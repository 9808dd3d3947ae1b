# docs/shaders.md says how to run each of these on more programs.
add_library(vrs_test_programs STATIC grammar.c random_program.c tame_program.c world.c)
target_link_libraries(vrs_test_programs PUBLIC vrs_shader vrs_test_glsl)
target_include_directories(vrs_test_programs SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})

# The vector back end against the plain evaluator.
add_executable(compare_shaders main.c compare.c)
add_test(NAME evaluator COMMAND compare_shaders --programs 150 ${PROJECT_SOURCE_DIR}/tests/diff/scenes/halves.spv)

# Bounds programs against the plain evaluator, with the errors of legal devices.
add_executable(check_bounds check_bounds.c contain.c device.c literal.c precision.c)
add_test(NAME soundness COMMAND check_bounds)

foreach(target compare_shaders check_bounds)
    target_link_libraries(${target} PRIVATE vrs_test_programs)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
