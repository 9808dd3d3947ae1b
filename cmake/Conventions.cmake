# Compiler settings that all of the project shares, and the function that declares a source folder.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
# Contraction is off because only an explicit fused multiply-add rounds alike on every instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-strict-aliasing)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-unused-parameter -Wno-missing-field-initializers)
if(VRSREF_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR}/include)

# vrs_add_module(NAME SOURCES file... [USES target...]) makes the static library vrs_NAME.
# Its headers are included by folder, as "image/format.h" or "simd/row.h".
function(vrs_add_module name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_library(vrs_${name} STATIC ${ARG_SOURCES})
  target_include_directories(vrs_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  target_link_libraries(vrs_${name} PUBLIC Vulkan::Headers ${ARG_USES})
endfunction()
