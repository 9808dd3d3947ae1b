vrs_add_test(base_files SOURCES files.c USES vrs_base)
vrs_add_test(base_options SOURCES options.c USES vrs_base)
vrs_add_test(base_planes SOURCES planes.c USES vrs_base)
