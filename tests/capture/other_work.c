/* Ray tracing, video and sparse resources, which a scene cannot hold and which must spoil no other pass. */
#include "mock.h"

#include "base/capture_settings.h"
#include "support/glsl.h"

#include <stdlib.h>

/* ---- Arguments whose memory the program overwrites once they are recorded ---- */

typedef struct Block {
    char *given, *original;
    size_t size;
} Block;

static Block blocks[256];
static size_t block_count;
/* Each pointer that the driver got from the program, and how many it has got again from the layer. */
static const void *arguments[32];
static size_t argument_count, repeated_count;
static bool is_recorded;

/* Without `bytes`, it has a pattern of its own. */
static void *add_block(const void *bytes, size_t size) {
    ck_assert_uint_lt(block_count, VRS_COUNT(blocks));
    const Block block = blocks[block_count++] = (Block){malloc(size), malloc(size), size};
    for (size_t i = 0; i < size; i++)
        block.given[i] = bytes ? ((const char *)bytes)[i] : (char)(block_count * 37 + i);
    memcpy(block.original, block.given, size);
    return block.given;
}

#define ONE(Type, ...) ((Type *)add_block(&(Type){__VA_ARGS__}, sizeof(Type)))
#define LIST(Type, ...) add_block((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))
#define SOME(Type, count) ((Type *)add_block(NULL, (count) * sizeof(Type)))
#define STD(Name, ...) ONE(StdVideo##Name, __VA_ARGS__)
#define ANY(Name) SOME(StdVideo##Name, 1)
/* For a pointer that Vulkan ignores. */
#define DANGLING ((void *)(uintptr_t)0xbad0)

static const Block *find_block(const void *given) {
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i].given == given)
            return &blocks[i];
    return NULL;
}

/* A word that has the address of a block is a pointer, so this needs to know nothing of the types. */
static void expect_copy(const char *copy, const Block *block) {
    for (size_t at = 0; at < block->size; at += sizeof(void *)) {
        const size_t size = VRS_MIN(sizeof(void *), block->size - at);
        const void *expected = NULL, *found = NULL;
        memcpy(&expected, block->original + at, size);
        memcpy(&found, copy + at, size);
        const Block *inner = find_block(expected);
        if (inner ? !found || found == expected : found != expected && expected != DANGLING)
            ck_abort_msg("byte %zu of block %td was not copied", at, block - blocks);
        if (inner)
            expect_copy(found, inner);
    }
}

static void receive(const void *argument) {
    if (is_recorded)
        expect_copy(argument, find_block(arguments[repeated_count++]));
    else
        arguments[argument_count++] = argument;
}

/* ---- The driver ---- */

static void take_one(VkCommandBuffer commands, const void *info) {
    receive(info);
}

static void take_several(VkCommandBuffer commands, uint32_t count, const void *infos) {
    receive(infos);
}

static void build(VkCommandBuffer commands, uint32_t count, const VkAccelerationStructureBuildGeometryInfoKHR *infos,
                  const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    receive(infos);
    receive(ranges);
}

static void build_indirect(VkCommandBuffer commands, uint32_t count,
                           const VkAccelerationStructureBuildGeometryInfoKHR *infos, const VkDeviceAddress *addresses,
                           const uint32_t *strides, const uint32_t *const *primitives) {
    receive(infos);
    receive(addresses);
    receive(strides);
    receive(primitives);
}

typedef const VkStridedDeviceAddressRegionKHR *Table;

static void trace(VkCommandBuffer commands, Table generation, Table miss, Table hit, Table callable, uint32_t width,
                  uint32_t height, uint32_t depth) {
    receive(generation);
    receive(callable);
}

static VkResult mark(VkCommandBuffer commands, const VkPerformanceMarkerInfoINTEL *info) {
    receive(info);
    return VK_SUCCESS;
}

