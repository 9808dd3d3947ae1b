vrs_add_test(install SOURCES test_install.c)
target_compile_definitions(test_install PRIVATE VRS_CMAKE="${CMAKE_COMMAND}" VRS_CTEST="${CMAKE_CTEST_COMMAND}"
  VRS_LIBDIR="${CMAKE_INSTALL_LIBDIR}" VRS_CC="${CMAKE_C_COMPILER}" VRS_CFLAGS="${CMAKE_C_FLAGS}")
