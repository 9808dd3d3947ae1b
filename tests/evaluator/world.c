#include "world.h"

#include "base/util.h"
#include "shader/spirv/module.h"
#include "support/test.h"

#include <stdlib.h>

enum { BUFFER_BYTES = 16384, IMAGE_SIZE = 8, IMAGE_LEVELS = 3, MEMORY_BYTES = 8 << 20, ALIGNMENT = 64 };

typedef struct Known {
    const uint32_t *definition; /* of a type */
    uint32_t set, binding, spec_id;
    bool is_bound, is_specialized;
} Known;

typedef struct Builder {
    World *world;
    Known *ids;
    uint64_t seed;
} Builder;

static uint8_t *take_memory(World *world, size_t bytes) {
    uint8_t *memory = world->memory + world->bytes;
    world->bytes += vrs_round_up(bytes, ALIGNMENT);
    ck_assert_uint_le(world->bytes, MEMORY_BYTES);
    return memory;
}

/* Halves lie from 1/8 to 2, and integers below 8. */
static void fill_texels(Builder *builder, uint8_t *data, size_t bytes, VkFormat format) {
    for (size_t at = 0; at + sizeof(uint32_t) <= bytes; at += sizeof(uint32_t)) {
        uint32_t word = test_random(&builder->seed);
        if (format != VK_FORMAT_R8G8B8A8_UNORM)
            word = format == VK_FORMAT_R16G16B16A16_SFLOAT ? (word & 0x0fff0fff) | 0x30003000 : word % 8;
        memcpy(data + at, &word, sizeof word);
    }
}

static void make_texture(Builder *builder, const uint32_t *type, VrsTexture *texture) {
    const uint32_t *texel = builder->ids[type[2]].definition;
    const SpvDim dim = type[3];
    const bool arrayed = type[5], multisampled = type[6];
    VkFormat format = test_random(&builder->seed) % 2 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R16G16B16A16_SFLOAT;
    if (opcode_of(texel) == SpvOpTypeInt)
        format = texel[3] ? VK_FORMAT_R32_SINT : VK_FORMAT_R32_UINT;
    if (dim == SpvDimBuffer) {
        uint8_t *data = take_memory(builder->world, BUFFER_BYTES);
        fill_texels(builder, data, BUFFER_BYTES, format);
        vrs_texture_from_buffer(texture, format, data, BUFFER_BYTES);
        return;
    }
    const VkImageCreateInfo info = {
        .imageType = dim == SpvDim1D   ? VK_IMAGE_TYPE_1D
                     : dim == SpvDim3D ? VK_IMAGE_TYPE_3D
                                       : VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {IMAGE_SIZE, dim == SpvDim1D ? 1 : IMAGE_SIZE, dim == SpvDim3D ? IMAGE_SIZE : 1},
        .mipLevels = multisampled ? 1 : IMAGE_LEVELS,
        .arrayLayers = (dim == SpvDimCube ? VRS_CUBE_FACES : 1) * (arrayed ? 2 : 1),
        .samples = multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT};
    VrsImage image;
    ck_assert(vrs_image_init(&image, &info));
    image.data = take_memory(builder->world, image.size);
    fill_texels(builder, image.data, image.size, format);
    const VkImageViewCreateInfo view = {
        .viewType = dim == SpvDim3D     ? VK_IMAGE_VIEW_TYPE_3D
                    : dim == SpvDimCube ? (arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE)
                    : dim == SpvDim1D   ? (arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D)
                                        : (arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D),
        .format = format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, info.mipLevels, 0, info.arrayLayers}};
    vrs_texture_from_image(texture, &image, &view);
}

static void make_sampler(Builder *builder, VrsSampler *sampler) {
    const uint32_t bits = test_random(&builder->seed);
    vrs_sampler_init(sampler, &(VkSamplerCreateInfo){.magFilter = bits & 1,
                                                     .minFilter = bits >> 1 & 1,
                                                     .mipmapMode = bits >> 2 & 1,
                                                     .addressModeU = bits >> 3 & 3,
                                                     .addressModeV = bits >> 5 & 3,
                                                     .compareEnable = true,
                                                     .compareOp = VK_COMPARE_OP_LESS,
                                                     .maxLod = VK_LOD_CLAMP_NONE});
}

