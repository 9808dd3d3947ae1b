vrs_add_module(debug SOURCES decision.c explain_rate.c text.c USES vrs_profile m)
