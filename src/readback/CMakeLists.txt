foreach(source multisampled subsampled)
  foreach(type float uint)
    vrs_embed_shader(shaders fetch_${source}_${type} fetch.comp -DIS_${source} -DIS_${type})
  endforeach()
endforeach()

vrs_add_module(readback SOURCES fetch.c image.c reader.c staging.c ${shaders} USES vrs_base vrs_schema)
target_include_directories(vrs_readback PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
