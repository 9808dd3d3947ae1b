/* Reports on fragments: one alone, or all that a scene puts on a pixel. */
#include "base/error.h"
#include "base/json.h"
#include "base/options.h"
#include "debug/fragment.h"
#include "debug/invocation/invocation.h"
#include "debug/path.h"
#include "debug/subject.h"
#include "debug/text.h"
#include "debug/values.h"
#include "scene/model.h"

#include <stdlib.h>

char *vrs_explain_fragment(const VrsFragmentRecord *record, VrsReportFormat format, VrsError *error) {
    if (format == VRS_REPORT_JSON)
        return vrs_json_finish(vrs_encode_fragment(record), error);
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    vrs_print_fragment(text.stream, record, &(VrsMeasuredPixel){0});
    return vrs_text_finish(&text, error);
}

typedef struct Explanation {
    VrsSubject subject;
    VrsPlayer *player;
    const VrsScene *scene;
    FILE *answer, *details;                          /* for text: the answers of all passes come first */
    json_t *fragments, *skipped, *measured, *values; /* for JSON */
    size_t chosen;                                   /* from 1, if there is an invocation */
    VrsInvocation invocation;
} Explanation;

/* ---- A pass as text ---- */

static void print_answer(const Explanation *e, uint32_t pass, size_t first) {
    const VrsFragmentList *list = &e->subject.path.fragments;
    fputs("\nIn ", e->answer);
    vrs_print_place(e->answer, (VrsDrawPlace){pass, .pass_name = vrs_given_pass_name(e->scene, pass)});
    uint32_t visible = 0;
    for (size_t n = first; n < list->count; n++)
        if (vrs_is_visible(list, n))
            fprintf(e->answer, "%s %zu", visible++ ? " and" : ", the pixel was last written by fragment", n + 1);
    fputs(visible                ? ".\n"
          : first == list->count ? ", no primitive covers the pixel.\n"
                                 : ", no fragment wrote the pixel.\n",
          e->answer);
    for (size_t n = first; n < list->count; n++) {
        if (!vrs_is_visible(list, n))
            continue;
        fputs("  ", e->answer);
        vrs_print_draw(e->answer, &list->records[n]);
        fputs(": ", e->answer);
        vrs_print_rate_reason(e->answer, &list->records[n]);
        fputc('\n', e->answer);
    }
}

/* Of a pixel that was followed back, the other subpasses are steps on the way. */
static bool is_listed(const VrsSubject *subject, size_t index) {
    const VrsFragmentRecord *surface = subject->path.surface;
    return !surface || surface->subpass == subject->path.fragments.records[index].subpass;
}

static bool is_in_full(const VrsSubject *subject, size_t index) {
    return subject->question.all || subject->question.fragment == index + 1 ||
           (is_listed(subject, index) && !vrs_is_hidden(&subject->path.fragments, index));
}

static void print_fragments(const Explanation *e, size_t first, const VrsMeasuredPixel *measured) {
    const VrsFragmentList *list = &e->subject.path.fragments;
    for (size_t n = first; n < list->count; n++) {
        if (!is_in_full(&e->subject, n))
            continue;
        fprintf(e->details, "\nFragment %zu: ", n + 1);
        vrs_print_fragment(e->details, &list->records[n], measured);
    }
    for (size_t n = first, hidden = 0; n < list->count; n++) {
        if (is_in_full(&e->subject, n) || !is_listed(&e->subject, n))
            continue;
        if (!hidden++)
            fprintf(e->details, "\nHidden in pass %u (see --fragment N or --all):\n", list->records[n].pass);
        fprintf(e->details, "  fragment %-3zu ", n + 1);
        vrs_print_hidden_fragment(e->details, &list->records[n]);
    }
    vrs_print_measured(e->details, measured);
}

/* ---- Either form ---- */

static void note_skipped_pass(Explanation *e, uint32_t pass, const char *problem) {
    const char *name = vrs_given_pass_name(e->scene, pass);
    if (e->answer) {
        fprintf(e->answer, "\nPass %u", pass);
        vrs_print_name(e->answer, name);
        fputs(" was not captured: ", e->answer);
        vrs_print_quoted(e->answer, problem);
        fputc('\n', e->answer);
    } else {
        vrs_json_append(&e->skipped, json_pack("{sIss?so}", "pass", (json_int_t)pass, "passName", name, "problem",
                                               vrs_json_text(problem)));
    }
}

static bool explain_pass(void *user, uint32_t pass, size_t first, const char *problem, VrsError *error) {
    Explanation *e = user;
    const VrsPixelQuestion *question = &e->subject.question;
    const VrsFragmentList *list = &e->subject.path.fragments;
    if (problem) {
        note_skipped_pass(e, pass, problem);
        return true;
    }
    VrsMeasuredPixel measured = {0};
    const bool ok = vrs_find_measured(&measured, e->scene, pass, question->pixel, question->layer, error);
    if (e->answer) {
        if (!e->subject.is_followed)
            print_answer(e, pass, first);
        print_fragments(e, first, &measured);
    } else {
        vrs_append_measured(&e->measured, &measured, pass);
    }
    for (size_t n = first; !e->answer && n < list->count; n++) {
        json_t *json = vrs_encode_fragment(&list->records[n]);
        vrs_json_put(&json, "visible", json_boolean(vrs_is_visible(list, n)));
        vrs_json_append(&e->fragments, json);
    }
    free(measured.fragments);
    /* Bounds take longer than all the way back, and only the pixel's cell has been drawn. */
    return ok && (e->subject.is_followed || vrs_explain_values(e->player, e->scene, pass, question->pixel,
                                                               question->layer, e->details, &e->values, error));
}

