# The tests write their scenes beside these copies of the shaders.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
foreach(shader ${shaders})
  configure_file(${shader} . COPYONLY)
endforeach()

add_library(vrs_test_patched_scene STATIC patched_scene.c)
target_link_libraries(vrs_test_patched_scene PUBLIC vrs_test_main vrs_base vrsref)
add_dependencies(vrs_test_patched_scene vrsref_cli)

vrs_add_test(debug_explain SOURCES explain.c USES vrs_test_patched_scene)
vrs_add_test(debug_random SOURCES random.c USES vrs_test_patched_scene)
vrs_add_test(debug_check SOURCES check.c USES vrs_test_patched_scene)
vrs_add_test(debug_gdb SOURCES gdb.c USES vrs_test_patched_scene)
vrs_add_test(debug_memory SOURCES memory.c USES vrsref PkgConfig::JANSSON)

foreach(name shader step frame)
  add_test(NAME debug_${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py
                                      ${PROJECT_BINARY_DIR} ${VRSREF_GLSLANG})
endforeach()
