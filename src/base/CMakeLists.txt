vrs_add_module(base
  SOURCES arena.c array.c capture_settings.c error.c file.c json.c lane_counts.c options.c planes.c render_pass.c
          suggest.c text.c writers.c
  USES PkgConfig::JANSSON)
vrs_add_module(png SOURCES png.c USES vrs_base PkgConfig::SPNG)