static void preprocess(VkCommandBuffer commands, const VkGeneratedCommandsInfoEXT *info, VkCommandBuffer state) {
    ck_assert(!is_recorded || state == commands);
    receive(info);
}

static VkResult create_parameters(VkDevice device, const VkVideoSessionParametersCreateInfoKHR *info,
                                  const VkAllocationCallbacks *allocator, VkVideoSessionParametersKHR *parameters) {
    *parameters = (VkVideoSessionParametersKHR)blocks;
    return VK_SUCCESS;
}

static const VkImageUsageFlags STORAGE = VK_IMAGE_USAGE_STORAGE_BIT, DECODED = VK_IMAGE_USAGE_VIDEO_DECODE_DST_BIT_KHR;

static VkResult create_image(VkDevice device, const VkImageCreateInfo *given, const VkAllocationCallbacks *allocator,
                             VkImage *image) {
    VkImageCreateInfo info = *given;
    info.flags &= ~VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
    info.usage &= ~DECODED;
    if (info.flags != given->flags || info.usage != given->usage)
        ck_assert_uint_eq(info.usage, STORAGE); /* the layer has added nothing */
    return BENEATH(CreateImage)(device, &info, allocator, image);
}

static TestSpirv next_shader;

static VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo *given,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    const VkShaderModuleCreateInfo info = {given->sType, NULL, 0, next_shader.bytes, next_shader.words};
    const bool is_replaced = next_shader.words && memmem(given->pCode, given->codeSize, "ray_query", 9);
    return BENEATH(CreateShaderModule)(device, is_replaced ? &info : given, allocator, module);
}

#define TAKES(name, function)                                                                                          \
    { "vk" #name, (PFN_vkVoidFunction)(function) }

static const VrsHook MOCKS[] = {
    TAKES(CmdBeginVideoCodingKHR, take_one),
    TAKES(CmdControlVideoCodingKHR, take_one),
    TAKES(CmdDecodeVideoKHR, take_one),
    TAKES(CmdEncodeVideoKHR, take_one),
    TAKES(CmdEndVideoCodingKHR, take_one),
    TAKES(CmdBuildClusterAccelerationStructureIndirectNV, take_one),
    TAKES(CmdBuildMicromapsEXT, take_several),
    TAKES(CmdConvertCooperativeVectorMatrixNV, take_several),
    VRS_HOOK(CmdBuildAccelerationStructuresKHR, build),
    VRS_HOOK(CmdBuildAccelerationStructuresIndirectKHR, build_indirect),
    VRS_HOOK(CmdTraceRaysKHR, trace),
    VRS_HOOK(CmdSetPerformanceMarkerINTEL, mark),
    VRS_HOOK(CmdPreprocessGeneratedCommandsEXT, preprocess),
    VRS_HOOK(CreateVideoSessionParametersKHR, create_parameters),
    VRS_HOOK(CreateImage, create_image),
    VRS_HOOK(CreateShaderModule, create_shader),
    {0},
};

/* ---- Ray tracing, and what only vendors have ---- */

static VkAccelerationStructureGeometryKHR triangles(void) {
    return (VkAccelerationStructureGeometryKHR){
        TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR), NULL, VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .geometry.triangles = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR),
                               ONE(VkAccelerationStructureTrianglesOpacityMicromapEXT,
                                   TYPE(ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT), .usageCountsCount = 3,
                                   SOME(VkMicromapUsageEXT, 3)),
                               .vertexData = {0x1234}}};
}

static const VkAccelerationStructureBuildGeometryInfoKHR *two_builds(void) {
    const VkAccelerationStructureGeometryKHR first = triangles(), second = triangles(), third = triangles();
    return LIST(VkAccelerationStructureBuildGeometryInfoKHR,
                {TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR), .geometryCount = 2,
                 LIST(VkAccelerationStructureGeometryKHR, first, second)},
                {TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR), .geometryCount = 1,
                 .ppGeometries = ONE(const VkAccelerationStructureGeometryKHR *, add_block(&third, sizeof third))});
}

