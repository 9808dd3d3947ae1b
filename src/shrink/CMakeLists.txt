vrs_add_module(shrink
  SOURCES commands.c data.c draws.c region.c save.c shrink.c strip.c witness.c
  USES vrs_diff vrs_measure vrs_player PkgConfig::XXHASH PkgConfig::ZIP)
