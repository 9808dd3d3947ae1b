# Compiler settings that all of the project shares, and the functions that its folders declare their targets with.
include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
# Contraction is off because only an explicit fused multiply-add rounds alike on every instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-strict-aliasing)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-unused-parameter -Wno-missing-field-initializers)
if(NOT PROJECT_IS_TOP_LEVEL)
  # The build type is the other project's, and an unoptimised rasterizer would make its tests crawl.
  add_compile_options(-O2)
endif()
if(VRSREF_WERROR)
  add_compile_options(-Werror)
endif()
if(VRSREF_ASSERTIONS)
  add_compile_definitions(VRS_ASSERTIONS)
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

# vrs_embed_shader(LIST NAME SOURCE [option...]) compiles GLSL to the array vrs_NAME in generated/NAME.h, and appends
# that header to LIST.
function(vrs_embed_shader list name source)
  find_program(VRSREF_GLSLANG NAMES glslangValidator glslang REQUIRED)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/${name}.h)
  add_custom_command(OUTPUT ${header}
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/generated
                     COMMAND ${VRSREF_GLSLANG} --quiet -V ${ARGN} --vn vrs_${name} -o ${header}
                             ${CMAKE_CURRENT_SOURCE_DIR}/${source}
                     DEPENDS ${source})
  set(${list} ${${list}} ${header} PARENT_SCOPE)
endfunction()

# vrs_add_manifest(NAME TEMPLATE LIBRARY) writes a manifest for the Vulkan loader, whose @library_path@ is relative to
# it: one in the build folder, and one in package/ that is right for the install.
function(vrs_add_manifest name template library)
  file(RELATIVE_PATH installed_folder ${CMAKE_INSTALL_FULL_DATADIR}/vrsref ${CMAKE_INSTALL_FULL_LIBDIR})
  set(places . package)
  set(library_paths ./${library} ${installed_folder}/${library})
  foreach(place library_path IN ZIP_LISTS places library_paths)
    configure_file(${template} ${place}/${name}.in @ONLY)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${place}/${name} INPUT ${CMAKE_CURRENT_BINARY_DIR}/${place}/${name}.in)
  endforeach()
endfunction()
