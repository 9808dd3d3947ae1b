set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${generated}/schema/tables.h ${generated}/schema/tables.c
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${VRSREF_VK_XML}
                           ${generated}/schema
                   DEPENDS generate.py registry.py selection.py ${VRSREF_VK_XML}
                   COMMENT "Describing Vulkan's structs")

vrs_add_module(schema SOURCES schema.c transfer.c copy.c write.c place.c read.c read_value.c ${generated}/schema/tables.c
               USES vrs_base vrs_pipeline vrs_rate PkgConfig::JANSSON)
target_include_directories(vrs_schema PUBLIC ${generated})