static void trace_rays(Gpu *gpu) {
    const PFN_vkCmdBuildMicromapsEXT build_micromaps = FUNCTION(gpu, CmdBuildMicromapsEXT);
    const PFN_vkCmdBuildAccelerationStructuresKHR directly = FUNCTION(gpu, CmdBuildAccelerationStructuresKHR);
    const PFN_vkCmdBuildAccelerationStructuresIndirectKHR indirectly =
        FUNCTION(gpu, CmdBuildAccelerationStructuresIndirectKHR);
    const PFN_vkCmdTraceRaysKHR launch = FUNCTION(gpu, CmdTraceRaysKHR);
    build_micromaps(gpu->commands, 1,
                    ONE(VkMicromapBuildInfoEXT, TYPE(MICROMAP_BUILD_INFO_EXT), .usageCountsCount = 2,
                        .ppUsageCounts = LIST(void *, SOME(VkMicromapUsageEXT, 1), SOME(VkMicromapUsageEXT, 1))));
    directly(gpu->commands, 2, two_builds(),
             LIST(void *, SOME(VkAccelerationStructureBuildRangeInfoKHR, 2),
                  SOME(VkAccelerationStructureBuildRangeInfoKHR, 1)));
    indirectly(gpu->commands, 2, two_builds(), SOME(VkDeviceAddress, 2), SOME(uint32_t, 2),
               LIST(void *, SOME(uint32_t, 2), SOME(uint32_t, 1)));
    const Table table = SOME(VkStridedDeviceAddressRegionKHR, 1);
    launch(gpu->commands, table, table, table, SOME(VkStridedDeviceAddressRegionKHR, 1), 1, 1, 1);
}

static void do_vendors_work(Gpu *gpu) {
    const PFN_vkCmdBuildClusterAccelerationStructureIndirectNV build_clusters =
        FUNCTION(gpu, CmdBuildClusterAccelerationStructureIndirectNV);
    const PFN_vkCmdConvertCooperativeVectorMatrixNV convert = FUNCTION(gpu, CmdConvertCooperativeVectorMatrixNV);
    const PFN_vkCmdSetPerformanceMarkerINTEL set_marker = FUNCTION(gpu, CmdSetPerformanceMarkerINTEL);
    const PFN_vkCmdPreprocessGeneratedCommandsEXT generate = FUNCTION(gpu, CmdPreprocessGeneratedCommandsEXT);
    build_clusters(gpu->commands,
                   ONE(VkClusterAccelerationStructureCommandsInfoNV,
                       .input = {.opType = VK_CLUSTER_ACCELERATION_STRUCTURE_OP_TYPE_BUILD_TRIANGLE_CLUSTER_NV,
                                 .opInput.pTriangleClusters = ONE(VkClusterAccelerationStructureTriangleClusterInputNV,
                                                                  .minPositionTruncateBitCount = 5)}));
    convert(gpu->commands, 1, ONE(VkConvertCooperativeVectorMatrixInfoNV, .pDstSize = SOME(size_t, 1)));
    gpu_check(gpu, set_marker(gpu->commands, ONE(VkPerformanceMarkerInfoINTEL, .marker = 9)));
    generate(gpu->commands, ONE(VkGeneratedCommandsInfoEXT, .maxSequenceCount = 4), gpu->commands);
}

/* ---- Video. Each chain has the structs of every codec at once, which only a mock would take. ---- */

static const void *h264_parameters(const void *next) {
    return ONE(VkVideoDecodeH264InlineSessionParametersInfoKHR,
               TYPE(VIDEO_DECODE_H264_INLINE_SESSION_PARAMETERS_INFO_KHR), next,
               STD(H264SequenceParameterSet, {.vui_parameters_present_flag = true},
                   .num_ref_frames_in_pic_order_cnt_cycle = 3, .pOffsetForRefFrame = SOME(int32_t, 3), DANGLING,
                   STD(H264SequenceParameterSetVui, {.vcl_hrd_parameters_present_flag = true},
                       .pHrdParameters = ANY(H264HrdParameters))),
               STD(H264PictureParameterSet, {.pic_scaling_matrix_present_flag = true},
                   .pScalingLists = ANY(H264ScalingLists)));
}

