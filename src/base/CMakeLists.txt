vrs_add_module(base SOURCES error.c)
