/* The numbers are the specification's. */
#include "cases.h"

#define IN_RENDER_PASS .has_render_pass = true
#define BY_COMMAND .commands = ":bSD"
#define SIZE(width, height) .size = (&(const VkExtent2D){width, height})
#define ENUM(name) .has_enum = true, .rate = VK_FRAGMENT_SHADING_RATE_##name##_NV
#define KEEP VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR
#define REPLACE VK_FRAGMENT_SHADING_RATE_COMBINER_OP_REPLACE_KHR
#define MAX VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MAX_KHR
#define LAYOUT(name) VK_IMAGE_LAYOUT_##name
#define USAGE(name) VK_IMAGE_USAGE_##name
#define READ(when) VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_##when##_BIT_EXT
#define SUBSAMPLED VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT
#define OFFSET VK_IMAGE_CREATE_FRAGMENT_DENSITY_MAP_OFFSET_BIT_QCOM
#define OFFSETS(count, x, y) .image.flags = OFFSET, .target.flags = OFFSET, .offset_count = (count), .offset = {x, y}
#define SAMPLER(...)                                                                                                   \
    .sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .flags = VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT, __VA_ARGS__}
#define CLAMPED                                                                                                        \
    .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE

static const Case RATES[] = {
    {"valid", RATE_IMAGE},
    {"valid", RATE_IMAGE, IN_RENDER_PASS},
    {"valid", RATE_IMAGE, .image.layers = 2, .view_mask = 3},
    {"valid", SIZE(2, 4), BY_COMMAND},
    {"valid", .commands = "S:BD"},
    {"valid", .commands = "():(SbD)(bSD)"},
    {"valid", .shader = WRITES_RATE, .has_dynamic_viewports = true},
    {"04539", RATE_IMAGE, .image.extent = {1, 2}, IN_RENDER_PASS},
    {"06119", RATE_IMAGE, .image.extent = {1, 2}},
    {"04540", RATE_IMAGE, .image.extent = {2, 1}, IN_RENDER_PASS},
    {"06121", RATE_IMAGE, .image.extent = {2, 1}},
    {"04524", RATE_IMAGE, .layout = LAYOUT(SHADER_READ_ONLY_OPTIMAL), IN_RENDER_PASS},
    {"06147", RATE_IMAGE, .layout = LAYOUT(SHADER_READ_ONLY_OPTIMAL)},
    {"04525", RATE_IMAGE, .texel = {12, 16}, IN_RENDER_PASS},
    {"06149", RATE_IMAGE, .texel = {12, 16}},
    {"04526", RATE_IMAGE, .texel = {64, 32}, IN_RENDER_PASS},
    {"06150", RATE_IMAGE, .texel = {64, 32}},
    {"04527", RATE_IMAGE, .texel = {4, 8}, IN_RENDER_PASS},
    {"06151", RATE_IMAGE, .texel = {4, 8}},
    {"04528", RATE_IMAGE, .texel = {16, 12}, IN_RENDER_PASS},
    {"06152", RATE_IMAGE, .texel = {16, 12}},
    {"04529", RATE_IMAGE, .texel = {32, 64}, IN_RENDER_PASS},
    {"06153", RATE_IMAGE, .texel = {32, 64}},
    {"04530", RATE_IMAGE, .texel = {8, 4}, IN_RENDER_PASS},
    {"06154", RATE_IMAGE, .texel = {8, 4}},
    {"04531", RATE_IMAGE, .texel = {32, 8}, IN_RENDER_PASS},
    {"06155", RATE_IMAGE, .texel = {32, 8}},
    {"04532", RATE_IMAGE, .texel = {8, 32}, IN_RENDER_PASS},
    {"06156", RATE_IMAGE, .texel = {8, 32}},
    {"04548", RATE_IMAGE, .image.usage = USAGE(SAMPLED_BIT), IN_RENDER_PASS},
    {"06148", RATE_IMAGE, .image.usage = USAGE(SAMPLED_BIT)},
    {"04585", RATE_IMAGE, .image.extent = {32, 32}, .map_is_also = COLOR, IN_RENDER_PASS},
    {"06125", RATE_IMAGE, .image.extent = {32, 32}, .map_is_also = COLOR},
    {"04538", RATE_IMAGE, .image.layers = 2, .layers = 3, IN_RENDER_PASS},
    {"06123", RATE_IMAGE, .image.layers = 2, .layers = 3},
    {"04537", RATE_IMAGE, .image.layers = 2, .view_mask = 5, IN_RENDER_PASS},
    {"06124", RATE_IMAGE, .image.layers = 2, .view_mask = 5},
    {"04550", RATE_IMAGE, .image.format = VK_FORMAT_R8_UNORM},
    {"02082", RATE_IMAGE, .image.is_3d = true},
    {"02083", RATE_IMAGE,
     .image = {.samples = 4, .usage = USAGE(FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR) | USAGE(TRANSFER_SRC_BIT)}},
    {"02086", RATE_IMAGE, .image = {.layers = 6, .has_cube_view = true}},
    {"09387", RATE_IMAGE, IN_RENDER_PASS, .clears_map = true},
    {"09485", RATE_IMAGE, .image.is_swizzled = true},
    {"06183", RATE_IMAGE, .lacks_pipeline_flag = true},
    {"06143", .target_layout = LAYOUT(FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR)},
    {"06144", .extra = RESOLVE, .resolve_layout = LAYOUT(FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR)},
    {"04494", SIZE(0, 1)},
    {"04513", SIZE(0, 1), BY_COMMAND},
    {"04495", SIZE(1, 0)},
    {"04514", SIZE(1, 0), BY_COMMAND},
    {"04496", SIZE(3, 1)},
    {"04515", SIZE(3, 1), BY_COMMAND},
    {"04497", SIZE(1, 3)},
    {"04516", SIZE(1, 3), BY_COMMAND},
    {"04498", SIZE(8, 1)},
    {"04517", SIZE(8, 1), BY_COMMAND},
    {"04499", SIZE(1, 8)},
    {"04518", SIZE(1, 8), BY_COMMAND},
    {"04506", .combiners = {KEEP, MAX}},
    {"04512", .combiners = {KEEP, MAX}, BY_COMMAND},
    {"04573", .has_enum = true, .combiners = {MAX, KEEP}},
    {"04583", .has_enum = true, .combiners = {MAX, KEEP}, BY_COMMAND},
    {"04574", ENUM(4_INVOCATIONS_PER_PIXEL)},
    {"04577", ENUM(4_INVOCATIONS_PER_PIXEL), BY_COMMAND},
    {"04575", ENUM(NO_INVOCATIONS)},
    {"04578", ENUM(NO_INVOCATIONS), BY_COMMAND},
    {"08608", .commands = ":BSD"},
    {"09238", .commands = ":bD"},
    {"04503", .shader = WRITES_RATE, .viewports = 2},
    {"04504", .shader = WRITES_VIEWPORT_TOO},
    {"04552", .shader = WRITES_RATE, .viewports = 2, .has_dynamic_viewports = true},
    {"12275", .shader = MESH},
    {0},
};

