add_executable(vrsref_cli capture.c check.c compare.c compare_captures.c compare_pictures.c contents.c diff.c explain.c
                          keeper.c launch.c main.c options.c output.c paths.c processes.c profile.c rate.c recorder.c
                          render.c run.c shrink.c tune.c view.c)
add_executable(vrsref::cli ALIAS vrsref_cli)
set_target_properties(vrsref_cli PROPERTIES OUTPUT_NAME vrsref)
target_link_libraries(vrsref_cli PRIVATE vrsref vrsref_driver vrs_base vrs_png vrs_compare PkgConfig::ZIP Threads::Threads m)