static const StdVideoH265HrdParameters *h265_hrd(size_t sub_layers) {
    return STD(H265HrdParameters, {.nal_hrd_parameters_present_flag = true},
               .pSubLayerHrdParametersNal = SOME(StdVideoH265SubLayerHrdParameters, sub_layers), DANGLING);
}

static const void *h265_parameters(const void *next) {
    const StdVideoH265SpsFlags present = {.sps_scaling_list_data_present_flag = true,
                                          .long_term_ref_pics_present_flag = true,
                                          .vui_parameters_present_flag = true,
                                          .sps_palette_predictor_initializers_present_flag = true};
    return ONE(VkVideoDecodeH265InlineSessionParametersInfoKHR,
               TYPE(VIDEO_DECODE_H265_INLINE_SESSION_PARAMETERS_INFO_KHR), next,
               STD(H265VideoParameterSet, .vps_max_sub_layers_minus1 = 2, .pDecPicBufMgr = ANY(H265DecPicBufMgr),
                   h265_hrd(3), ANY(H265ProfileTierLevel)),
               STD(H265SequenceParameterSet, present, .sps_max_sub_layers_minus1 = 1, .num_short_term_ref_pic_sets = 2,
                   .pProfileTierLevel = ANY(H265ProfileTierLevel), ANY(H265DecPicBufMgr), ANY(H265ScalingLists),
                   SOME(StdVideoH265ShortTermRefPicSet, 2), ANY(H265LongTermRefPicsSps),
                   STD(H265SequenceParameterSetVui, .pHrdParameters = h265_hrd(2)), ANY(H265PredictorPaletteEntries)),
               STD(H265PictureParameterSet, {.pps_scaling_list_data_present_flag = true},
                   .pScalingLists = ANY(H265ScalingLists), DANGLING));
}

static const void *av1_parameters(const void *next) {
    return ONE(VkVideoDecodeAV1InlineSessionParametersInfoKHR,
               TYPE(VIDEO_DECODE_AV1_INLINE_SESSION_PARAMETERS_INFO_KHR), next,
               STD(AV1SequenceHeader, {.timing_info_present_flag = true}, .pColorConfig = ANY(AV1ColorConfig),
                   ANY(AV1TimingInfo)));
}

static const void *pictures_to_decode(void) {
    const void *chain = h264_parameters(h265_parameters(av1_parameters(NULL)));
    chain = ONE(VkVideoDecodeH264PictureInfoKHR, TYPE(VIDEO_DECODE_H264_PICTURE_INFO_KHR), chain,
                ANY(DecodeH264PictureInfo), 3, SOME(uint32_t, 3));
    chain = ONE(VkVideoDecodeH265PictureInfoKHR, TYPE(VIDEO_DECODE_H265_PICTURE_INFO_KHR), chain,
                ANY(DecodeH265PictureInfo), 1, SOME(uint32_t, 1));
    chain = ONE(VkVideoDecodeVP9PictureInfoKHR, TYPE(VIDEO_DECODE_VP9_PICTURE_INFO_KHR), chain,
                STD(DecodeVP9PictureInfo, {.segmentation_enabled = true}, .pColorConfig = ANY(VP9ColorConfig),
                    ANY(VP9LoopFilter), ANY(VP9Segmentation)));
    const StdVideoAV1TileInfo *tiles = STD(AV1TileInfo, .TileCols = 2, 3, .pMiColStarts = SOME(uint16_t, 2),
                                           SOME(uint16_t, 3), SOME(uint16_t, 2), SOME(uint16_t, 3));
    return ONE(VkVideoDecodeAV1PictureInfoKHR, TYPE(VIDEO_DECODE_AV1_PICTURE_INFO_KHR), chain,
               STD(DecodeAV1PictureInfo, {.segmentation_enabled = true, .UsesLr = true}, .pTileInfo = tiles,
                   ANY(AV1Quantization), ANY(AV1Segmentation), ANY(AV1LoopFilter), ANY(AV1CDEF),
                   ANY(AV1LoopRestoration), ANY(AV1GlobalMotion), ANY(AV1FilmGrain)),
               .tileCount = 6, SOME(uint32_t, 6), SOME(uint32_t, 6));
}

