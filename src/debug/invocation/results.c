#include "debug/invocation/results.h"

#include "base/text.h"
#include "debug/invocation/leaf.h"

#include <stdlib.h>

enum { MOST_LEAVES = 64 };

typedef struct Lister {
    const VrsView *view;
    VrsViewPart root;
    const char *name;
    VrsResult result;
    VrsResultTaker *take;
    void *user;
    uint32_t count;
} Lister;

static bool list_part(Lister *l, VrsViewPart part) {
    if (!vrs_is_leaf(part.type)) {
        VrsViewPart inner;
        for (uint32_t n = 0; l->count <= MOST_LEAVES && vrs_next_part(l->view, part, &n, &inner); n++)
            if (!list_part(l, inner))
                return false;
        return true;
    }
    if (l->count++ == MOST_LEAVES) {
        l->take(l->user, &(VrsResult){"..."});
        return true;
    }
    VrsText text;
    if (!vrs_text_begin(&text, NULL))
        return false;
    fputs(l->name, text.stream);
    vrs_print_path(text.stream, l->root.type, (VrsViewPart){part.type, part.offset - l->root.offset});
    char *name = vrs_text_finish(&text, NULL);
    if (!name)
        return false;
    l->result.name = name + (*name == '.'); /* a block may have no name */
    l->result.leaf = vrs_leaf_at(l->view, part);
    l->take(l->user, &l->result);
    free(name);
    return true;
}

bool vrs_list_leaves(const VrsView *view, VrsViewPart part, const char *name, VrsResultTaker *take, void *user) {
    return list_part(&(Lister){view, part, name, .take = take, .user = user}, part);
}

static VrsLeaf leaf_of(const VrsRecording *recording, VrsValue value) {
    const VrsView view = vrs_view_of_value(recording, value);
    return vrs_leaf_at(&view, (VrsViewPart){value.type});
}

static void print_reference(FILE *out, VrsReference reference, const VrsDataType *type) {
    fputs(reference.symbol->name, out);
    vrs_print_path(out, reference.symbol->type, (VrsViewPart){type, reference.offset});
}

static void print_operation(FILE *out, const VrsRecording *recording, const VrsEvent *event) {
    char instruction[80];
    vrs_name_instruction(&recording->shader, event->word, instruction, sizeof instruction);
    if (!event->operand.type || !vrs_is_leaf(event->operand.type)) {
        fprintf(out, "%%%u %s", event->id, instruction);
        return;
    }
    fprintf(out, "%s(", instruction);
    if (event->name.symbol) {
        print_reference(out, event->name, NULL);
        fputs(", ", out);
    }
    const VrsLeaf operand = leaf_of(recording, event->operand);
    vrs_print_leaf(out, &operand);
    fputc(')', out);
}

static char *name_of(const VrsRecording *recording, const VrsEvent *event) {
    VrsText text;
    if (!vrs_text_begin(&text, NULL))
        return NULL;
    switch (event->kind) {
    case VRS_EVENT_DECLARE:
    case VRS_EVENT_ARGUMENT: fputs(event->name.symbol->name, text.stream); break;
    case VRS_EVENT_WRITE: print_reference(text.stream, event->name, event->value.type); break;
    case VRS_EVENT_BRANCH:
        fputs(event->value.type->kind == VRS_DATA_BOOL ? "condition" : "selector", text.stream);
        break;
    case VRS_EVENT_RETURN: fputs("return", text.stream); break;
    default: print_operation(text.stream, recording, event);
    }
    return vrs_text_finish(&text, NULL);
}

static bool list_event(const VrsRecording *recording, const VrsEvent *event, VrsResultTaker *take, void *user) {
    VrsView view = {0};
    VrsLeaf quad[4];
    Lister lister = {&view, {event->value.type}, .take = take, .user = user};
    if (event->value.type)
        view = vrs_view_of_value(recording, event->value);
    else
        lister.root.type = event->name.symbol->type;
    for (uint32_t n = 0; event->quad.type && n < 4; n++) {
        quad[n] = leaf_of(recording,
                          (VrsValue){event->quad.type, event->quad.first + n * (uint32_t)event->quad.type->scalars});
        lister.result = (VrsResult){.quad = quad, .running = event->running};
    }
    char *name = name_of(recording, event);
    lister.name = name;
    const bool ok =
        name &&
        (event->value.type || vrs_view_variable(&view, recording, event, (uint32_t)(event - recording->events))) &&
        (!view.count || list_part(&lister, lister.root));
    free(name);
    free(view.cells);
    return ok;
}

/* Whether the source has a word for it. */
static bool is_named(const VrsEvent *event) {
    switch (event->kind) {
    case VRS_EVENT_DECLARE:
    case VRS_EVENT_WRITE: return event->value.type && !event->name.symbol->is_temporary;
    case VRS_EVENT_ARGUMENT:
    case VRS_EVENT_BRANCH:
    case VRS_EVENT_RETURN: return true;
    default: return false;
    }
}

bool vrs_list_results(const VrsRecording *recording, uint32_t first, uint32_t end, VrsResultTaker *take, void *user) {
    bool has_named = false;
    for (const VrsEvent *event = recording->events + first; event < recording->events + end; event++)
        has_named |= is_named(event);
    for (const VrsEvent *event = recording->events + first; event < recording->events + end; event++) {
        if (event->kind == VRS_EVENT_DISCARD)
            take(user, &(VrsResult){"discard"});
        const VrsDataType *type = event->kind == VRS_EVENT_ARGUMENT ? event->name.symbol->type : event->value.type;
        const bool is_shown = is_named(event) || event->kind == VRS_EVENT_IMAGE ||
                              event->kind == VRS_EVENT_DERIVATIVE ||
                              (!has_named && (event->kind == VRS_EVENT_VALUE || !vrs_has_lines(recording)));
        if (type && type->kind != VRS_DATA_OPAQUE && is_shown && !list_event(recording, event, take, user))
            return false;
    }
    return true;
}

void vrs_print_corner(FILE *out, const VrsRecording *recording, uint32_t corner, uint32_t running) {
    fprintf(out, "%s %s%s", corner & 2 ? "bottom" : "top", corner & 1 ? "right" : "left",
            corner == recording->corner        ? " (this one)"
            : !(running >> corner & 1)         ? " (not in this branch)"
            : recording->helpers >> corner & 1 ? " (a helper)"
                                               : "");
}

void vrs_print_result(void *printer, const VrsResult *result) {
    FILE *out = ((const VrsResultPrinter *)printer)->out;
    const VrsRecording *recording = ((const VrsResultPrinter *)printer)->recording;
    fputs("    ", out);
    vrs_print_escaped(out, result->name);
    if (result->leaf.length) {
        fputs(" = ", out);
        vrs_print_leaf(out, &result->leaf);
        fputs("  ", out);
        vrs_print_leaf_bounds(out, recording, &result->leaf);
    }
    fputc('\n', out);
    for (uint32_t corner = 0; result->quad && corner < 4; corner++) {
        fputs("        ", out);
        vrs_print_leaf(out, &result->quad[corner]);
        fputs("  ", out);
        vrs_print_corner(out, recording, corner, result->running);
        fputc('\n', out);
    }
}