/* An array of descriptors gets two, as indices are clamped. */
static void add_binding(Builder *builder, const uint32_t *variable) {
    World *world = builder->world;
    const Known *known = &builder->ids[variable[2]];
    const uint32_t *type = builder->ids[builder->ids[variable[1]].definition[3]].definition;
    const bool is_array = opcode_of(type) == SpvOpTypeArray || opcode_of(type) == SpvOpTypeRuntimeArray;
    type = is_array ? builder->ids[type[2]].definition : type;
    type = opcode_of(type) == SpvOpTypeSampledImage ? builder->ids[type[2]].definition : type;
    ck_assert_uint_lt(world->info.binding_count, WORLD_BINDINGS);
    world->layout[world->info.binding_count++] =
        (VrsLayoutBinding){known->set, known->binding, .first = world->descriptor_count, .count = 1 + is_array};
    for (int element = 0; element <= is_array; element++) {
        const uint32_t n = world->descriptor_count++;
        if (opcode_of(type) == SpvOpTypeStruct) {
            world->descriptors[n] = (VrsDescriptor){take_memory(world, BUFFER_BYTES), BUFFER_BYTES};
            continue;
        }
        make_sampler(builder, &world->samplers[n]);
        world->descriptors[n].sampler = &world->samplers[n];
        if (opcode_of(type) == SpvOpTypeImage) {
            make_texture(builder, type, &world->textures[n]);
            world->descriptors[n].texture = &world->textures[n];
        }
    }
}

/* Engines pack flags and counts into integers, so those are small or have few bits set. Floats keep their defaults. */
static void specialize(Builder *builder, const uint32_t *constant) {
    World *world = builder->world;
    const SpvOp kind = opcode_of(builder->ids[constant[1]].definition);
    const uint32_t n = world->specialization.mapEntryCount, bits = test_random(&builder->seed);
    if (kind == SpvOpTypeFloat || n == WORLD_CONSTANTS)
        return;
    const uint32_t mask = test_random(&builder->seed);
    world->constants[n] = kind == SpvOpTypeBool ? bits % 2 : test_random(&builder->seed) % 2 ? bits % 4 : bits & mask;
    world->entries[n] = (VkSpecializationMapEntry){builder->ids[constant[2]].spec_id, n * sizeof bits, sizeof bits};
    world->specialization.mapEntryCount++;
}

static void read_decoration(Known *known, const uint32_t *at) {
    if (at[2] == SpvDecorationDescriptorSet)
        known->set = at[3];
    if (at[2] == SpvDecorationBinding)
        known->binding = at[3];
    if (at[2] == SpvDecorationSpecId)
        known->spec_id = at[3];
    known->is_bound |= at[2] == SpvDecorationBinding;
    known->is_specialized |= at[2] == SpvDecorationSpecId;
}

static void read_instruction(Builder *builder, const uint32_t *at, bool specializes) {
    VrsProgramInfo *info = &builder->world->info;
    const SpvOp op = opcode_of(at);
    if (op == SpvOpEntryPoint && !info->entry_point) {
        info->stage = at[1] == SpvExecutionModelGLCompute ? VK_SHADER_STAGE_COMPUTE_BIT : 1u << at[1] % 32;
        info->entry_point = (const char *)(at + 3);
    } else if (op == SpvOpDecorate) {
        read_decoration(&builder->ids[at[1]], at);
    } else if (op >= SpvOpTypeVoid && op <= SpvOpTypePointer) {
        builder->ids[at[1]].definition = at;
    } else if (op == SpvOpVariable && builder->ids[at[2]].is_bound) {
        add_binding(builder, at);
    } else if (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant && specializes &&
               builder->ids[at[2]].is_specialized) {
        specialize(builder, at);
    }
}

World *world_create(TestSpirv spirv, uint64_t seed, bool specializes) {
    World *world = calloc(1, sizeof *world);
    Builder builder = {world, calloc(spirv.words[3], sizeof(Known)), seed};
    ck_assert(world && builder.ids && (world->memory = calloc(1, MEMORY_BYTES)));
    world->bindings = (VrsBindings *)take_memory(world, sizeof *world->bindings);
    world->addressed = (VrsAddressRange){0, BUFFER_BYTES, take_memory(world, BUFFER_BYTES)};
    world->specialization = (VkSpecializationInfo){0, world->entries, sizeof world->constants, world->constants};
    world->info =
        (VrsProgramInfo){spirv.words, spirv.bytes, .specialization = &world->specialization, .bindings = world->layout};
    for (const uint32_t *at = spirv.words + HEADER_WORDS; at < spirv.words + spirv.bytes / sizeof *at;
         at += length_of(at))
        read_instruction(&builder, at, specializes);
    *world->bindings = (VrsBindings){{{{world->descriptors}, world->descriptor_count}}, &world->addressed, 1};
    free(builder.ids);
    return world;
}

void world_destroy(World *world) {
    free(world->memory);
    free(world);
}