enum { OPERATING_POINTS = 5 };

static const void *pictures_to_encode(void) {
    const void *chain =
        ONE(VkVideoEncodeH264PictureInfoKHR, TYPE(VIDEO_ENCODE_H264_PICTURE_INFO_KHR), NULL, 1,
            ONE(VkVideoEncodeH264NaluSliceInfoKHR,
                .pStdSliceHeader = STD(EncodeH264SliceHeader, .pWeightTable = ANY(EncodeH264WeightTable))),
            STD(EncodeH264PictureInfo,
                .pRefLists =
                    STD(EncodeH264ReferenceListsInfo, .refList0ModOpCount = 1, 2, 3,
                        .pRefList0ModOperations = SOME(StdVideoEncodeH264RefListModEntry, 1),
                        SOME(StdVideoEncodeH264RefListModEntry, 2), SOME(StdVideoEncodeH264RefPicMarkingEntry, 3))));
    chain = ONE(
        VkVideoEncodeH265PictureInfoKHR, TYPE(VIDEO_ENCODE_H265_PICTURE_INFO_KHR), chain, 1,
        ONE(VkVideoEncodeH265NaluSliceSegmentInfoKHR,
            .pStdSliceSegmentHeader = STD(EncodeH265SliceSegmentHeader, .pWeightTable = ANY(EncodeH265WeightTable))),
        STD(EncodeH265PictureInfo, .pRefLists = ANY(EncodeH265ReferenceListsInfo), ANY(H265ShortTermRefPicSet),
            ANY(EncodeH265LongTermRefPics)));
    const StdVideoAV1TileInfo *tiles =
        STD(AV1TileInfo, .TileCols = 2, 3, .pMiColStarts = DANGLING, DANGLING, SOME(uint16_t, 2), SOME(uint16_t, 3));
    return ONE(VkVideoEncodeAV1PictureInfoKHR, TYPE(VIDEO_ENCODE_AV1_PICTURE_INFO_KHR), chain,
               .pStdPictureInfo =
                   STD(EncodeAV1PictureInfo, {.buffer_removal_time_present_flag = true}, .pTileInfo = tiles,
                       ANY(AV1Quantization), NULL, ANY(AV1LoopFilter), ANY(AV1CDEF), DANGLING, ANY(AV1GlobalMotion),
                       ANY(EncodeAV1ExtensionHeader), SOME(uint32_t, OPERATING_POINTS)));
}

static const VkVideoReferenceSlotInfoKHR *reference_slot(void) {
    const void *chain = ONE(VkVideoDecodeH264DpbSlotInfoKHR, TYPE(VIDEO_DECODE_H264_DPB_SLOT_INFO_KHR), NULL,
                            ANY(DecodeH264ReferenceInfo));
    chain = ONE(VkVideoEncodeAV1DpbSlotInfoKHR, TYPE(VIDEO_ENCODE_AV1_DPB_SLOT_INFO_KHR), chain,
                STD(EncodeAV1ReferenceInfo, .pExtensionHeader = ANY(EncodeAV1ExtensionHeader)));
    return ONE(VkVideoReferenceSlotInfoKHR, .pNext = chain, 1, ONE(VkVideoPictureResourceInfoKHR, .baseArrayLayer = 1));
}

