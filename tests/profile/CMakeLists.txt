# `vulkaninfo --json` and the list of rates of an NVIDIA H200 (driver 580.178.04).
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/nvidia-h200.tar.xz DESTINATION ${CMAKE_CURRENT_BINARY_DIR})

vrs_add_test(profile SOURCES profile.c USES vrs_profile)
vrs_add_test(profile_device SOURCES device.c USES vrsref)
add_dependencies(test_profile_device vrsref_cli)
