vrs_add_module(changes SOURCES align.c bound.c changes.c contents.c descriptors.c effects.c geometry.c inputs.c notes.c
                               objects.c text.c words.c
                       USES vrs_player vrs_report)
