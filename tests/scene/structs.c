/* Random values of every struct in the table survive a deep copy, and being written as JSON text and read again. */
#include "base/json.h"
#include "base/util.h"
#include "schema/copy.h"
#include "schema/read.h"
#include "schema/tables.h"
#include "schema/write.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 40, MOST_ITEMS = 3 };

typedef struct Maker {
    VrsArena arena;
    uint64_t seed;
} Maker;

static uint32_t below(Maker *maker, uint32_t limit) {
    return test_random(&maker->seed) % limit;
}

static uint64_t random_bits(Maker *maker, const VrsMember *member) {
    const uint64_t bits = (uint64_t)test_random(&maker->seed) << 32 | test_random(&maker->seed);
    const VrsEnumType *type = member->enum_type;
    float number;
    memcpy(&number, &bits, sizeof number);
    switch (member->kind) {
    case VRS_MEMBER_BOOL: return bits & 1;
    case VRS_MEMBER_ENUM: return (uint64_t)type->values[below(maker, type->value_count)].value;
    case VRS_MEMBER_HANDLE: return 1 + below(maker, UINT32_MAX);
    case VRS_MEMBER_STRING: return (uintptr_t)(bits & 1 ? "main" : "\"é\\\n");
    case VRS_MEMBER_FLOAT: return isnan(number) ? 0xff800000 : bits; /* of all NaNs only one has a spelling */
    default: return (uint64_t[]){0, 1, UINT64_MAX, bits}[below(maker, 4)];
    }
}

static void fill_struct(Maker *maker, const VrsStructType *type, char *value);

static void fill_member(Maker *maker, const VrsStructType *type, const VrsMember *member, char *value) {
    if (member->shape == VRS_SHAPE_POINTER || member->shape == VRS_SHAPE_ARRAY)
        *(void **)(value + member->offset) = member->optional && below(maker, 3) == 0
                                                 ? NULL
                                                 : vrs_arena_alloc(&maker->arena, MOST_ITEMS + 1, member->size);
    size_t count;
    char *element = vrs_member_elements(type, member, value, &count);
    for (size_t i = 0; i < count; i++, element += member->size) {
        if (member->kind == VRS_MEMBER_STRUCT)
            fill_struct(maker, member->struct_type, element);
        else
            vrs_element_store(member, element,
                              member->is_count ? below(maker, MOST_ITEMS + 2) : random_bits(maker, member));
    }
}

static void fill_struct(Maker *maker, const VrsStructType *type, char *value) {
    memcpy(value, type->defaults, type->size);
    for (uint32_t i = 0; i < type->member_count; i++)
        fill_member(maker, type, &type->members[i], value);
    VkBaseOutStructure *last = (VkBaseOutStructure *)value;
    for (uint32_t i = 0; i < type->extension_count; i++) {
        if (below(maker, 2)) {
            last = last->pNext = vrs_arena_alloc(&maker->arena, 1, type->extensions[i]->size);
            fill_struct(maker, type->extensions[i], (char *)last);
        }
    }
}

static bool list_element(void *stream, const VrsMember *member, void *element) {
    if (member->kind == VRS_MEMBER_STRING)
        return fprintf(stream, "%s=%s ", member->name, *(char **)element) > 0;
    return fprintf(stream, "%s=%llx ", member->name, (unsigned long long)vrs_element_load(member, element)) > 0;
}

static char *list_elements(const VrsStructType *type, const void *value) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    ck_assert(vrs_struct_visit(type, value, list_element, stream));
    fclose(stream);
    return text;
}

static void expect_equal(const VrsStructType *type, const void *a, const void *b) {
    char *ours = list_elements(type, a), *theirs = list_elements(type, b);
    size_t same = 0;
    while (ours[same] && ours[same] == theirs[same])
        same++;
    const size_t from = same - VRS_MIN(same, 60);
    ck_assert_msg(ours[same] == theirs[same], "%s: %.120s\nbecame %.120s", type->name, ours + from, theirs + from);
    free(ours);
    free(theirs);
}

static json_t *name_handle(void *context, VkObjectType type, uint64_t handle, VrsError *error) {
    return json_integer((json_int_t)handle);
}

static bool find_handle(VrsJsonReader *reader, VkObjectType type, const json_t *json, const VrsPlace *place,
                        uint64_t *handle) {
    return (*handle = (uint64_t)json_integer_value(json));
}

