add_test(NAME limits COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_limits.py ${PROJECT_BINARY_DIR}
                             "${CMAKE_C_FLAGS}")
