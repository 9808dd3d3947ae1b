add_library(vrs_test_shader STATIC harness.c)
target_link_libraries(vrs_test_shader PUBLIC vrs_shader vrs_test_glsl)

vrs_add_test(shader_flow SOURCES flow.c USES vrs_test_shader)
