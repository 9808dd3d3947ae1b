foreach(name tune changes)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py ${PROJECT_BINARY_DIR}
                                ${VRSREF_GLSLANG})
endforeach()
