vrs_add_module(base SOURCES error.c file.c json.c suggest.c USES PkgConfig::JANSSON)
