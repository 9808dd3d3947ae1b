add_executable(vrsref_cli capture.c check.c diff.c explain.c launch.c main.c options.c output.c profile.c rate.c render.c
                          run.c view.c)
target_sources(vrsref_cli PRIVATE compare.c compare_captures.c compare_pictures.c contents.c paths.c shrink.c tune.c)
add_executable(vrsref::cli ALIAS vrsref_cli)
set_target_properties(vrsref_cli PROPERTIES OUTPUT_NAME vrsref)
target_link_libraries(vrsref_cli PRIVATE vrsref vrsref_driver vrs_base vrs_png PkgConfig::ZIP Threads::Threads m)
target_link_libraries(vrsref_cli PRIVATE vrs_compare)
