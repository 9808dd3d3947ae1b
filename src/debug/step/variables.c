#include "debug/step/variables.h"

#include "base/array.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct Bindings {
    const VrsEvent **items;
    size_t count, capacity;
} Bindings;

/* The inputs are there from the start, even at the rate decision. */
static uint32_t present_time(const VrsDebugger *d) {
    const VrsRecording *recording = d->invocation.recording;
    const uint32_t time = d->stops[d->at].time;
    return time || !recording->visit_count ? time : recording->visits->first;
}

bool vrs_watch_variable(VrsWatched *watched, const VrsDebugger *d, const VrsEvent *binding) {
    *watched = (VrsWatched){binding, .part = {binding->name.symbol->type}};
    return vrs_view_variable(&watched->view, d->invocation.recording, binding, present_time(d));
}

static bool is_in_scope(const VrsRecording *recording, const VrsStop *frame, const VrsEvent *event) {
    const VrsSymbol *symbol = event->name.symbol;
    if (symbol->kind != VRS_LOCAL)
        return true;
    return frame->visit && event->call == frame->visit->call &&
           recording->events[frame->time].word < symbol->scope_end &&
           (!symbol->is_temporary || !vrs_has_lines(recording));
}

/* Of variables with one name, the innermost that has come into use. */
static bool hides(const VrsSymbol *later, const VrsSymbol *earlier, uint32_t word) {
    return later->first_use <= word && (later->first_use >= earlier->first_use || earlier->first_use > word);
}

static bool find_bindings(Bindings *found, const VrsDebugger *d, const VrsStop *frame, uint32_t scopes) {
    const VrsRecording *recording = d->invocation.recording;
    for (uint32_t time = 0; recording && time < present_time(d); time++) {
        const VrsEvent *event = &recording->events[time];
        if ((event->kind != VRS_EVENT_DECLARE && event->kind != VRS_EVENT_ARGUMENT) || !event->name.symbol ||
            !(scopes >> event->name.symbol->kind & 1) || !is_in_scope(recording, frame, event))
            continue;
        const VrsSymbol *symbol = event->name.symbol;
        size_t n = 0;
        while (n < found->count && (symbol->kind != VRS_LOCAL || found->items[n]->name.symbol->kind != VRS_LOCAL ||
                                    strcmp(found->items[n]->name.symbol->name, symbol->name) != 0))
            n++;
        if (!VRS_RESERVE(&found->items, &found->capacity, n + 1))
            return false;
        if (n == found->count || hides(symbol, found->items[n]->name.symbol, recording->events[frame->time].word))
            found->items[n] = event;
        found->count += n == found->count;
    }
    return true;
}

bool vrs_list_variables(const VrsDebugger *d, const VrsStop *frame, uint32_t scopes, VrsWatchedTaker *take,
                        void *user) {
    Bindings bindings = {0};
    bool ok = find_bindings(&bindings, d, frame, scopes);
    for (size_t n = 0; ok && n < bindings.count; n++) {
        VrsWatched variable;
        ok = vrs_watch_variable(&variable, d, bindings.items[n]) &&
             (!variable.view.count || variable.part.type->kind == VRS_DATA_OPAQUE || take(user, &variable));
        free(variable.view.cells);
    }
    free(bindings.items);
    return ok;
}

/* ---- Expressions ---- */

/* The length of `name`, if `text` begins with that whole name; else 0. */
static size_t match_name(const char *text, const char *name) {
    const size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && strchr(".[", text[length]) ? length : 0;
}

/* Returns the length of the name that it takes, or 0. */
static size_t select_member(VrsViewPart *part, const char *text) {
    const VrsDataType *type = part->type;
    for (uint32_t n = 0; (type->members || type->kind == VRS_DATA_VECTOR) && n < type->length; n++) {
        const VrsDataMember member = vrs_part_of(type, n);
        const size_t length = member.name
                                  ? match_name(text, member.name)
                                  : match_name(text, (char[]){"xyzw"[n], 0}) + match_name(text, (char[]){"rgba"[n], 0});
        if (length) {
            *part = (VrsViewPart){member.type, part->offset + member.first};
            return length;
        }
    }
    return 0;
}

static size_t select_element(VrsViewPart *part, const char *text) {
    char *end;
    const unsigned long index = strtoul(text, &end, 10);
    if (end == text || *end != ']' || !part->type->element || index >= part->type->length)
        return 0;
    const VrsDataMember element = vrs_part_of(part->type, (uint32_t)index);
    *part = (VrsViewPart){element.type, part->offset + element.first};
    return (size_t)(end - text) + 1;
}

static size_t find_result(VrsWatched *watched, const VrsDebugger *d, const char *text) {
    const VrsRecording *recording = d->invocation.recording;
    char *end;
    const unsigned long id = *text == '%' ? strtoul(text + 1, &end, 10) : 0;
    for (uint32_t time = id && recording ? present_time(d) : 0; time--;) {
        const VrsEvent *event = &recording->events[time];
        if (event->id == id && event->value.type) {
            *watched = (VrsWatched){NULL, vrs_view_of_value(recording, event->value), {event->value.type}};
            return (size_t)(end - text);
        }
    }
    return 0;
}

/* A compiler that splits a variable leaves dots in the names, so the longest that fits is taken. Locals come last, and
 * win ties. Returns its length. */
static size_t find_variable(const Bindings *bindings, const char *text, const VrsEvent **binding, VrsViewPart *part) {
    size_t longest = 0;
    for (size_t n = 0; n < bindings->count; n++) {
        const VrsSymbol *symbol = bindings->items[n]->name.symbol;
        VrsViewPart whole = {symbol->type};
        const size_t length = *symbol->name ? match_name(text, symbol->name) : select_member(&whole, text);
        if (!length || length < longest)
            continue;
        longest = length;
        *binding = bindings->items[n];
        *part = whole;
    }
    return longest;
}

bool vrs_evaluate_expression(VrsWatched *watched, const VrsDebugger *d, const VrsStop *frame, const char *expression,
                             VrsError *error) {
    Bindings bindings = {0};
    const VrsEvent *binding = NULL;
    VrsViewPart part;
    *watched = (VrsWatched){0};
    const bool ok = find_bindings(&bindings, d, frame, ~0u);
    size_t at = find_variable(&bindings, expression, &binding, &part);
    free(bindings.items);
    if (!ok || (binding && !vrs_watch_variable(watched, d, binding)))
        return vrs_fail_memory(error);
    if (binding)
        watched->part = part;
    else if (!(at = find_result(watched, d, expression)))
        return vrs_fail(error, "there is no variable \"%.*s\" here", (int)strcspn(expression, ".["), expression);
    for (size_t length; expression[at]; at += 1 + length) {
        length = expression[at] == '.'   ? select_member(&watched->part, expression + at + 1)
                 : expression[at] == '[' ? select_element(&watched->part, expression + at + 1)
                                         : 0;
        if (!length)
            return vrs_fail(error, "%.*s is a %s, which has no %s", (int)at, expression, watched->part.type->name,
                            expression + at);
    }
    return vrs_knows_any(&watched->view, watched->part) ||
           vrs_fail(error, "%s %s", expression,
                    binding && binding->name.symbol->kind == VRS_RESOURCE ? "is not read by this invocation"
                                                                          : "has no value yet");
}
