add_test(NAME contents
         COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_contents.py $<TARGET_FILE:vrsref_cli>)