static void check_round_trip(const VrsStructType *type, uint64_t seed) {
    Maker maker = {.seed = seed}, twin = {.seed = seed};
    VrsArena arena = {0};
    VrsError error = {0};
    char *original = vrs_arena_alloc(&maker.arena, 1, type->size),
         *source = vrs_arena_alloc(&twin.arena, 1, type->size);
    fill_struct(&maker, type, original);
    fill_struct(&twin, type, source);
    const void *copy = vrs_struct_copy(&arena, type, source, NULL);
    vrs_arena_free(&twin.arena);
    expect_equal(type, original, copy);

    char *text = vrs_json_finish(vrs_struct_to_json(type, copy, &(VrsHandleNamer){name_handle}, &error), NULL);
    ck_assert_msg(text, "%s", error.message);
    json_t *json = vrs_json_parse(text, strlen(text), "text", &error);
    void *read = vrs_arena_alloc(&arena, 1, type->size);
    ck_assert_msg(json && vrs_read_struct(&(VrsJsonReader){&arena, &error, find_handle}, type, json,
                                          &(VrsPlace){.key = type->name}, NULL, read),
                  "%s", error.message);
    expect_equal(type, original, read);
    json_decref(json);
    free(text);
    vrs_arena_free(&arena);
    vrs_arena_free(&maker.arena);
}

START_TEST(create_infos_survive) {
    static const VrsStructType *const types[] = {
        &vrs_type_VkImageCreateInfo,
        &vrs_type_VkImageViewCreateInfo,
        &vrs_type_VkBufferViewCreateInfo,
        &vrs_type_VkSamplerCreateInfo,
        &vrs_type_VkDescriptorSetLayoutCreateInfo,
        &vrs_type_VkPipelineLayoutCreateInfo,
        &vrs_type_VkRenderPassCreateInfo2,
        &vrs_type_VkFramebufferCreateInfo,
        &vrs_type_VkGraphicsPipelineCreateInfo,
        &vrs_type_VkComputePipelineCreateInfo,
        &vrs_type_VkRenderPassBeginInfo,
        &vrs_type_VkRenderingInfo,
    };
    for (uint64_t seed = 0; seed < ROUNDS * VRS_COUNT(types); seed++)
        check_round_trip(types[seed % VRS_COUNT(types)], seed);
}

START_TEST(commands_survive) {
    for (uint64_t seed = 0; seed < ROUNDS * VRS_COMMAND_COUNT; seed++)
        check_round_trip(vrs_command_types[seed % VRS_COMMAND_COUNT].arguments, seed);
}

static void count_skipped(void *count, const VkBaseInStructure *skipped) {
    ++*(int *)count;
}

START_TEST(an_unknown_chained_struct_is_reported_and_the_rest_kept) {
    const VkSamplerReductionModeCreateInfo known = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                    .reductionMode = VK_SAMPLER_REDUCTION_MODE_MAX};
    const VkBaseInStructure unknown = {VK_STRUCTURE_TYPE_APPLICATION_INFO, (const void *)&known};
    const VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, &unknown, .maxLod = VK_LOD_CLAMP_NONE};
    VrsArena arena = {0};
    int skipped = 0;
    const void *copy =
        vrs_struct_copy(&arena, &vrs_type_VkSamplerCreateInfo, &info, &(VrsSkipListener){count_skipped, &skipped});
    json_t *json = vrs_struct_to_json(&vrs_type_VkSamplerCreateInfo, copy, NULL, NULL);
    char *text = json_dumps(json, JSON_COMPACT);
    ck_assert_int_eq(skipped, 1);
    ck_assert_str_eq(text, "{\"pNext\":{\"VkSamplerReductionModeCreateInfo\":{\"reductionMode\":\"MAX\"}}}");
    free(text);
    json_decref(json);
    vrs_arena_free(&arena);
}

START_TEST(formats_have_the_sizes_that_copies_use) {
    const VkExtent3D extent = {5, 5, 1};
    const VrsFormatBlock *combined = vrs_format_block(VK_FORMAT_D24_UNORM_S8_UINT);
    ck_assert_uint_eq(vrs_format_plane_bytes(combined, VK_IMAGE_ASPECT_DEPTH_BIT, extent), 100);
    ck_assert_uint_eq(vrs_format_plane_bytes(combined, VK_IMAGE_ASPECT_STENCIL_BIT, extent), 25);
    ck_assert_uint_eq(
        vrs_format_plane_bytes(vrs_format_block(VK_FORMAT_BC7_SRGB_BLOCK), VK_IMAGE_ASPECT_COLOR_BIT, extent), 64);
    ck_assert_str_eq(vrs_format_block(VK_FORMAT_B8G8R8A8_SRGB)->byte_layout, "BGRA");
    ck_assert_str_eq(vrs_format_block(VK_FORMAT_A8B8G8R8_UNORM_PACK32)->byte_layout, "RGBA");
    ck_assert_ptr_null(vrs_format_block(VK_FORMAT_G8_B8R8_2PLANE_420_UNORM));
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, create_infos_survive);
    tcase_add_test(tests, commands_survive);
    tcase_add_test(tests, an_unknown_chained_struct_is_reported_and_the_rest_kept);
    tcase_add_test(tests, formats_have_the_sizes_that_copies_use);
}
