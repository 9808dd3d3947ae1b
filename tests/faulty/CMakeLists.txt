# Enable it with VK_ADD_LAYER_PATH=<build>/tests/vrsref_faulty_layer.json VK_INSTANCE_LAYERS=VK_LAYER_VRSREF_faulty.
add_library(vrsref_faulty_layer MODULE faults.c layer.c rate_image.c shader.c)
target_include_directories(vrsref_faulty_layer PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_link_libraries(vrsref_faulty_layer PRIVATE Vulkan::Headers)
set_target_properties(vrsref_faulty_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
configure_file(layer.json ${PROJECT_BINARY_DIR}/tests/vrsref_faulty_layer.json COPYONLY)
