vrs_add_module(contents
  SOURCES exr.c extract.c info.c info_text.c pictures.c rates.c selection.c stored.c texels.c
  USES vrs_measure vrs_player vrs_image vrs_png PkgConfig::OPENEXR)
