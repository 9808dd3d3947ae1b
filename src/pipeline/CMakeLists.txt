vrs_add_module(pipeline SOURCES dynamic.c info.c link.c read_state.c USES vrs_base)
# Only the pragma for vectors: the layer does not link OpenMP.
target_compile_options(vrs_pipeline PRIVATE -fopenmp-simd)
