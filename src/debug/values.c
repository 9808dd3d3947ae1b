#include "debug/values.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/json.h"
#include "base/util.h"
#include "debug/text.h"
#include "diff/lookup_limits.h"
#include "diff/origins.h"
#include "diff/ranks.h"
#include "diff/subpass_inputs.h"
#include "player/picture.h"
#include "raster/choices.h"
#include "scene/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vrsref/driver.h>

enum { COMPONENTS = 4, LARGEST_TEXEL = 16 };

typedef enum Version { DEVICE, REFERENCE, LOWEST, HIGHEST, VERSIONS } Version;

static const char *const version_names[] = {"device", "reference", "lowest", "highest"};

typedef struct Sample {
    uint8_t texels[VERSIONS][LARGEST_TEXEL];
    VrsSampleOrigin origin, wideners[COMPONENTS]; /* the latter of the last fragment */
} Sample;

typedef struct Target {
    VrsPicture picture;
    uint32_t versions; /* a bit for each that the samples have */
    Sample samples[VRS_TRACE_MAX_SAMPLES];
    uint8_t *read; /* all the device's texels, if a later subpass reads them */
} Target;

typedef struct Values {
    const VrsScenePass *pass;
    uint32_t x, y, layer;
    Target *targets;
    VrsDrawShaders shaders;
} Values;

static const uint8_t *texel_in(const VrsPicture *picture, const uint8_t *texels, VkOffset3D pixel, uint32_t sample) {
    const size_t row = ((size_t)pixel.z * picture->samples + sample) * picture->height + pixel.y;
    return texels + (row * picture->width + pixel.x) * picture->texel_bytes;
}

static void pick_texels(const Values *values, Target *target, Version version, const uint8_t *texels) {
    const VkOffset3D pixel = {(int32_t)values->x, (int32_t)values->y, (int32_t)values->layer};
    for (uint32_t s = 0; s < target->picture.samples; s++)
        memcpy(target->samples[s].texels[version], texel_in(&target->picture, texels, pixel, s),
               target->picture.texel_bytes);
    target->versions |= 1u << version;
}

static bool read_target(const Values *values, VrsPlayer *player, const VrsScene *scene, uint32_t index,
                        VrsError *error) {
    const VrsSceneTarget *source = &values->pass->targets[index];
    Target *target = &values->targets[index];
    target->picture = vrs_target_picture(source);
    VRS_ASSERT(target->picture.samples <= VRS_TRACE_MAX_SAMPLES && target->picture.texel_bytes <= LARGEST_TEXEL);
    if (source->store_op != VK_ATTACHMENT_STORE_OP_STORE || values->x >= target->picture.width ||
        values->y >= target->picture.height || values->layer >= target->picture.layers)
        return true;
    const VrsPicture *drawn = vrs_player_read(player, index, error);
    if (!drawn)
        return false;
    pick_texels(values, target, REFERENCE, drawn->texels);
    if (!source->captured || source->captured->size != target->picture.size)
        return true;
    uint8_t *captured = malloc(target->picture.size);
    if (!captured)
        return vrs_fail_memory(error);
    /* A damaged result is for the diff to report. The rest of the explanation holds without it. */
    VrsError problem = {0};
    if (vrs_scene_read_data(scene, source->captured, captured, &problem))
        pick_texels(values, target, DEVICE, captured);
    if (target->versions >> DEVICE & 1 && vrs_is_read_as_stored(values->pass, source))
        target->read = captured;
    else
        free(captured);
    return !problem.out_of_memory || vrs_fail_memory(error);
}

static bool has_pixel(const Values *values, VkRect2D area) {
    return values->x - area.offset.x < area.extent.width && values->y - area.offset.y < area.extent.height;
}

static uint64_t wanted_in_tile(void *user, VkRect2D tile) {
    const Values *values = user;
    return (uint64_t)has_pixel(values, tile) << vrs_cell_at(values->x % VRS_TILE_SIZE, values->y % VRS_TILE_SIZE);
}

