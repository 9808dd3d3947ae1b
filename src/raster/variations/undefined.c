#include "raster/variations/undefined.h"

#include "image/format.h"

#include <string.h>

/* Repeated, this is a finite value other than 0 and 1 in every format. */
enum { POISON_BYTE = 0x3f };

/* VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT: storing such an image leaves it undefined outside the render area. */
static void poison_surroundings(const VrsPassInfo *pass, const VrsSurface *surface, int8_t poison) {
    const int byte = poison > 0 ? POISON_BYTE : 0;
    const VkRect2D area = pass->area;
    const uint32_t right = area.offset.x + area.extent.width;
    for (uint32_t layer = 0; surface->data && surface->subsampled && layer < surface->layers; layer++) {
        if (!(pass->view_mask ? layer < 32 && pass->view_mask >> layer & 1 : layer < pass->layers))
            continue;
        for (uint32_t sample = 0; sample < surface->samples; sample++)
            for (uint32_t y = 0; y < surface->height; y++) {
                const uint32_t left = y - area.offset.y < area.extent.height ? (uint32_t)area.offset.x : right;
                uint8_t *row = vrs_surface_texel(surface, 0, y, layer, sample);
                memset(row, byte, (size_t)left * surface->texel_bytes);
                memset(row + (size_t)right * surface->texel_bytes, byte,
                       (size_t)(surface->width - right) * surface->texel_bytes);
            }
    }
}

static void poison_attachment(const VrsPassInfo *pass, VrsAttachment *attachment, int8_t poison) {
    poison_surroundings(pass, &attachment->surface, poison);
    poison_surroundings(pass, &attachment->resolve, poison);
    if (!attachment->undefined || !attachment->surface.data)
        return;
    /* The clear value of depth is a float in the first word, and that of stencil an integer in the second. */
    const VrsNumeric numeric = vrs_format(attachment->surface.format)->numeric;
    const bool integer = numeric == VRS_NUMERIC_UINT || numeric == VRS_NUMERIC_SINT;
    const VkClearColorValue ones =
        integer ? (VkClearColorValue){.uint32 = {1, 1, 1, 1}} : (VkClearColorValue){{1, 1, 1, 1}};
    attachment->clear = true;
    attachment->clear_value.color = poison > 0 ? ones : (VkClearColorValue){0};
}

void vrs_poison_attachments(VrsPassInfo *pass, int8_t poison) {
    if (poison == 0)
        return;
    for (uint32_t index = 0; index < pass->color_count; index++)
        poison_attachment(pass, &pass->colors[index], poison);
    poison_attachment(pass, &pass->depth, poison);
    poison_attachment(pass, &pass->stencil, poison);
}
