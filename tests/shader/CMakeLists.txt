vrs_add_test(shader SOURCES suite.c harness.c flow.c arithmetic.c narrow.c forms.c machine_code.c ir.c memory.c stages.c lanes.c limits.c bounds.c
             USES vrs_shader vrs_test_glsl Threads::Threads)
target_include_directories(test_shader SYSTEM PRIVATE ${SPIRV_INCLUDE_DIR})