static const Case ATTACHMENT_ONLY[] = {
    {"valid", RATE_IMAGE, .combiners = {KEEP, REPLACE}},
    {"04500", SIZE(2, 1)},
    {"04507", SIZE(2, 1), BY_COMMAND},
    {"04508", SIZE(1, 2), BY_COMMAND},
    {"04501", .combiners = {REPLACE, KEEP}},
    {"04510", .combiners = {REPLACE, KEEP}, BY_COMMAND},
    {"04570", ENUM(1_INVOCATION_PER_2X2_PIXELS)},
    {"04576", ENUM(1_INVOCATION_PER_2X2_PIXELS), BY_COMMAND},
    {"04571", .has_enum = true, .combiners = {REPLACE, KEEP}},
    {"04581", .has_enum = true, .combiners = {REPLACE, KEEP}, BY_COMMAND},
    {"04585", RATE_IMAGE, IN_RENDER_PASS, .image.extent = {32, 32}, .map_is_also = INPUT},
    {0},
};

static const Case PIPELINE_ONLY[] = {
    {"valid", .has_enum = true, .enum_is_ignored = true},
    {"04502", .combiners = {KEEP, REPLACE}},
    {"04511", .combiners = {KEEP, REPLACE}, BY_COMMAND},
    {"04569", .has_enum = true},
    {"04579", .has_enum = true, BY_COMMAND},
    {"04572", .has_enum = true, .enum_is_ignored = true, .combiners = {KEEP, REPLACE}},
    {"04582", .has_enum = true, .enum_is_ignored = true, .combiners = {KEEP, REPLACE}, BY_COMMAND},
    {"12386", RATE_IMAGE},
    {"09238", .commands = "S:(bD)"},
    {0},
};

