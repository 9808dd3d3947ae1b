vrs_add_module(profile SOURCES builtin.c decode.c device.c driver_info.c encode.c members.c minimums.c profile.c rate_list.c
               USES vrs_rate vrs_base)
target_compile_definitions(vrs_profile PRIVATE VRS_VERSION="${PROJECT_VERSION}")
