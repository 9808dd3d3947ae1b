add_test(NAME manual COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py ${PROJECT_BINARY_DIR}
                             ${CMAKE_C_COMPILER} ${Vulkan_INCLUDE_DIR} "${CMAKE_C_FLAGS}")