static const Case FLAT_RATE_IMAGES[] = {
    {"04551", RATE_IMAGE, .image.layers = 2, .texel = {8, 8}},
    {"09238", .commands = "S():bD"},
    {0},
};

static const Case AFTER_A_SECONDARY[] = {
    {"valid", BY_COMMAND},
    {"09238", .commands = ":(bSD)(bD)"},
    {0},
};

static const Case AFTER_A_STATIC_RATE[] = {
    {"valid", BY_COMMAND},
    {"09238", .commands = ":bSDBbD"},
    {0},
};

static const Case DENSITIES[] = {
    {"valid", DENSITY_MAP},
    {"valid", DENSITY_MAP, IN_RENDER_PASS, OFFSETS(1, 8, -16)},
    {"valid", DENSITY_MAP, .image.layers = 2, .view_mask = 3, OFFSETS(2, 0, 8)},
    {"valid", DENSITY_MAP, .image.layers = 2, .layers = 2, .has_density_per_layer = true},
    {"valid", DENSITY_MAP, .image.layers = 2, .layers = 2, .has_density_per_layer = true, OFFSETS(1, 8, 0)},
    {"02549", DENSITY_MAP, .layout = LAYOUT(SHADER_READ_ONLY_OPTIMAL), IN_RENDER_PASS},
    {"06157", DENSITY_MAP, .layout = LAYOUT(SHADER_READ_ONLY_OPTIMAL)},
    {"02550", DENSITY_MAP, IN_RENDER_PASS, .clears_map = true},
    {"02551", DENSITY_MAP, IN_RENDER_PASS, .stores_map = true},
    {"06158", DENSITY_MAP, .image.usage = USAGE(SAMPLED_BIT)},
    {"02548", DENSITY_MAP, .image.extent = {32, 32}, .map_is_also = COLOR, IN_RENDER_PASS},
    {"06116", DENSITY_MAP, .image.extent = {32, 32}, .map_is_also = COLOR},
    {"12488", DENSITY_MAP, .image.format = VK_FORMAT_R8_UINT},
    {"02552", DENSITY_MAP, .image.flags = SUBSAMPLED, IN_RENDER_PASS},
    {"06159", DENSITY_MAP, .image.flags = SUBSAMPLED},
    {"02557", DENSITY_MAP, .image.is_3d = true},
    {"02558", DENSITY_MAP, .image.samples = 4},
    {"02571", DENSITY_MAP, .image.levels = 2},
    {"02746", DENSITY_MAP, .image.layers = 2, IN_RENDER_PASS},
    {"06109", DENSITY_MAP, .image.layers = 2},
    {"06108", DENSITY_MAP, .image.layers = 2, .view_mask = 5},
    {"02555", DENSITY_MAP, .image.extent = {1, 2}, IN_RENDER_PASS},
    {"06112", DENSITY_MAP, .image.extent = {1, 2}},
    {"02556", DENSITY_MAP, .image.extent = {2, 1}, IN_RENDER_PASS},
    {"06114", DENSITY_MAP, .image.extent = {2, 1}},
    {"10830", DENSITY_MAP, .layers = 3, .has_density_per_layer = true, IN_RENDER_PASS},
    {"10826", DENSITY_MAP, .layers = 3, .has_density_per_layer = true},
    {"09486", DENSITY_MAP, .image.is_swizzled = true},
    {"06184", DENSITY_MAP, .lacks_pipeline_flag = true},
    {"06140", .target_layout = LAYOUT(FRAGMENT_DENSITY_MAP_OPTIMAL_EXT)},
    {"06141", .extra = RESOLVE, .resolve_layout = LAYOUT(FRAGMENT_DENSITY_MAP_OPTIMAL_EXT)},
    {"06503", .offset_count = 1},
    {"06504", DENSITY_MAP, .target.flags = OFFSET, .offset_count = 1},
    {"06505", DENSITY_MAP, OFFSETS(1, 0, 0), .extra = DEPTH},
    {"06506", DENSITY_MAP, IN_RENDER_PASS, OFFSETS(1, 0, 0), .extra = INPUT},
    {"06507", DENSITY_MAP, .image.flags = OFFSET, .offset_count = 1},
    {"06508", DENSITY_MAP, IN_RENDER_PASS, OFFSETS(1, 0, 0), .extra = RESOLVE},
    {"06509", DENSITY_MAP, IN_RENDER_PASS, OFFSETS(1, 0, 0), .extra = PRESERVE},
    {"06510", DENSITY_MAP, .image.layers = 2, .view_mask = 3, OFFSETS(1, 0, 0)},
    {"06511", DENSITY_MAP, OFFSETS(2, 0, 0)},
    {"06512", DENSITY_MAP, IN_RENDER_PASS, OFFSETS(1, 7, 0)},
    {"06513", DENSITY_MAP, OFFSETS(1, 0, -4)},
    {"04509", BY_COMMAND},
    {"04580", .has_enum = true, BY_COMMAND},
    {"02566", .target = {.flags = SUBSAMPLED, .is_3d = true}},
    {"02567", .target = {.flags = SUBSAMPLED, .layers = 6, .has_cube_view = true}},
    {"02568", .target = {.flags = SUBSAMPLED, .levels = 2}},
    {"03568", DENSITY_MAP, .image.view_flags = READ(DYNAMIC) | READ(DEFERRED)},
    {"03569", .target = {.flags = SUBSAMPLED, .layers = 3, .usage = USAGE(COLOR_ATTACHMENT_BIT) | USAGE(SAMPLED_BIT)}},
    {"02574", SAMPLER(CLAMPED, .minFilter = VK_FILTER_LINEAR)},
    {"02575", SAMPLER(CLAMPED, .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR)},
    {"02576", SAMPLER(CLAMPED, .maxLod = 1)},
    {"02577", SAMPLER(.addressModeU = VK_SAMPLER_ADDRESS_MODE_REPEAT)},
    {"02578", SAMPLER(CLAMPED, .anisotropyEnable = true)},
    {"02579", SAMPLER(CLAMPED, .compareEnable = true)},
    {"02580", SAMPLER(CLAMPED, .unnormalizedCoordinates = true)},
    {"03566", SAMPLER(CLAMPED)},
    {0},
};

