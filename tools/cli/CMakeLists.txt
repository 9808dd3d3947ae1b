file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(vrsref_cli ${sources})
set_target_properties(vrsref_cli PROPERTIES OUTPUT_NAME vrsref)
target_link_libraries(vrsref_cli PRIVATE vrsref vrs_base vrs_capture_settings vrs_png PkgConfig::ZIP Threads::Threads m)
