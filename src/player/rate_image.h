/* A picture that takes the place of a pass's rate image or density map. */
#pragma once
#include "scene/model.h"

typedef enum VrsRateEncoding {
    /* The attachment's own texels. Red is a rate's code; red and green are densities, with 255 for full. */
    VRS_RATE_ENCODING_VULKAN,
    /* What Godot's `vrs_texture` takes. Red and green say how coarse x and y are, from 0 for a single pixel. */
    VRS_RATE_ENCODING_GODOT,
} VrsRateEncoding;

static inline const char *vrs_rate_encoding_name(VrsRateEncoding encoding) {
    return encoding == VRS_RATE_ENCODING_GODOT ? "godot" : "vulkan";
}

/* Of any size: it is stretched over each layer of the attachment. */
typedef struct VrsRateImage {
    uint32_t width, height;
    uint8_t *rgba;
    VrsRateEncoding encoding;
} VrsRateImage;

/* `name` is "vulkan", "godot", or NULL for that of the engine which was captured. */
bool vrs_choose_rate_encoding(const VrsScene *scene, const char *name, VrsRateEncoding *encoding, VrsError *error);

/* `encoding` is such a name. The caller frees `rgba`. */
bool vrs_rate_image_open(const VrsScene *scene, const char *path, const char *encoding, VrsRateImage *image,
                         VrsError *error);

/* The pixel that asks for fragments of this size, in a rate image or in a density map. */
void vrs_encode_rate(VrsRateEncoding encoding, bool is_density, VkExtent2D size, uint8_t rgba[4]);

/* One layer of the first level of a pass's `rate_view` or `density_view`, in its format. */
bool vrs_rate_image_texels(const VrsRateImage *image, const VrsObject *view, bool is_density, uint8_t *texels,
                           VrsError *error);
