/* What `explain --shader` says. */
#include "base/json.h"
#include "base/text.h"
#include "debug/invocation/invocation.h"
#include "debug/invocation/leaf.h"
#include "debug/invocation/results.h"

#include <string.h>

/* Bounds the report's size. `step` has no such limit. */
enum { MOST_VISITS = 200000 };

static uint32_t first_in_a_line(const VrsRecording *recording) {
    return recording->visit_count ? recording->visits->first : recording->event_count;
}

static const char *text_of(const VrsSource *source, uint32_t line) {
    const char *text = vrs_source_line(source, line);
    return text + strspn(text, " \t");
}

void vrs_print_source_text(FILE *out, const char *text) {
    enum { PIECE = 4096 };
    char piece[PIECE + 1];
    for (size_t length; *text && (length = strcspn(text, "\t")) <= PIECE; text += length + (text[length] == '\t')) {
        memcpy(piece, text, length);
        piece[length] = 0;
        vrs_print_escaped(out, piece);
        fputs(text[length] ? "    " : "", out);
    }
    vrs_print_escaped(out, text);
    fputc('\n', out);
}

void vrs_print_source_line(FILE *out, const VrsSource *source, uint32_t line) {
    vrs_print_escaped(out, source->name);
    fprintf(out, ":%u%s", line, *text_of(source, line) ? "  " : "");
    vrs_print_source_text(out, text_of(source, line));
}

void vrs_print_agreement(FILE *out, const VrsRecording *recording) {
    if (!vrs_recording_is_as_drawn(recording))
        fputs(
            "These outputs DIFFER from the drawn ones. Unless the shader races with itself, that is a bug in vrsref.\n",
            out);
    else if (recording->discarded)
        fputs("The invocation is discarded, as the drawn one was.\n", out);
    else
        fputs("The outputs equal the drawn ones bit for bit.\n", out);
}

bool vrs_print_invocation(FILE *out, const VrsInvocation *invocation) {
    const VrsRecording *recording = invocation->recording;
    VrsResultPrinter printer = {out, recording};
    if (*invocation->no_bounds.message) {
        fputs("There are no bounds: ", out);
        vrs_print_escaped(out, invocation->no_bounds.message);
        fputc('\n', out);
    }
    fputs("Inputs\n", out);
    bool ok = vrs_list_results(recording, 0, first_in_a_line(recording), vrs_print_result, &printer);
    for (uint32_t n = 0; ok && n < recording->visit_count && n < MOST_VISITS; n++) {
        const VrsVisit *visit = &recording->visits[n];
        vrs_print_source_line(out, vrs_source_of(&invocation->sources, visit), visit->line);
        ok = vrs_list_results(recording, visit->first, visit->end, vrs_print_result, &printer);
    }
    if (recording->visit_count > MOST_VISITS)
        fprintf(out, "%u further lines are left out. `vrsref step` reaches them.\n",
                recording->visit_count - MOST_VISITS);
    vrs_print_agreement(out, recording);
    return ok;
}

/* ---- JSON ---- */

static void encode_result(void *list, const VrsResult *result) {
    json_t *json = json_pack("{so}", "name", vrs_json_text(result->name)), *quad = result->quad ? json_array() : NULL;
    vrs_put_leaf(&json, &result->leaf);
    for (uint32_t corner = 0; result->quad && corner < 4; corner++)
        vrs_json_append(&quad, json_pack("{sosb}", "value", vrs_encode_leaf(&result->quad[corner]), "running",
                                         result->running >> corner & 1));
    if (result->quad)
        vrs_json_put(&json, "quad", quad);
    vrs_json_append(list, json);
}

static json_t *encode_results(const VrsRecording *recording, uint32_t first, uint32_t end) {
    json_t *list = json_array();
    if (vrs_list_results(recording, first, end, encode_result, &list))
        return list;
    json_decref(list);
    return NULL;
}

static json_t *encode_visit(const VrsInvocation *invocation, const VrsVisit *visit) {
    const VrsRecording *recording = invocation->recording;
    const VrsSource *source = vrs_source_of(&invocation->sources, visit);
    return json_pack("{so sI so so sI so}", "file", source->file ? vrs_json_text(source->name) : json_null(), "line",
                     (json_int_t)visit->line, "text", vrs_json_text(text_of(source, visit->line)), "function",
                     vrs_json_text(recording->calls[visit->call].function), "word",
                     (json_int_t)recording->events[visit->first].word, "values",
                     encode_results(recording, visit->first, visit->end));
}

static json_t *encode_output(const VrsOutput *output) {
    const uint32_t slot = output->variable.slot;
    json_t *json = json_pack("{sIsI}", "bits", (json_int_t)output->bits, "drawn", (json_int_t)output->drawn);
    if (slot < VRS_SLOT_BUILT_INS) {
        vrs_json_put(&json, "location", json_integer(slot / 4));
        vrs_json_put(&json, "component", json_integer(slot % 4));
    } else {
        vrs_json_put(&json, "name",
                     json_string(slot == VRS_SLOT_FRAG_DEPTH         ? "FragDepth"
                                 : slot == VRS_SLOT_FRAG_STENCIL_REF ? "FragStencilRefEXT"
                                 : slot == VRS_SLOT_SAMPLE_MASK      ? "SampleMask"
                                                                     : "second colour"));
    }
    return json;
}

json_t *vrs_encode_invocation(const VrsInvocation *invocation) {
    const VrsRecording *recording = invocation->recording;
    json_t *lines = json_array(), *outputs = json_array();
    for (uint32_t n = 0; lines && n < recording->visit_count && n < MOST_VISITS; n++)
        vrs_json_append(&lines, encode_visit(invocation, &recording->visits[n]));
    for (uint32_t n = 0; n < recording->output_count && !recording->discarded; n++)
        vrs_json_append(&outputs, encode_output(&recording->outputs[n]));
    return json_pack("{sI so so sb so sb sb}", "quadIndex", (json_int_t)recording->corner, "inputs",
                     encode_results(recording, 0, first_in_a_line(recording)), "lines", lines, "complete",
                     recording->visit_count <= MOST_VISITS, "outputs", outputs, "discarded", recording->discarded,
                     "asDrawn", vrs_recording_is_as_drawn(recording));
}
