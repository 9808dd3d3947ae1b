option(VRSREF_VIEWER "Build vrsref-view, where SDL2 is installed" ON)
if(VRSREF_VIEWER)
  pkg_check_modules(SDL2 IMPORTED_TARGET sdl2)
endif()
if(NOT VRSREF_VIEWER OR NOT SDL2_FOUND)
  return()
endif()

add_executable(vrsref_view actions.c canvas.c font.c frame.c history.c input.c main.c overlay.c paint.c panel.c
                           results.c tone.c window.c work.c ../cli/options.c ../cli/output.c ../cli/paths.c)
set_target_properties(vrsref_view PROPERTIES OUTPUT_NAME vrsref-view)
target_include_directories(vrsref_view PRIVATE .. $<TARGET_PROPERTY:vrs_scene,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(vrsref_view vrs_schema)
target_link_libraries(vrsref_view PRIVATE vrsref vrs_base PkgConfig::SDL2 m)
