add_test(NAME features COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_features.py ${PROJECT_BINARY_DIR})
add_test(NAME features_lines COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_lines.py ${PROJECT_BINARY_DIR})
vrs_add_test(features_driver SOURCES driver.c USES vrs_test_gpu vrsref_driver)
vrs_add_validated_test(features_driver)
