/* Once one step differs, most later ones do. So after the first, a step is shown only for inputs that are news: those
 * that no pass or dispatch made, and that no earlier step has shown. */
#include "changes/text.h"

#include "base/text.h"
#include "report/markup.h"

#include <string.h>

enum { MOST_STEPS = 6, MOST_RESULTS = 3, MOST_INPUTS = 8 };

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool is_of_kind(const json_t *object, const char *kind) {
    return strcmp(text_of(object, "kind"), kind) == 0;
}

static bool is_transfer(const json_t *step) {
    return is_of_kind(step, "transfer");
}

/* The step among those that differ that made an input, or NULL. */
static const json_t *find_writer(const json_t *steps, const json_t *input) {
    for (size_t i = 0; i < json_array_size(steps); i++)
        if (json_equal(json_object_get(json_array_get(steps, i), "step"), json_object_get(input, "writer")))
            return json_array_get(steps, i);
    return NULL;
}

/* A transfer only passes on what it was given. */
static bool is_from_outside(const json_t *steps, const json_t *input) {
    const json_t *writer = find_writer(steps, input);
    while (writer && is_transfer(writer))
        writer = find_writer(steps, json_array_get(json_object_get(writer, "inputs"), 0));
    return !writer;
}

static bool was_shown(const json_t *steps, size_t index, const json_t *input) {
    for (size_t i = 0; i < index; i++) {
        const json_t *earlier = json_object_get(json_array_get(steps, i), "inputs");
        for (size_t n = 0; n < json_array_size(earlier); n++)
            if (is_of_kind(json_array_get(earlier, n), text_of(input, "kind")) &&
                strcmp(text_of(json_array_get(earlier, n), "message"), text_of(input, "message")) == 0)
                return true;
    }
    return false;
}

/* What a step is about to write over differs as soon as an earlier frame did. */
static bool is_leftover(const json_t *input) {
    return is_of_kind(input, "attachment") || is_of_kind(input, "storage-image");
}

/* A rate image is news whoever made it. What an earlier frame may have left never is. */
static bool is_news(const json_t *steps, size_t index, const json_t *input) {
    const bool is_history =
        is_of_kind(input, "texture") && json_object_get(input, "writer") && !find_writer(steps, input);
    return !is_leftover(input) && !is_history && (is_of_kind(input, "rate-image") || is_from_outside(steps, input)) &&
           !was_shown(steps, index, input);
}

static void write_note(FILE *out, const json_t *note) {
    fprintf(out, "  %s: ", text_of(note, "kind"));
    vrs_write_plain(out, text_of(note, "what"));
    if (json_object_get(note, "draw"))
        fprintf(out, ", in draw %lld", json_integer_value(json_object_get(note, "draw")));
    if (json_object_get(note, "label")) {
        fputs(" (", out);
        vrs_write_plain(out, text_of(note, "label"));
        fputc(')', out);
    }
    if (json_object_get(note, "writer"))
        fprintf(out, ", from step %lld", json_integer_value(json_object_get(note, "writer")));
    fputs(": ", out);
    vrs_write_plain(out, text_of(note, "message"));
    fputc('\n', out);
}

static void write_step(FILE *out, const json_t *steps, size_t index, bool only_news) {
    const json_t *step = json_array_get(steps, index), *inputs = json_object_get(step, "inputs");
    fputs(index ? "also " : "first to differ: ", out);
    vrs_write_plain(out, text_of(step, "title"));
    if (json_object_get(step, "message")) {
        fputs(": ", out);
        vrs_write_plain(out, text_of(step, "message"));
    }
    fputc('\n', out);
    const json_t *results = is_transfer(step) ? NULL : json_object_get(step, "results");
    for (size_t i = 0; i < json_array_size(results) && i < MOST_RESULTS; i++)
        write_note(out, json_array_get(results, i));
    bool has_cause = false;
    for (size_t i = 0; i < json_array_size(inputs); i++)
        has_cause |= !is_leftover(json_array_get(inputs, i));
    size_t shown = 0;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        if (only_news ? !is_news(steps, index, input) : has_cause && is_leftover(input))
            continue;
        if (shown++ < MOST_INPUTS)
            write_note(out, input);
    }
    if (shown > MOST_INPUTS)
        fprintf(out, "  and %zu more inputs, which --json lists\n", shown - MOST_INPUTS);
}

static bool has_news(const json_t *steps, size_t index) {
    const json_t *step = json_array_get(steps, index), *inputs = json_object_get(step, "inputs");
    bool found = json_object_get(step, "message") != NULL;
    for (size_t i = 0; !found && i < json_array_size(inputs); i++)
        found = is_news(steps, index, json_array_get(inputs, i));
    return found && !is_transfer(step);
}

char *vrs_changed_steps_text(const VrsFrameChanges *changes, VrsError *error) {
    const json_t *steps = changes->steps, *lost_steps = changes->lost_steps;
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    size_t shown = 0;
    bool has_shown_work = false; /* the first pass or dispatch says what an upload was for */
    for (size_t i = 0; i < json_array_size(steps) && shown < MOST_STEPS; i++) {
        const bool is_work = !is_transfer(json_array_get(steps, i));
        if (i == 0 || (is_work && !has_shown_work) || has_news(steps, i)) {
            write_step(text.stream, steps, i, has_shown_work);
            shown++;
        }
        has_shown_work |= is_work;
    }
    if (json_array_size(steps) > shown)
        fprintf(text.stream, "%s: %zu\n",
                shown < MOST_STEPS ? "further steps that differ for the same causes" : "further steps that differ",
                json_array_size(steps) - shown);
    if (changes->harmless_transfers)
        fprintf(text.stream, "other transfers that differ, with no effect found: %u\n", changes->harmless_transfers);
    for (size_t i = 0; i < json_array_size(lost_steps) && i < MOST_STEPS; i++) {
        fputs("not compared: ", text.stream);
        vrs_write_plain(text.stream, text_of(json_array_get(lost_steps, i), "title"));
        fputs(": ", text.stream);
        vrs_write_plain(text.stream, text_of(json_array_get(lost_steps, i), "problem"));
        fputc('\n', text.stream);
    }
    return vrs_text_finish(&text, error);
}
