/* What is worth showing of some events: what they assigned, looked up, decided and returned. */
#pragma once
#include "debug/invocation/view.h"

typedef struct VrsResult {
    const char *name; /* the user's text, as in "light.color" or "DPdx(uv)" */
    VrsLeaf leaf;     /* of length 0 for a discard */
    /* NULL unless derivatives were taken. Then it has four, and `running` a bit for each that came here. */
    const VrsLeaf *quad;
    uint32_t running;
} VrsResult;

typedef void VrsResultTaker(void *user, const VrsResult *result);

/* These give false when memory runs out. */
bool vrs_list_results(const VrsRecording *recording, uint32_t first, uint32_t end, VrsResultTaker *take, void *user);
/* Each leaf that is known of a part of a view, named from `name` on. A large one is cut short, by a result "...". */
bool vrs_list_leaves(const VrsView *view, VrsViewPart part, const char *name, VrsResultTaker *take, void *user);

/* A VrsResultTaker that prints indented lines. */
typedef struct VrsResultPrinter {
    FILE *out;
    const VrsRecording *recording;
} VrsResultPrinter;
void vrs_print_result(void *printer, const VrsResult *result);

/* As "top left (this one)". */
void vrs_print_corner(FILE *out, const VrsRecording *recording, uint32_t corner, uint32_t running);
