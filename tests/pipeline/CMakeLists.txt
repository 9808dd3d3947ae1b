vrs_add_test(pipeline SOURCES ignored.c USES vrs_pipeline)
