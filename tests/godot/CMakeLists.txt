add_test(NAME godot COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_godot.py $<TARGET_FILE:vrsref_cli>)
