add_executable(print_digests print_digests.c)
target_link_libraries(print_digests PRIVATE vrsref PkgConfig::XXHASH)
set_target_properties(print_digests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
if(TARGET bench_play)
  add_dependencies(print_digests bench_play) # for the benchmarks' shaders
endif()
add_test(NAME release COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_release.py
                              ${PROJECT_BINARY_DIR} "${CMAKE_C_FLAGS}")

add_test(NAME release_interface COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_interface.py
                                        ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER}
                                        "-I$<TARGET_PROPERTY:Vulkan::Headers,INTERFACE_INCLUDE_DIRECTORIES>")

add_executable(program_of_1_0_0 1.0.0/program.c)
target_include_directories(program_of_1_0_0 BEFORE PRIVATE 1.0.0/include)
target_link_libraries(program_of_1_0_0 PRIVATE vrsref vrsref_driver)
set_target_properties(program_of_1_0_0 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(program_of_1_0_0 vrsref_cli)
add_test(NAME release_program COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py
                                      ${PROJECT_BINARY_DIR})