static Target *find_target(const Values *values, uint32_t attachment, VkImageAspectFlagBits aspect, bool is_resolve) {
    for (uint32_t i = 0; i < values->pass->target_count; i++)
        if (vrs_target_is(&values->pass->targets[i], attachment, aspect, is_resolve))
            return &values->targets[i];
    return NULL;
}

static void take_bounds(void *user, const VrsTileBounds *bounds) {
    const Values *values = user;
    Target *target = find_target(values, bounds->attachment, bounds->aspect, bounds->is_resolve);
    if (!target || !target->versions || bounds->layer != values->layer || !has_pixel(values, bounds->area))
        return;
    const size_t bytes = bounds->format->bytes;
    for (uint32_t s = 0; s < bounds->samples; s++) {
        const size_t index = vrs_bounds_index(values->x, values->y, s);
        memcpy(target->samples[s].texels[LOWEST], bounds->low + index * bytes, bytes);
        memcpy(target->samples[s].texels[HIGHEST], bounds->high + index * bytes, bytes);
        if (bounds->origins && bounds->origins[index].components)
            target->samples[s].origin = bounds->origins[index];
    }
    target->versions |= 1u << LOWEST | 1u << HIGHEST;
}

static const uint8_t *read_device(void *user, const VrsTileBounds *attachment, VkOffset3D pixel, uint32_t sample) {
    const Target *target = find_target(user, attachment->attachment, attachment->aspect, attachment->is_resolve);
    return target && target->read ? texel_in(&target->picture, target->read, pixel, sample) : NULL;
}

static void take_wideners(void *user, uint32_t attachment, uint32_t sample, const VrsSampleOrigin wideners[4]) {
    Target *target = find_target(user, attachment, VK_IMAGE_ASPECT_COLOR_BIT, false);
    if (target)
        memcpy(target->samples[sample].wideners, wideners, sizeof target->samples->wideners);
}

static void take_shaders(void *user, uint32_t draw, const struct VrsProgramInfo *stages) {
    vrs_note_shaders(&((Values *)user)->shaders, draw, stages);
}

static bool find_bounds(Values *values, VrsPlayer *player, const VrsScene *scene, uint32_t pass, VrsError *error) {
    VrsProfile *profile = vrs_player_read_profile(player, error);
    if (!profile)
        return false;
    const VrsRateDevice *device = vrs_profile_rate_device(profile);
    const VrsBoundsRequest request = {.user = values,
                                      .take = take_bounds,
                                      .shaders = take_shaders,
                                      .read = read_device,
                                      .subpixel_bits = device->subpixel_bits,
                                      .lookups = vrs_lookup_bounds_create(vrs_lookup_limits(scene, device)),
                                      .widened = take_wideners,
                                      .pixel = {(int32_t)values->x, (int32_t)values->y, (int32_t)values->layer}};
    vrs_profile_free(profile);
    const VrsChoices choices = {.user = values, .wants = wanted_in_tile, .bounds = &request};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &choices};
    const bool ok = request.lookups
                        ? vrs_player_play(player, pass, &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), error)
                        : vrs_fail_memory(error);
    vrs_lookup_bounds_destroy(request.lookups);
    return ok && (!values->shaders.out_of_memory || vrs_fail_memory(error));
}

static uint32_t component_count(const Target *target) {
    const VrsField *fields = vrs_picture_format(&target->picture)->layout.fields;
    uint32_t count = COMPONENTS;
    while (count > 1 && fields[count - 1].coding == VRS_CODING_ABSENT)
        count--;
    return count;
}

static double component_of(const Target *target, const uint8_t *texel, uint32_t component) {
    const VrsFormat *format = vrs_picture_format(&target->picture);
    VkClearColorValue value;
    vrs_format_decode_one(format, texel, &value);
    return format->numeric == VRS_NUMERIC_UINT   ? (double)value.uint32[component]
           : format->numeric == VRS_NUMERIC_SINT ? (double)value.int32[component]
                                                 : (double)value.float32[component];
}

