#include "overlay.h"
#include "base/error.h"
#include "base/util.h"
#include "diff/heat.h"

#include <stdio.h>
#include <stdlib.h>
#include <vrsref/trace.h>

enum { ILLEGAL_COLOR = 0x808080 }; /* of a source with a side of 8 */
enum { MOST_COUNTED = 8 };         /* more invocations than this share its group */

_Static_assert((int)VRS_PIXEL_CLASS_LIMIT <= OVERLAY_GROUPS && 2 * VRS_RATE_CODE_COUNT <= OVERLAY_GROUPS,
               "each verdict has a group, and so has each code of a rate, both as a size and as an enum");

const char *overlay_name(OverlayKind kind) {
    static const char *const names[OVERLAY_KIND_COUNT] = {"no overlay",     "final rate",      "pipeline rate",
                                                          "primitive rate", "attachment rate", "invocations",
                                                          "verdict",        "measured rate",   "error"};
    return names[kind];
}

void overlay_clear(Overlay *overlay) {
    free(overlay->pixels);
    *overlay = (Overlay){0};
}

/* The codes from 11 up are other rates with NV enums than without. */
static uint32_t rate_group(uint32_t code, bool enums) {
    code %= VRS_RATE_CODE_COUNT;
    bool is_enum = enums && code >= VK_FRAGMENT_SHADING_RATE_2_INVOCATIONS_PER_PIXEL_NV;
    return is_enum ? VRS_RATE_CODE_COUNT + code : code;
}

static uint32_t group_of(OverlayKind kind, const VrsPixelRecord *record) {
    if (kind == OVERLAY_INVOCATIONS)
        return record->fragments ? SDL_min(record->fragments, MOST_COUNTED) : NO_GROUP;
    if (!record->draw)
        return NO_GROUP;
    switch (kind) {
    case OVERLAY_PIPELINE_RATE: return rate_group(record->pipeline_rate, true);
    case OVERLAY_PRIMITIVE_RATE: return rate_group(record->primitive_rate, record->enums);
    case OVERLAY_ATTACHMENT_RATE: return rate_group(record->attachment_rate, record->enums);
    default: return rate_group(vrs_rate_code((VrsRate){record->width, record->height, record->invocations}), true);
    }
}

/* A density area joins the largest size with sides of 1, 2, 4 or 8 that fits in it. */
static uint32_t measured_group(VrsRate rate) {
    if (!rate.width)
        return NO_GROUP;
    if (rate.invocations != 1)
        return rate_group(vrs_rate_code(rate), true);
    return vrs_log2(SDL_min(rate.width, 8)) << 2 | vrs_log2(SDL_min(rate.height, 8));
}

static Color verdict_color(VrsPixelClass pixel_class) {
    static const Color freedoms[] = {0x3d85c6, 0xf1c232, 0xb47cff, 0x20c9c9, 0xff9f40, 0xc9e265};
    switch (pixel_class) {
    case VRS_PIXEL_MATCHING: return 0x1e6b3a;
    case VRS_PIXEL_UNDEFINED: return 0x909090;
    case VRS_PIXEL_WRONG: return 0xff0000;
    default: return freedoms[(pixel_class - VRS_PIXEL_PRECISION) % SDL_arraysize(freedoms)];
    }
}

static void describe_group(OverlayKind kind, uint32_t number, OverlayGroup *group) {
    static const Color heat[MOST_COUNTED] = {0x2c46b8, 0x1fa4c8, 0x3cc060, 0xd8d830,
                                             0xf89820, 0xe84018, 0xe040b0, 0xffffff};
    if (kind == OVERLAY_VERDICT) {
        snprintf(group->name, sizeof group->name, "%s", vrs_pixel_class_name((VrsPixelClass)number));
        group->color = verdict_color((VrsPixelClass)number);
    } else if (kind == OVERLAY_ERROR) {
        snprintf(group->name, sizeof group->name, "%s", vrs_heats[number].name);
        group->color = vrs_heats[number].color;
    } else if (kind == OVERLAY_INVOCATIONS) {
        snprintf(group->name, sizeof group->name, number < MOST_COUNTED ? "%u" : "%u or more", number);
        group->color = heat[number - 1];
    } else {
        VrsRate rate = vrs_rate_decode(number, number >= VRS_RATE_CODE_COUNT);
        snprintf(group->name, sizeof group->name, "%s", vrs_rate_name(rate).text);
        bool has_code = rate.width <= VRS_TRACE_MAX_SIDE && rate.height <= VRS_TRACE_MAX_SIDE;
        group->color = has_code ? vrs_rate_color(vrs_rate_code(rate)) : ILLEGAL_COLOR;
    }
}

bool overlay_make(Overlay *overlay, OverlayKind kind, const Frame *frame, const Judgement *judgement, VrsError *error) {
    overlay_clear(overlay);
    size_t count = frame_pixel_count(frame);
    if (kind == OVERLAY_NONE || !count || (kind == OVERLAY_VERDICT && !judgement->classes) ||
        (kind == OVERLAY_MEASURED_RATE && !judgement->measured_rates) || (kind == OVERLAY_ERROR && !frame->errors))
        return true;
    overlay->pixels = malloc(count);
    if (!overlay->pixels)
        return vrs_fail_memory(error);
    for (size_t n = 0; n < count; n++) {
        uint32_t number = kind == OVERLAY_VERDICT         ? judgement->classes[n]
                          : kind == OVERLAY_MEASURED_RATE ? measured_group(judgement->measured_rates[n])
                          : kind == OVERLAY_ERROR ? vrs_heat_of(frame_error(frame, n, frame_worst_sample(frame, n)))
                                                  : group_of(kind, &frame->records[n]);
        overlay->pixels[n] = (uint8_t)number;
        if (number != NO_GROUP && !overlay->groups[number].pixels++)
            describe_group(kind, number, &overlay->groups[number]);
    }
    return true;
}
