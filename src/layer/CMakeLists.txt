vrs_add_module(layer SOURCES layer.c USES Threads::Threads)

# vrs_add_layer(NAME) makes the module vrs_NAME into the library vrsref_NAME_layer, with a manifest from layer.json.in.
function(vrs_add_layer name)
  set(layer vrsref_${name}_layer)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  add_library(${layer} MODULE $<TARGET_OBJECTS:vrs_${name}>)
  target_link_libraries(${layer} PRIVATE vrs_${name})
  target_link_options(${layer} PRIVATE LINKER:--version-script=${exports},--as-needed)
  set_target_properties(${layer} PROPERTIES LINK_DEPENDS ${exports})
  vrs_add_manifest(${layer}.json layer.json.in $<TARGET_FILE_NAME:${layer}>)
endfunction()