typedef struct Letters {
    char text[COMPONENTS + 1];
} Letters;

static Letters letters_of(uint32_t components) {
    Letters letters = {0};
    uint32_t count = 0;
    VRS_EACH_BIT(c, components) {
        letters.text[count++] = "RGBA"[c];
    }
    return letters;
}

static uint32_t components_outside(const Target *target, const Sample *sample) {
    if (target->versions != (1u << VERSIONS) - 1)
        return 0;
    const VrsOutside outside = vrs_outside_ends(vrs_picture_format(&target->picture), sample->texels[DEVICE],
                                                sample->texels[LOWEST], sample->texels[HIGHEST]);
    return (outside.below | outside.above) & ~sample->origin.components;
}

/* One entry for each instruction, with all the components that it widened most. Returns their number. */
static uint32_t group_wideners(const Target *target, const Sample *sample, VrsSampleOrigin groups[COMPONENTS]) {
    uint32_t count = 0;
    for (uint32_t c = 0; c < component_count(target); c++) {
        const VrsSampleOrigin widener = sample->wideners[c];
        if (!widener.word || sample->origin.components >> c & 1)
            continue;
        uint32_t i = 0;
        while (i < count && (groups[i].word != widener.word || groups[i].kind != widener.kind))
            i++;
        if (i == count)
            groups[count++] = (VrsSampleOrigin){widener.draw, .kind = widener.kind, .word = widener.word};
        groups[i].components |= 1u << c;
    }
    return count;
}

static void print_origin(FILE *out, const Values *values, const char *heading, VrsSampleOrigin origin) {
    vrs_print_heading(out, heading);
    fprintf(out, "%s: ", letters_of(origin.components).text);
    vrs_print_escaped(out, vrs_describe_origin(&values->shaders, origin).text);
    fputc('\n', out);
}

static void print_texel(FILE *out, const Target *target, const uint8_t *texel) {
    const uint32_t count = component_count(target);
    const VrsFormat *format = vrs_picture_format(&target->picture);
    /* Enough to tell neighbouring values of the format apart. */
    const int digits = vrs_format_is_integer(format) ? 10 : format->layout.fields[0].bits > 16 ? 9 : 5;
    for (uint32_t c = 0; c < count; c++)
        fprintf(out, "%s%.*g", c ? ", " : count > 1 ? "(" : "", digits, component_of(target, texel, c));
    fputs(count > 1 ? ")" : "", out);
}

static void print_samples(FILE *out, const Values *values, const Target *target, uint32_t first, uint32_t end) {
    const Sample *sample = &target->samples[first];
    fputs("\nValue of", out);
    vrs_print_name(out, target->picture.name);
    fputs(target->picture.aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? ", stencil" : "", out);
    if (target->picture.samples > 1)
        fprintf(out, end - first > 1 ? ", samples %u to %u" : ", sample %u", first, end - 1);
    fputs(target->versions ? "\n" : ", which is not stored\n", out);
    VRS_EACH_BIT(version, target->versions) {
        vrs_print_heading(out, version_names[version]);
        print_texel(out, target, sample->texels[version]);
        if (version == DEVICE && components_outside(target, sample))
            fprintf(out, ", outside the bounds in %s", letters_of(components_outside(target, sample)).text);
        fputc('\n', out);
    }
    VrsSampleOrigin wideners[COMPONENTS];
    for (uint32_t i = 0, count = group_wideners(target, sample, wideners); i < count; i++)
        print_origin(out, values, "widened by", wideners[i]);
    if (sample->origin.components)
        print_origin(out, values, sample->origin.is_undefined ? "undefined" : "unbounded", sample->origin);
}

