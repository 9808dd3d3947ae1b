vrs_add_test(compare_quality SOURCES quality.c USES vrs_compare)
add_test(NAME compare_pictures COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pictures.py
                                       $<TARGET_FILE:vrsref_cli>)
