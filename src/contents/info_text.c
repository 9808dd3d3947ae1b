#include "contents/info_text.h"

#include "base/text.h"

#include <string.h>

enum { SHOWN_LABELS = 3 };

static long long number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static long long item(const json_t *object, const char *key, size_t index) {
    return json_integer_value(json_array_get(json_object_get(object, key), index));
}

static const char *string(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_name(FILE *out, const char *before, const char *name) {
    if (!name)
        return;
    fprintf(out, "%s\"", before);
    vrs_print_escaped(out, name);
    fputc('"', out);
}

static void print_bytes(FILE *out, int width, long long bytes) {
    const bool is_large = bytes >= 1000000;
    fprintf(out, "%*.1f %s", width, (double)bytes / (is_large ? 1e6 : 1e3), is_large ? "MB" : "kB");
}

static void print_indices(FILE *out, const char *before, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++)
        fprintf(out, "%s%lld", i ? ", " : before, json_integer_value(json_array_get(list, i)));
}

static void print_shares(FILE *out, const char *before, json_t *counts) {
    const char *rate = NULL;
    json_t *count = NULL;
    double total = 0;
    json_object_foreach (counts, rate, count)
        total += json_number_value(count);
    json_object_foreach (counts, rate, count) {
        fprintf(out, "%s%.1f%% %s", before, 100 * json_number_value(count) / total, rate);
        before = ", ";
    }
}

static void print_rate_state(FILE *out, const char *before, const json_t *state) {
    if (!json_is_object(state))
        return;
    fprintf(out, "%s%s", before, string(state, "rate"));
    for (size_t i = 0; i < 2; i++) {
        const char *op = json_string_value(json_array_get(json_object_get(state, "combinerOps"), i));
        fprintf(out, " %s", op ? op : "?");
    }
}

static void print_label(FILE *out, const char *before, const json_t *label) {
    print_name(out, before, json_string_value(label));
}

/* The first few different values of a member of the draws. */
static void print_distinct(FILE *out, const char *before, const json_t *draws, const char *key,
                           void (*print)(FILE *, const char *, const json_t *)) {
    const json_t *shown[SHOWN_LABELS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(draws); i++) {
        const json_t *value = json_object_get(json_array_get(draws, i), key);
        bool is_new = !json_is_null(value);
        for (size_t j = 0; j < count; j++)
            is_new &= !json_equal(shown[j], value);
        if (is_new && count == SHOWN_LABELS) {
            fputs(", ...", out);
            return;
        }
        if (is_new) {
            print(out, count ? ", " : before, value);
            shown[count++] = value;
        }
    }
}

static void print_draws(FILE *out, const json_t *draws) {
    for (size_t first = 0, end = 0; first < json_array_size(draws); first = end) {
        const json_t *draw = json_array_get(draws, first);
        while (json_equal(draw, json_array_get(draws, end)))
            end++;
        if (end == first + 1)
            fprintf(out, "\n      draw %zu", end);
        else
            fprintf(out, "\n      draws %zu to %zu", first + 1, end);
        print_name(out, " ", string(draw, "label"));
        fprintf(out, ": %s", string(draw, "command"));
        print_name(out, " with ", string(draw, "pipeline"));
        print_indices(out, ", shaders ", json_object_get(draw, "shaders"));
        print_rate_state(out, ", rate ", json_object_get(draw, "pipelineRate"));
    }
}

static void print_pass(FILE *out, const json_t *step, bool lists_draws) {
    const json_t *draws = json_object_get(step, "draws");
    fprintf(out, "\n      %lldx%lld, %zu draw%s", item(step, "size", 0), item(step, "size", 1), json_array_size(draws),
            json_array_size(draws) == 1 ? "" : "s");
    print_distinct(out, ": ", draws, "label", print_label);
    print_distinct(out, "\n      pipeline rate and combiners: ", draws, "pipelineRate", print_rate_state);
    if (json_object_get(step, "rateImage"))
        fprintf(out, "\n      rate image %lld", number(step, "rateImage"));
    if (json_object_get(step, "densityMap"))
        fprintf(out, "\n      density map %lld", number(step, "densityMap"));
    print_shares(out, ": ", json_object_get(step, "texelsByRate"));
    print_shares(out, "\n      measured: ", json_object_get(step, "measuredPixelsByRate"));
    if (lists_draws)
        print_draws(out, draws);
}