static const Case LEAST_DENSITY[] = {
    {"valid", DENSITY_MAP, .target.flags = SUBSAMPLED},
    {"02553", DENSITY_MAP, IN_RENDER_PASS},
    {"06107", DENSITY_MAP},
    {"10829", DENSITY_MAP, .target.flags = SUBSAMPLED, .has_density_per_layer = true, IN_RENDER_PASS},
    {"10827", DENSITY_MAP, .target.flags = SUBSAMPLED, .has_density_per_layer = true},
    {"02572", DENSITY_MAP, .image.view_flags = READ(DYNAMIC)},
    {"03567", DENSITY_MAP, .image.view_flags = READ(DEFERRED)},
    {"06514", DENSITY_MAP, .target.flags = SUBSAMPLED, .image.extent = {2049, 2}},
    {"06515", DENSITY_MAP, .target.flags = SUBSAMPLED, .image.extent = {2, 2049}},
    {"06108", DENSITY_MAP, .target.flags = SUBSAMPLED, .view_mask = 3},
    {0},
};

const Device DEVICES[] = {
    {"strict", PIPELINE_RATE | PRIMITIVE_RATE | ATTACHMENT_RATE | ENUMS, RATES},
    {"strict", ATTACHMENT_RATE | ENUMS, ATTACHMENT_ONLY},
    {"strict", PIPELINE_RATE, PIPELINE_ONLY},
    {"amd-rdna3", PIPELINE_RATE | ATTACHMENT_RATE, FLAT_RATE_IMAGES},
    {"strict", PIPELINE_RATE, AFTER_A_SECONDARY},
    {"strict", PIPELINE_RATE, AFTER_A_STATIC_RATE},
    {"strict", DENSITY | MORE_DENSITY, DENSITIES},
    {"strict", DENSITY, LEAST_DENSITY},
    {0},
};
