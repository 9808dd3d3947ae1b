vrs_add_module(base SOURCES arena.c error.c file.c json.c render_pass.c suggest.c USES PkgConfig::JANSSON)
vrs_add_module(png SOURCES png.c USES vrs_base PkgConfig::SPNG)