static void print_step(FILE *out, const json_t *step, bool is_alone) {
    fputs("\n  ", out);
    if (json_is_integer(json_object_get(step, "step")))
        fprintf(out, "step %lld, ", number(step, "step"));
    fputs(string(step, "command") ? string(step, "command") : string(step, "kind"), out);
    if (json_is_integer(json_object_get(step, "pass")))
        fprintf(out, " %lld", number(step, "pass"));
    print_name(out, " ", string(step, "name"));
    if (string(step, "problem")) {
        fputs(": not captured: ", out);
        vrs_print_escaped(out, string(step, "problem"));
        return;
    }
    fputs(": ", out);
    print_bytes(out, 0, number(step, "storedBytes"));
    const json_t *writes = json_object_get(step, "writes");
    const bool is_present = strcmp(string(step, "kind"), "present") == 0;
    print_indices(out,
                  is_present                    ? ", shows image "
                  : json_array_size(writes) > 1 ? ", writes images "
                                                : ", writes image ",
                  writes);
    if (json_object_get(step, "draws"))
        print_pass(out, step, is_alone);
    else
        print_indices(out, ", shader ", json_object_get(step, "shaders"));
}

static void print_image(FILE *out, const json_t *image) {
    fprintf(out, "  %s %lldx%lld", string(image, "format") ? string(image, "format") : "?", item(image, "extent", 0),
            item(image, "extent", 1));
    if (item(image, "extent", 2) > 1)
        fprintf(out, "x%lld", item(image, "extent", 2));
    for (const char *const *key = (const char *[]){"levels", "layers", "samples", NULL}; *key; key++)
        if (number(image, *key) > 1)
            fprintf(out, ", %lld %s", number(image, *key), *key);
}

static void print_shader(FILE *out, const json_t *shader) {
    fprintf(out, "  %s", string(shader, "stage"));
}

static void print_catalogue(FILE *out, const char *title, const json_t *list, void (*print)(FILE *, const json_t *)) {
    fprintf(out, "\n\n%s", title);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        fprintf(out, "\n%5zu", i);
        print_bytes(out, 8, number(entry, "storedBytes"));
        print(out, entry);
        print_name(out, "  ", string(entry, "name"));
    }
}

static void print_space(FILE *out, const json_t *space) {
    static const char *const kinds[][2] = {{"inputImages", "images that steps start from"},
                                           {"resultImages", "images that they made"},
                                           {"inputBuffers", "buffers that they start from"},
                                           {"resultBuffers", "buffers that they stored to"},
                                           {"shaders", "shaders"},
                                           {"measuredRates", "measured rates"},
                                           {NULL}};
    fputs("\n\nSpace", out);
    for (size_t i = 0; kinds[i][0]; i++) {
        if (!number(space, kinds[i][0]))
            continue;
        fputc('\n', out);
        print_bytes(out, 13, number(space, kinds[i][0]));
        fprintf(out, "  %s", kinds[i][1]);
    }
}

char *vrs_info_text(const json_t *info, VrsError *error) {
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    FILE *out = text.stream;
    fprintf(out, "%s of format %lld",
            json_is_true(json_object_get(info, "wholeFrames")) ? "Whole frames"
            : string(info, "device")                           ? "Passes"
                                                               : "A scene",
            number(info, "version"));
    print_name(out, ", from ", string(info, "engine"));
    print_name(out, ", on ", string(info, "device"));
    const json_t *steps = json_object_get(info, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        if (i == 0 || number(step, "frame") != number(json_array_get(steps, i - 1), "frame"))
            fprintf(out, "\n\nFrame %lld", number(step, "frame"));
        print_step(out, step, json_array_size(steps) == 1);
    }
    print_catalogue(out, "Images", json_object_get(info, "images"), print_image);
    print_catalogue(out, "Shaders", json_object_get(info, "shaders"), print_shader);
    print_space(out, json_object_get(info, "storedBytes"));
    return vrs_text_finish(&text, error);
}
