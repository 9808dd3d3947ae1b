# What an NVIDIA H200 (driver 580.178.04) chose for every combination of sources and combiners.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/nvidia-h200-tables.tar.xz DESTINATION ${CMAKE_CURRENT_BINARY_DIR})

vrs_add_test(rate_gpu SOURCES gpu_tables.c USES vrs_profile)
vrs_add_test(rate_rules SOURCES rules.c USES vrs_profile)
vrs_add_test(rate_properties SOURCES properties.c USES vrs_profile)
vrs_add_test(rate_density SOURCES density.c USES vrs_profile)