static void code_video(Gpu *gpu) {
    const PFN_vkCreateVideoSessionParametersKHR create = FUNCTION(gpu, CreateVideoSessionParametersKHR);
    const PFN_vkCmdBeginVideoCodingKHR begin = FUNCTION(gpu, CmdBeginVideoCodingKHR);
    const PFN_vkCmdControlVideoCodingKHR control = FUNCTION(gpu, CmdControlVideoCodingKHR);
    const PFN_vkCmdDecodeVideoKHR decode = FUNCTION(gpu, CmdDecodeVideoKHR);
    const PFN_vkCmdEncodeVideoKHR encode = FUNCTION(gpu, CmdEncodeVideoKHR);
    const PFN_vkCmdEndVideoCodingKHR end = FUNCTION(gpu, CmdEndVideoCodingKHR);
    const VkVideoEncodeAV1SessionParametersCreateInfoKHR av1 = {
        TYPE(VIDEO_ENCODE_AV1_SESSION_PARAMETERS_CREATE_INFO_KHR), .stdOperatingPointCount = OPERATING_POINTS};
    VkVideoSessionParametersKHR parameters;
    gpu_check(gpu, create(gpu->device, &(VkVideoSessionParametersCreateInfoKHR){.pNext = &av1}, NULL, &parameters));
    begin(gpu->commands, ONE(VkVideoBeginCodingInfoKHR, .videoSessionParameters = parameters, 1, reference_slot()));
    control(gpu->commands,
            ONE(VkVideoCodingControlInfoKHR,
                .pNext = ONE(VkVideoEncodeRateControlInfoKHR, TYPE(VIDEO_ENCODE_RATE_CONTROL_INFO_KHR), .layerCount = 1,
                             ONE(VkVideoEncodeRateControlLayerInfoKHR, .maxBitrate = 1000))));
    decode(gpu->commands,
           ONE(VkVideoDecodeInfoKHR, .pNext = pictures_to_decode(), .pSetupReferenceSlot = reference_slot()));
    encode(gpu->commands,
           ONE(VkVideoEncodeInfoKHR, .pNext = pictures_to_encode(), .referenceSlotCount = 1, reference_slot()));
    end(gpu->commands, ONE(VkVideoEndCodingInfoKHR, TYPE(VIDEO_END_CODING_INFO_KHR)));
}

/* ---- Tests ---- */

static const VrsScene *run_between_passes(void (*record)(Gpu *gpu)) {
    Gpu *gpu = start_mock_session((Gpu){0}, MOCKS, true);
    const Image target = gpu_image(gpu, (ImageInfo){0});
    const Painter painter = make_painter(gpu, (PipelineInfo){0});
    paint_pass(gpu->commands, &target, painter, 1);
    record(gpu);
    paint_pass(gpu->commands, &target, painter, 2);
    is_recorded = true;
    for (size_t i = 0; i < block_count; i++)
        memset(blocks[i].given, 0xee, blocks[i].size);
    gpu_run(gpu);
    return finish_session(gpu);
}

START_TEST(commands_are_recorded_again_as_they_were_given) {
    static void (*const works[])(Gpu *) = {trace_rays, code_video, do_vendors_work};
    setenv(VRS_CAPTURE_WHOLE_FRAMES, "1", true);
    const VrsScene *scene = run_between_passes(works[_i]);
    ck_assert(argument_count && repeated_count == argument_count);
    EXPECT_PASSES(scene, 1, 2);
    if (works[_i] == trace_rays)
        EXPECT_DECLINED(scene, "vkCmdTraceRaysKHR");
    if (works[_i] == code_video)
        EXPECT_DECLINED(scene, "vkCmdDecodeVideoKHR", "vkCmdEncodeVideoKHR");
}

