vrs_add_module(rate SOURCES code.c decide.c density.c legal.c rules.c usage.c words.c)
