vrs_add_module(rate SOURCES code.c decide.c density.c legal.c rules.c usage.c usage_density.c usage_lists.c
                            usage_passes.c usage_rate_image.c usage_state.c words.c)