static void preprocess_with_other_state(Gpu *gpu) {
    const PFN_vkCmdPreprocessGeneratedCommandsEXT generate = FUNCTION(gpu, CmdPreprocessGeneratedCommandsEXT);
    generate(gpu->commands, ONE(VkGeneratedCommandsInfoEXT, 0), gpu_commands(gpu, NULL, 0));
}

START_TEST(command_that_reads_another_command_buffer_is_not_repeated) {
    expect_problem(run_between_passes(preprocess_with_other_state), 0, "vkCmdPreprocessGeneratedCommandsEXT");
    ck_assert_uint_eq(repeated_count, 0);
}

static void read_image(Gpu *gpu, ImageInfo info) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const Layout layout =
        gpu_layout(gpu, (VkDescriptorSetLayoutCreateInfo){
                            .bindingCount = 1, &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_ALL}});
    const Image target = gpu_image(gpu, (ImageInfo){0});
    info.has_no_transfers = true;
    const VkDescriptorImageInfo image = {NULL, gpu_image(gpu, info).view, VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorSet set = gpu_set(gpu, layout, NULL);
    vk.UpdateDescriptorSets(
        gpu->device, 1, &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), NULL, set, 0, 0, 1, type, &image}, 0, NULL);
    vk.CmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout.pipeline, 0, 1, &set, 0, NULL);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(
        gpu->commands,
        gpu_pipeline(
            gpu, (PipelineInfo){
                     .fragment =
                         "layout(binding = 0, r32ui) readonly uniform uimage2D image;"
                         "layout(location = 0) out uint color; void main() { color = imageLoad(image, ivec2(0)).x; }",
                     layout}));
    vk.CmdEndRendering(gpu->commands);
}

static void read_sparse_image(Gpu *gpu) {
    read_image(gpu, (ImageInfo){.usage = STORAGE, VK_IMAGE_CREATE_SPARSE_BINDING_BIT});
}

static void read_decoded_image(Gpu *gpu) {
    read_image(gpu, (ImageInfo){.usage = STORAGE | DECODED});
}

/* By an address, so that no descriptor gives it away. */
static void query_ray(Gpu *gpu) {
    const Image target = gpu_image(gpu, (ImageInfo){0});
    next_shader = test_compile_glsl(VK_SHADER_STAGE_FRAGMENT_BIT, "#version 460\n" ONE_SHADER, false);
    gpu_begin_rendering(gpu->commands, &target, 0, NULL);
    gpu_cover(
        gpu->commands,
        gpu_pipeline(
            gpu,
            (PipelineInfo){
                .fragment =
                    "#extension GL_EXT_ray_query : require\n"
                    "layout(push_constant) uniform P { uvec2 address; }; layout(location = 0) out uint color; void main() {"
                    "rayQueryEXT query; rayQueryInitializeEXT(query, accelerationStructureEXT(address), 0, 1, vec3(0), 0, vec3(1), 1);"
                    "color = uint(rayQueryProceedEXT(query)); }"}));
    vk.CmdEndRendering(gpu->commands);
}

START_TEST(pass_is_declined_by_name_between_two_that_are_captured) {
    static const struct {
        void (*record)(Gpu *gpu);
        const char *reason;
    } cases[] = {
        {read_sparse_image, "it is sparse"}, {read_decoded_image, "it is for video"}, {query_ray, "ray queries"}};
    const VrsScene *scene = run_between_passes(cases[_i].record);
    expect_problem(scene, 1, cases[_i].reason);
    ck_assert_uint_eq(expect_exact_replay(scene, 0) + expect_exact_replay(scene, 2), 2);
}

void add_other_work_tests(TCase *tests) {
    tcase_add_loop_test(tests, commands_are_recorded_again_as_they_were_given, 0, 3);
    tcase_add_test(tests, command_that_reads_another_command_buffer_is_not_repeated);
    tcase_add_loop_test(tests, pass_is_declined_by_name_between_two_that_are_captured, 0, 3);
}
