#include "faulty.h"

#include "base/util.h"

#include <signal.h>
#include <string.h>

enum { RATE_2X2 = 5, LARGEST_AREA = 4 };

typedef VkFragmentShadingRateCombinerOpKHR Operation;

static void ignore_pipeline(VkExtent2D *size, Operation operations[2]) {
    *size = (VkExtent2D){1, 1};
}

static void coarsen_pipeline(VkExtent2D *size, Operation operations[2]) {
    *size = (VkExtent2D){LARGEST_AREA, LARGEST_AREA};
}

static void crash(VkExtent2D *size, Operation operations[2]) {
    raise(SIGKILL);
}

static void ignore_primitive(VkExtent2D *size, Operation operations[2]) {
    operations[0] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
}

static void ignore_attachment(VkExtent2D *size, Operation operations[2]) {
    operations[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_KEEP_KHR;
}

static void swap_combiners(VkExtent2D *size, Operation operations[2]) {
    const Operation first = operations[0];
    operations[0] = operations[1];
    operations[1] = first;
}

static void min_for_max(VkExtent2D *size, Operation operations[2]) {
    for (int i = 0; i < 2; i++)
        if (operations[i] == VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MAX_KHR)
            operations[i] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MIN_KHR;
}

static bool shift_image(VkExtent3D size, VkOffset3D *texel, uint32_t *rate) {
    texel->x = VRS_MIN(texel->x + 1, (int32_t)size.width - 1);
    return true;
}

static bool flip_image(VkExtent3D size, VkOffset3D *texel, uint32_t *rate) {
    texel->y = (int32_t)size.height - 1 - texel->y;
    return true;
}

static bool wrong_texel(VkExtent3D size, VkOffset3D *texel, uint32_t *rate) {
    *rate = RATE_2X2;
    return texel->x != (int32_t)size.width / 2 || texel->y != (int32_t)size.height / 2;
}

static VrsRate swap_axes(void *user, uint32_t draw, const VrsRateQuery *query, VrsRate decided) {
    return (VrsRate){decided.height, decided.width, decided.invocations};
}

static VrsRate keep_pipeline_rate(void *user, uint32_t draw, const VrsRateQuery *query, VrsRate decided) {
    return (VrsRate){query->size_state.fragmentSize.width, query->size_state.fragmentSize.height, 1};
}

static VrsRate largest_area(void *user, const VrsDensityRegion *region, VrsRate decided) {
    return (VrsRate){LARGEST_AREA, LARGEST_AREA, 1};
}

static const Fault faults[] = {
    {"none"},
    {"crash", crash},
    {"ignore-pipeline", ignore_pipeline},
    {"ignore-primitive", ignore_primitive},
    {"ignore-attachment", ignore_attachment},
    {"swap-combiners", swap_combiners},
    {"min-for-max", min_for_max},
    {"swap-axes", .choices = &(VrsChoices){.rate = swap_axes}},
    {"shift-image", .edit_rate_image = shift_image},
    {"flip-image", .edit_rate_image = flip_image},
    {"wrong-texel", .edit_rate_image = wrong_texel},
    /* It reports that a shader that writes depth runs at 1x1, and then does not see to it. */
    {"not-forced", .denies_coarse_depth_writes = true, .choices = &(VrsChoices){.rate = keep_pipeline_rate}},
    {"coarse-coverage", .choices = &(VrsChoices){.coverage = VRS_COVERAGE_AT_CENTER}},
    {"coarse-depth", .choices = &(VrsChoices){.coarse_depth = true}},
    {"lod-ignores-rate", .choices = &(VrsChoices){.lod_ignores_rate = true}},
    {"density-too-large", .choices = &(VrsChoices){.density = largest_area}},
    /* For a scene that asks for 2x2: they report that, and shade otherwise. */
    {"misreport-finer", ignore_pipeline, .reported_rate = RATE_2X2},
    {"misreport-coarser", coarsen_pipeline, .reported_rate = RATE_2X2},
    {"drop-draw", .dropped_draw = 2},
};

const Fault *find_fault(const char *name) {
    for (size_t i = 0; i < VRS_COUNT(faults); i++)
        if (strcmp(faults[i].name, name) == 0)
            return &faults[i];
    return NULL;
}
