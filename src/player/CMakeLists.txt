vrs_embed_shader(shaders paint_vert paint.vert)
vrs_embed_shader(shaders paint_frag paint.frag)
vrs_embed_shader(shaders paint_color_frag paint.frag -DCOLOR)

vrs_add_module(player
  SOURCES adapt.c counts.c device.c features.c frame.c linked.c memory.c names.c objects.c paint.c picture.c
          player.c rate_image.c rate_map.c read.c record.c render_frame.c resources.c rules.c shader.c
          stores.c ${shaders}
  USES vrs_scene vrs_readback vrs_image ${CMAKE_DL_LIBS})
target_include_directories(vrs_player PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
