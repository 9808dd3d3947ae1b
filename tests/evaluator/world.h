/* Seeded resources for any module: a buffer or an image of the right kind at each binding, and specialization
 * constants. */
#pragma once
#include "image/texture.h"
#include "shader/shader.h"
#include "support/glsl.h"

enum { WORLD_BINDINGS = 256, WORLD_DESCRIPTORS = 2 * WORLD_BINDINGS, WORLD_CONSTANTS = 256 };

typedef struct World {
    VrsProgramInfo info;
    /* All that a shader can read or write, in one piece that starts with `bindings`. */
    uint8_t *memory;
    size_t bytes;
    VrsBindings *bindings;

    VrsLayoutBinding layout[WORLD_BINDINGS];
    VrsDescriptor descriptors[WORLD_DESCRIPTORS];
    VrsTexture textures[WORLD_DESCRIPTORS];
    VrsSampler samplers[WORLD_DESCRIPTORS];
    uint32_t descriptor_count;
    VrsAddressRange addressed;
    VkSpecializationInfo specialization;
    VkSpecializationMapEntry entries[WORLD_CONSTANTS];
    uint32_t constants[WORLD_CONSTANTS];
} World;

/* For the first entry point of a valid module. Buffers start as zeros. */
World *world_create(TestSpirv spirv, uint64_t seed, bool specializes);
void world_destroy(World *world);
