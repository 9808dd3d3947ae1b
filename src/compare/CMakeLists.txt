vrs_add_module(compare SOURCES difference.c panes.c quality.c regions.c report.c
                       USES vrs_base vrs_png vrs_report vrs_simd OpenMP::OpenMP_C m)
