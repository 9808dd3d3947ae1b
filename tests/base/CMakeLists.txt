vrs_add_test(base_files SOURCES files.c USES vrs_base)