static bool explain(Explanation *e, VrsError *error) {
    const VrsPixelQuestion *question = &e->subject.question;
    if (!vrs_trace_subject(&e->subject, e->player, e->scene, explain_pass, e, error))
        return false;
    if (e->answer && e->subject.is_followed)
        vrs_tool_print_path(e->answer, e->scene, &e->subject.path);
    if (!question->shader && !question->fragment)
        return true;
    const VrsFragmentRecord *record = vrs_chosen_fragment(&e->subject, error);
    if (!record || !question->shader)
        return record;
    e->chosen = (size_t)(record - e->subject.path.fragments.records) + 1;
    return record->shaded ? vrs_find_invocation(&e->invocation, e->player, e->scene, record, error)
                          : vrs_fail(error, "no shader ran for fragment %zu", e->chosen);
}

static char *explain_as_json(Explanation *e, VrsError *error) {
    const VrsPixelQuestion asked = e->subject.question;
    e->fragments = json_array();
    e->skipped = json_array();
    e->measured = json_array();
    e->values = json_array();
    const bool explained = explain(e, error);
    json_t *json = json_pack("{s[ii]sIsososo}", "pixel", asked.pixel.x, asked.pixel.y, "layer", (json_int_t)asked.layer,
                             "device", vrs_json_text(vrs_player_device_name(e->player)), "fragments", e->fragments,
                             "skippedPasses", e->skipped);
    vrs_json_put(&json, "measured", e->measured);
    vrs_json_put(&json, "values", e->values);
    if (explained && e->subject.is_followed)
        vrs_put_pixel_path(&json, e->scene, &e->subject.path);
    if (explained && e->chosen) {
        json_t *shader = vrs_encode_invocation(&e->invocation);
        vrs_json_put(&shader, "fragment", json_integer((json_int_t)e->chosen));
        vrs_json_put(&json, "shader", shader);
    }
    if (explained)
        return vrs_json_finish(json, error);
    json_decref(json);
    return NULL;
}

static bool print_explanation(Explanation *e, VrsError *error) {
    const VrsPixelQuestion *asked = &e->subject.question;
    VrsText details;
    if (!vrs_text_begin(&details, error))
        return false;
    e->details = details.stream;
    fprintf(e->answer, "Pixel %d,%d of layer %u", asked->pixel.x, asked->pixel.y, asked->layer);
    if (asked->frame != VRS_ANY_FRAME)
        fprintf(e->answer, " in frame %u", asked->frame);
    fputs(", on ", e->answer);
    vrs_print_escaped(e->answer, vrs_player_device_name(e->player));
    fputc('\n', e->answer);
    const bool explained = explain(e, error);
    char *rest = vrs_text_finish(&details, explained ? error : NULL);
    const bool ok = explained && rest;
    fputs(ok ? rest : "", e->answer);
    free(rest);
    if (!ok || !e->chosen)
        return ok;
    fprintf(e->answer, "\nThe shader of fragment %zu\n", e->chosen);
    return vrs_print_invocation(e->answer, &e->invocation) || vrs_fail_memory(error);
}

static char *explain_as_text(Explanation *e, VrsError *error) {
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    e->answer = text.stream;
    if (print_explanation(e, error))
        return vrs_text_finish(&text, error);
    free(vrs_text_finish(&text, NULL));
    return NULL;
}

char *vrs_tool_explain(VrsPlayer *player, const VrsScene *scene, const VrsPixelQuestion *question, VrsError *error) {
    Explanation e = {{*question}, player, scene};
    char *report = (question->format == VRS_REPORT_JSON ? explain_as_json : explain_as_text)(&e, error);
    vrs_free_invocation(&e.invocation);
    vrs_free_subject(&e.subject);
    return report;
}

char *vrs_explain_pixel(VrsPlayer *player, const VrsScene *scene, const VrsExplainOptions *given, VrsError *error) {
    VrsExplainOptions options;
    if (!vrs_take_options(&options, sizeof options, given, error))
        return NULL;
    char pass[sizeof "4294967295"];
    snprintf(pass, sizeof pass, "%u", options.pass);
    const VrsPixelQuestion question = {options.pixel, options.layer, options.pass == VRS_ANY_PASS ? NULL : pass,
                                       VRS_ANY_FRAME, .all = true,   .format = options.format};
    return vrs_tool_explain(player, scene, &question, error);
}

char *vrs_explain_measured(const VrsScene *scene, uint32_t pass, VkOffset2D pixel, uint32_t layer, VrsError *error) {
    VrsMeasuredPixel measured = {0};
    VrsText text;
    const bool ok = (pass < vrs_scene_pass_count(scene) || vrs_fail(error, "there is no pass %u", pass)) &&
                    vrs_find_measured(&measured, scene, pass, pixel, layer, error) && vrs_text_begin(&text, error);
    if (ok)
        vrs_print_measured(text.stream, &measured);
    free(measured.fragments);
    return ok ? vrs_text_finish(&text, error) : NULL;
}
