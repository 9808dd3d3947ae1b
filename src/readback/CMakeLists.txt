find_program(VRSREF_GLSLANG NAMES glslangValidator glslang REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
foreach(source multisampled subsampled)
  foreach(type float uint)
    set(name fetch_${source}_${type})
    add_custom_command(OUTPUT ${generated}/${name}.h
                       COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
                       COMMAND ${VRSREF_GLSLANG} --quiet -V -DIS_${source} -DIS_${type} --vn vrs_${name}
                               -o ${generated}/${name}.h ${CMAKE_CURRENT_SOURCE_DIR}/fetch.comp
                       DEPENDS fetch.comp)
    list(APPEND shaders ${generated}/${name}.h)
  endforeach()
endforeach()

vrs_add_module(readback SOURCES fetch.c image.c reader.c staging.c ${shaders} USES vrs_base vrs_schema)
target_include_directories(vrs_readback PRIVATE ${generated})
