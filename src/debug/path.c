#include "debug/path.h"

#include "base/json.h"
#include "debug/decision.h"
#include "debug/fragment.h"
#include "debug/text.h"
#include "scene/given_name.h"

static const char *const kind_names[] = {
    [VRS_HOP_PRESENT] = "present",   [VRS_HOP_DRAW] = "draw",       [VRS_HOP_BLEND] = "blend",
    [VRS_HOP_DISPATCH] = "dispatch", [VRS_HOP_RESOLVE] = "resolve", [VRS_HOP_COPY] = "copy",
    [VRS_HOP_BLIT] = "blit",         [VRS_HOP_CLEAR] = "clear",     [VRS_HOP_UPLOAD] = "upload",
};

/* Lighter images are left out of the text. */
#define LEAST_SHARE 0.005f

static const char *format_name(const VrsObject *image) {
    const char *name = vrs_enum_name(&vrs_enum_VkFormat, image->image->info.format);
    return name ? name : "unknown";
}

static void print_image(FILE *out, const VrsObject *image) {
    const VkExtent3D extent = image->image->info.extent;
    if (vrs_given_name(image))
        vrs_print_name(out, image->name);
    else
        fprintf(out, " the %ux%u %s", extent.width, extent.height, format_name(image));
}

static bool has_samples(const VrsTexel *texel) {
    return texel->image->image->info.samples > 1 && texel->sample != VRS_ANY_SAMPLE;
}

static void print_texel(FILE *out, const VrsTexel *texel) {
    fprintf(out, "%d,%d of", texel->at.x, texel->at.y);
    print_image(out, texel->image);
    if (texel->level)
        fprintf(out, ", level %u", texel->level);
    if (texel->layer)
        fprintf(out, ", layer %u", texel->layer);
    if (has_samples(texel))
        fprintf(out, ", sample %u", texel->sample);
}

static void print_hop(FILE *out, const VrsScene *scene, const VrsHop *hop) {
    vrs_print_heading(out, kind_names[hop->kind]);
    print_texel(out, &hop->texel);
    fputs(", in ", out);
    vrs_print_escaped(out, vrs_step_title(scene, hop->step).text);
    if (hop->draw) {
        fprintf(out, ", draw %u", hop->draw);
        vrs_print_label(out, (VrsDrawPlace){.pass_name = vrs_step(scene, hop->step)->name, hop->label});
        fprintf(out, " at %s", vrs_rate_name(hop->rate).text);
    }
    fputc('\n', out);
    if (hop->reads[1].share < LEAST_SHARE)
        return;
    vrs_print_heading(out, "");
    for (size_t n = 0; n < VRS_HOP_READS && (!n || hop->reads[n].share >= LEAST_SHARE); n++) {
        fprintf(out, "%s %.0f%% from", n ? "," : "takes", 100 * hop->reads[n].share);
        print_image(out, hop->reads[n].image);
    }
    fputc('\n', out);
}

void vrs_tool_print_path(FILE *out, const VrsScene *scene, const VrsPixelPath *path) {
    const VrsFragmentRecord *surface = path->surface;
    if (*path->picture_problem.message) {
        fputs("\nWarning: ", out);
        vrs_print_escaped(out, path->picture_problem.message);
        fputs(".\n", out);
    }
    if (surface) {
        fputs("\nThe surface is from ", out);
        vrs_print_place(out, (VrsDrawPlace){surface->pass, surface->subpass, .pass_name = surface->pass_name});
        fprintf(out, ", at pixel %d,%d.\n  ", surface->pixel.x, surface->pixel.y);
        vrs_print_draw(out, surface);
        fputs(": ", out);
        vrs_print_rate_reason(out, surface);
        fputc('\n', out);
    } else if (!*path->obstacle.message) {
        fprintf(out, "\nNo draw made this pixel: it begins with the %s in step %u.\n",
                kind_names[path->hops[path->hop_count - 1].kind], path->hops[path->hop_count - 1].step);
    }
    if (*path->obstacle.message) {
        fputs("\nThe pixel cannot be followed further: ", out);
        vrs_print_escaped(out, path->obstacle.message);
        fputs(".\n", out);
    }
    fputs(path->hop_count ? "\nFrom the screen back:\n" : "", out);
    for (size_t n = 0; n < path->hop_count; n++)
        print_hop(out, scene, &path->hops[n]);
}

/* ---- JSON ---- */

static json_t *text_or_null(const char *text) {
    return text && *text ? vrs_json_text(text) : json_null();
}

static json_t *encode_image(const VrsObject *image) {
    const VkExtent3D extent = image->image->info.extent;
    return json_pack("{so ss s[ii]}", "name", text_or_null(vrs_given_name(image)), "format", format_name(image), "size",
                     (int)extent.width, (int)extent.height);
}

static json_t *encode_hop(const VrsScene *scene, const VrsHop *hop) {
    const VrsScenePass *step = vrs_step(scene, hop->step);
    const VrsTexel *texel = &hop->texel;
    json_t *reads = json_array();
    for (size_t n = 0; n < VRS_HOP_READS && hop->reads[n].image; n++)
        vrs_json_append(&reads, json_pack("{soso}", "image", encode_image(hop->reads[n].image), "share",
                                          vrs_json_float(hop->reads[n].share)));
    json_t *json =
        json_pack("{ss sI so so s[ii] sI sI so}", "kind", kind_names[hop->kind], "step", (json_int_t)hop->step, "name",
                  text_or_null(step->name), "image", encode_image(texel->image), "texel", texel->at.x, texel->at.y,
                  "level", (json_int_t)texel->level, "layer", (json_int_t)texel->layer, "reads", reads);
    if (has_samples(texel))
        vrs_json_put(&json, "sample", json_integer(texel->sample));
    if (step->kind == VRS_STEP_PASS)
        vrs_json_put(&json, "pass", json_integer(scene->steps[hop->step]));
    if (hop->draw) {
        vrs_json_put(&json, "draw", json_integer(hop->draw));
        vrs_json_put(&json, "label", text_or_null(hop->label));
        vrs_json_put(&json, "rate", json_string(vrs_rate_name(hop->rate).text));
    }
    return json;
}

void vrs_put_pixel_path(json_t **object, const VrsScene *scene, const VrsPixelPath *path) {
    const VrsFragmentRecord *surface = path->surface;
    json_t *hops = json_array();
    for (size_t n = 0; n < path->hop_count; n++)
        vrs_json_append(&hops, encode_hop(scene, &path->hops[n]));
    vrs_json_put(object, "frame", json_integer(path->frame));
    vrs_json_put(object, "surface",
                 !surface ? json_null()
                          : json_pack("{sI sI so ss s[ii] sI sI}", "pass", (json_int_t)surface->pass, "draw",
                                      (json_int_t)surface->draw, "label", text_or_null(surface->label), "rate",
                                      vrs_rate_name(surface->rate).text, "pixel", surface->pixel.x, surface->pixel.y,
                                      "layer", (json_int_t)surface->layer, "fragment",
                                      (json_int_t)(surface - path->fragments.records) + 1));
    vrs_json_put(object, "path", hops);
    vrs_json_put(object, "obstacle", text_or_null(path->obstacle.message));
    if (*path->picture_problem.message)
        vrs_json_put(object, "pictureProblem", vrs_json_text(path->picture_problem.message));
}
