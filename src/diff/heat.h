/* The heat map of the report and the viewer: how far a device's texels lie from the reference's, in the steps of
 * diff/plane.h. */
#pragma once
#include <math.h>
#include <vrsref/diff.h>
#include <vrsref/picture.h>

typedef struct VrsHeat {
    float most_steps;
    uint32_t color; /* 0xRRGGBB */
    const char *name;
} VrsHeat;

enum { VRS_HEAT_COUNT = 7 };
static const VrsHeat vrs_heats[VRS_HEAT_COUNT] = {
    {0, 0x000000, "equal"},     {1, 0x2a1a5e, "up to 1"},   {2, 0x5c2390, "up to 2"},       {4, 0xb02a70, "up to 4"},
    {16, 0xf8702c, "up to 16"}, {64, 0xffe040, "up to 64"}, {INFINITY, 0xffffff, "over 64"}};

static inline uint32_t vrs_heat_of(float steps) {
    uint32_t heat = 0;
    while (heat < VRS_HEAT_COUNT - 1 && steps > vrs_heats[heat].most_steps)
        heat++;
    return heat;
}

/* Of `count` texels from the `first` on, in two pictures of one size and of one format that the reference knows. */
VRS_API void vrs_tool_measure_errors(const VrsPicture *device, const VrsPicture *reference, size_t first, size_t count,
                                     float *steps);

/* What was compared in verdict->targets[index], an attachment. The caller frees the texels, even if this fails. */
VRS_API bool vrs_tool_judged_pictures(const VrsVerdict *verdict, uint32_t index, VrsPicture *device,
                                      VrsPicture *reference, VrsError *error);
