vrs_add_module(player
  SOURCES adapt.c density_rules.c device.c features.c memory.c objects.c picture.c player.c rate_map.c rate_rules.c
          read.c record.c resources.c rules.c shader.c
  USES vrs_scene vrs_readback vrs_image ${CMAKE_DL_LIBS})
