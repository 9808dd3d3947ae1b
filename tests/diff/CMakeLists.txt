add_library(vrs_test_diff STATIC helpers.c)
target_link_libraries(vrs_test_diff PUBLIC vrs_test_main vrsref vrs_png)
add_dependencies(vrs_test_diff vrsref_cli vrsref_capture_layer)

foreach(name command drivers faults freedoms gaps headset planted ramps replay shrink stages stores values)
  vrs_add_test(diff_${name} SOURCES ${name}.c USES vrs_test_diff)
endforeach()
vrs_add_test(diff_rules SOURCES rules.c USES vrs_test_diff)
vrs_add_test(diff_tilers SOURCES tilers.c USES vrs_test_diff)

vrs_add_test(diff_measured SOURCES measured.c USES vrs_test_diff)
add_dependencies(vrs_test_diff vrsref_faulty_layer)

find_program(VRSREF_CHROMIUM chromium)
if(VRSREF_CHROMIUM)
  target_compile_definitions(test_diff_command PRIVATE VRS_CHROMIUM="${VRSREF_CHROMIUM}")
endif()
