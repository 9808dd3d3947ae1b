vrs_add_module(base SOURCES arena.c error.c file.c json.c suggest.c USES PkgConfig::JANSSON)
