/* The chapter "Image Operations" for one lookup, in doubles, sharing no code with the sampling kernels. */
#pragma once
#include "fixture.h"

typedef struct Model {
    const VrsImage *image;
    VkImageViewType type;
    VkSamplerCreateInfo sampler;
    VkSamplerReductionMode reduction;
    /* If not NULL, each lookup makes random choices and errors that Vulkan allows a device with these limits. */
    uint64_t *seed;
    int sub_texel_bits, mipmap_bits;
} Model;

typedef struct ModelLookup {
    double coord[3], layer;
    int offset[3];
    double dx[3], dy[3];
    double lod; /* is added to that of the derivatives, unless they are all zero */
    double dref;
} ModelLookup;

int model_dimensions(const Model *model);
double model_lod(const Model *model, const ModelLookup *lookup);
void model_sample(const Model *model, const ModelLookup *lookup, double rgba[4]);