static json_t *origin_json(const Values *values, VrsSampleOrigin origin) {
    const VrsOriginText text = vrs_describe_origin(&values->shaders, origin);
    json_t *json =
        json_pack("{ss sI so ss?}", "components", letters_of(origin.components).text, "draw", (json_int_t)origin.draw,
                  "message", vrs_json_text(text.text), "instruction", *text.instruction ? text.instruction : NULL);
    vrs_json_put(&json, "file", *text.file ? vrs_json_text(text.file) : json_null());
    vrs_json_put(&json, "line", text.line ? json_integer(text.line) : json_null());
    return json;
}

/* JSON has no number for an infinity or a NaN. */
static json_t *texel_json(const Target *target, const uint8_t *texel) {
    json_t *json = json_array();
    for (uint32_t c = 0; c < component_count(target); c++) {
        const double value = component_of(target, texel, c);
        vrs_json_append(&json, isfinite(value) ? json_real(value)
                                               : json_string(isnan(value) ? "nan"
                                                             : value < 0  ? "-inf"
                                                                          : "inf"));
    }
    return json;
}

static json_t *sample_json(const Values *values, uint32_t pass, const Target *target, uint32_t index) {
    const Sample *sample = &target->samples[index];
    const VkImageAspectFlagBits aspect = target->picture.aspect;
    json_t *json =
        json_pack("{sI so ss sI}", "pass", (json_int_t)pass, "image", vrs_json_text(target->picture.name), "aspect",
                  aspect == VK_IMAGE_ASPECT_COLOR_BIT   ? "color"
                  : aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? "depth"
                                                        : "stencil",
                  "sample", (json_int_t)index);
    for (int version = 0; version < VERSIONS; version++)
        vrs_json_put(&json, version_names[version],
                     target->versions >> version & 1 ? texel_json(target, sample->texels[version]) : json_null());
    vrs_json_put(&json, "outside", json_string(letters_of(components_outside(target, sample)).text));
    json_t *list = json_array();
    VrsSampleOrigin wideners[COMPONENTS];
    for (uint32_t i = 0, count = group_wideners(target, sample, wideners); i < count; i++)
        vrs_json_append(&list, origin_json(values, wideners[i]));
    vrs_json_put(&json, "widenedBy", list);
    for (uint32_t certain = 0; certain < 2; certain++)
        vrs_json_put(&json, certain ? "undefined" : "unbounded",
                     sample->origin.components && sample->origin.is_undefined == certain
                         ? origin_json(values, sample->origin)
                         : json_null());
    return json;
}

static void report_target(const Values *values, uint32_t pass, const Target *target, FILE *out, json_t **list) {
    const Sample *samples = target->samples;
    for (uint32_t first = 0, end; first < target->picture.samples; first = end) {
        end = first + 1;
        while (out && end < target->picture.samples && memcmp(&samples[first], &samples[end], sizeof *samples) == 0)
            end++;
        if (!target->versions && !group_wideners(target, &samples[first], (VrsSampleOrigin[COMPONENTS]){0}))
            continue;
        if (out)
            print_samples(out, values, target, first, end);
        else
            vrs_json_append(list, sample_json(values, pass, target, first));
    }
}

bool vrs_explain_values(VrsPlayer *player, const VrsScene *scene, uint32_t pass, VkOffset2D pixel, uint32_t layer,
                        FILE *out, json_t **list, VrsError *error) {
    const uint32_t count = scene->passes[pass].target_count;
    Values values = {&scene->passes[pass], pixel.x, pixel.y, layer, calloc(count + 1, sizeof(Target))};
    if (!values.targets)
        return vrs_fail_memory(error);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = read_target(&values, player, scene, i, error);
    ok = ok && (!count || find_bounds(&values, player, scene, pass, error));
    for (uint32_t i = 0; ok && i < count; i++)
        report_target(&values, pass, &values.targets[i], out, list);
    for (uint32_t i = 0; i < count; i++)
        free(values.targets[i].read);
    free(values.shaders.stages);
    free(values.targets);
    return ok;
}
