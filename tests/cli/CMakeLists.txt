vrs_add_test(cli_frame SOURCES frame.c)
add_dependencies(test_cli_frame vrsref_cli)
