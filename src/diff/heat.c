#include "diff/heat.h"

#include "base/error.h"
#include "diff/verdict.h"
#include "player/picture.h"

#include <stdlib.h>

void vrs_tool_measure_errors(const VrsPicture *device, const VrsPicture *reference, size_t first, size_t count,
                             float *steps) {
    const VrsDiffPlane plane = {.aspect = device->aspect, .format = vrs_picture_format(device)};
    const size_t stride = plane.format->bytes;
    const size_t used = plane.format->format == VK_FORMAT_X8_D24_UNORM_PACK32 ? stride - 1 : stride;
    for (size_t i = 0; i < count; i++) {
        uint8_t a[sizeof(VkClearColorValue)] = {0}, b[sizeof a] = {0};
        memcpy(a, (const uint8_t *)device->texels + (first + i) * stride, used);
        memcpy(b, (const uint8_t *)reference->texels + (first + i) * stride, used);
        steps[i] = vrs_texel_distance(&plane, a, b);
    }
}

/* A plane goes by sample and then by layer, and a picture the other way round. */
static bool copy_version(const VrsDiffPlane *plane, const uint8_t *version, VrsPicture *picture) {
    *picture = vrs_plane_picture(plane, NULL);
    picture->height = plane->extent.height;
    picture->layers = plane->extent.depth;
    uint8_t *texels = malloc(picture->size);
    const size_t area = (size_t)picture->width * picture->height, bytes = area * picture->texel_bytes;
    for (size_t layer = 0; texels && layer < picture->layers; layer++)
        for (uint32_t sample = 0; sample < picture->samples; sample++)
            memcpy(texels + (layer * picture->samples + sample) * bytes,
                   vrs_plane_texel(plane, version, layer * area, sample), bytes);
    picture->texels = texels;
    return texels;
}

bool vrs_tool_judged_pictures(const VrsVerdict *verdict, uint32_t index, VrsPicture *device, VrsPicture *reference,
                              VrsError *error) {
    VRS_ASSERT(index < vrs_full_verdict(verdict)->plane_count);
    const VrsDiffPlane *plane = &vrs_full_verdict(verdict)->planes[index];
    *reference = (VrsPicture){0};
    return (copy_version(plane, plane->actual, device) && copy_version(plane, plane->reference, reference)) ||
           vrs_fail_memory(error);
}
