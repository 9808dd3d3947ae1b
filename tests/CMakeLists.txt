add_library(vrs_test_main STATIC support/command.c support/main.c)
target_include_directories(vrs_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(vrs_test_main PUBLIC PkgConfig::CHECK m)
target_compile_definitions(vrs_test_main PUBLIC VRS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                VRS_BUILD_DIR="${PROJECT_BINARY_DIR}")

add_library(vrs_test_glsl STATIC support/glsl.c)
target_link_libraries(vrs_test_glsl PUBLIC vrs_test_main PkgConfig::SHADERC)

# vrs_add_test(NAME SOURCES file... [USES target...]) makes the program test_NAME, which defines vrs_add_tests().
function(vrs_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE vrs_test_main ${ARG_USES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Runs test_NAME, a client of driver/gpu.h, once more under the validation layer.
function(vrs_add_validated_test name)
  add_test(NAME ${name}_validated COMMAND test_${name})
  set_tests_properties(${name}_validated PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "TEST_VALIDATE=1;VK_DRIVER_FILES=${PROJECT_BINARY_DIR}/vrsref_icd.json")
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
