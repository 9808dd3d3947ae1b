vrs_add_test(examples SOURCES test_examples.c USES vrs_png)
add_dependencies(test_examples vrsref_cli example_render)
