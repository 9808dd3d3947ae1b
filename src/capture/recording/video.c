/* Which pointers count, and how long their arrays are, is in each codec's sections of the chapter "Video Coding". */
#include "capture/recording/video.h"

/* Where `is_read` is false the pointer may dangle. It then gets zeros, as a driver may look all the same. */
static void *keep_if(VrsRecording *recording, bool is_read, const void *source, size_t count, size_t size) {
    if (is_read || !source || !count)
        return vrs_keep(recording, source, count, size);
    void *zeros = vrs_tape_take(&recording->tape, count * size);
    if (!zeros)
        vrs_run_out(recording);
    return zeros ? memset(zeros, 0, count * size) : NULL;
}

/* These replace the pointer, and give the copy. */
#define KEEP_ARRAY_IF(is_read, pointer, count)                                                                         \
    ((void *)((pointer) = keep_if(recording, is_read, pointer, count, sizeof *(pointer))))
#define KEEP_ARRAY(pointer, count) KEEP_ARRAY_IF(true, pointer, count)
#define KEEP_IF(is_read, pointer) KEEP_ARRAY_IF(is_read, pointer, 1)
#define KEEP(pointer) KEEP_IF(true, pointer)

/* ---- H.264 ---- */

VRS_DEEPEN(StdVideoH264SequenceParameterSet) {
    StdVideoH264SequenceParameterSet *set = shallow;
    KEEP_ARRAY(set->pOffsetForRefFrame, set->num_ref_frames_in_pic_order_cnt_cycle);
    KEEP_IF(set->flags.seq_scaling_matrix_present_flag, set->pScalingLists);
    StdVideoH264SequenceParameterSetVui *vui =
        KEEP_IF(set->flags.vui_parameters_present_flag, set->pSequenceParameterSetVui);
    if (vui)
        KEEP_IF(vui->flags.nal_hrd_parameters_present_flag || vui->flags.vcl_hrd_parameters_present_flag,
                vui->pHrdParameters);
}

VRS_DEEPEN(StdVideoH264PictureParameterSet) {
    StdVideoH264PictureParameterSet *set = shallow;
    KEEP_IF(set->flags.pic_scaling_matrix_present_flag, set->pScalingLists);
}

VRS_DEEPEN(StdVideoEncodeH264PictureInfo) {
    StdVideoEncodeH264PictureInfo *picture = shallow;
    StdVideoEncodeH264ReferenceListsInfo *lists = KEEP(picture->pRefLists);
    if (!lists)
        return;
    KEEP_ARRAY(lists->pRefList0ModOperations, lists->refList0ModOpCount);
    KEEP_ARRAY(lists->pRefList1ModOperations, lists->refList1ModOpCount);
    KEEP_ARRAY(lists->pRefPicMarkingOperations, lists->refPicMarkingOpCount);
}

VRS_DEEPEN(StdVideoEncodeH264SliceHeader) {
    StdVideoEncodeH264SliceHeader *header = shallow;
    KEEP(header->pWeightTable);
}

/* ---- H.265 ---- */

static void deepen_hrd(VrsRecording *recording, StdVideoH265HrdParameters *hrd, uint32_t sub_layers) {
    if (!hrd)
        return;
    KEEP_ARRAY_IF(hrd->flags.nal_hrd_parameters_present_flag, hrd->pSubLayerHrdParametersNal, sub_layers);
    KEEP_ARRAY_IF(hrd->flags.vcl_hrd_parameters_present_flag, hrd->pSubLayerHrdParametersVcl, sub_layers);
}

VRS_DEEPEN(StdVideoH265VideoParameterSet) {
    StdVideoH265VideoParameterSet *set = shallow;
    KEEP(set->pDecPicBufMgr);
    KEEP(set->pProfileTierLevel);
    deepen_hrd(recording, KEEP(set->pHrdParameters), set->vps_max_sub_layers_minus1 + 1);
}

VRS_DEEPEN(StdVideoH265SequenceParameterSet) {
    StdVideoH265SequenceParameterSet *set = shallow;
    KEEP(set->pProfileTierLevel);
    KEEP(set->pDecPicBufMgr);
    KEEP_IF(set->flags.sps_scaling_list_data_present_flag, set->pScalingLists);
    KEEP_ARRAY(set->pShortTermRefPicSet, set->num_short_term_ref_pic_sets);
    KEEP_IF(set->flags.long_term_ref_pics_present_flag, set->pLongTermRefPicsSps);
    KEEP_IF(set->flags.sps_palette_predictor_initializers_present_flag, set->pPredictorPaletteEntries);
    StdVideoH265SequenceParameterSetVui *vui =
        KEEP_IF(set->flags.vui_parameters_present_flag, set->pSequenceParameterSetVui);
    if (vui)
        deepen_hrd(recording, KEEP(vui->pHrdParameters), set->sps_max_sub_layers_minus1 + 1);
}

VRS_DEEPEN(StdVideoH265PictureParameterSet) {
    StdVideoH265PictureParameterSet *set = shallow;
    KEEP_IF(set->flags.pps_scaling_list_data_present_flag, set->pScalingLists);
    KEEP_IF(set->flags.pps_palette_predictor_initializers_present_flag, set->pPredictorPaletteEntries);
}

/* Vulkan has the short-term set count where its flag is set, and H.265 where it is not. */
VRS_DEEPEN(StdVideoEncodeH265PictureInfo) {
    StdVideoEncodeH265PictureInfo *picture = shallow;
    KEEP(picture->pRefLists);
    KEEP(picture->pShortTermRefPicSet);
    KEEP(picture->pLongTermRefPics);
}

VRS_DEEPEN(StdVideoEncodeH265SliceSegmentHeader) {
    StdVideoEncodeH265SliceSegmentHeader *header = shallow;
    KEEP(header->pWeightTable);
}

/* ---- VP9 and AV1 ---- */

VRS_DEEPEN(StdVideoDecodeVP9PictureInfo) {
    StdVideoDecodeVP9PictureInfo *picture = shallow;
    KEEP(picture->pColorConfig);
    KEEP(picture->pLoopFilter);
    KEEP_IF(picture->flags.segmentation_enabled, picture->pSegmentation);
}

VRS_DEEPEN(StdVideoAV1SequenceHeader) {
    StdVideoAV1SequenceHeader *header = shallow;
    KEEP(header->pColorConfig);
    KEEP_IF(header->flags.timing_info_present_flag, header->pTimingInfo);
}

static void deepen_tiles(VrsRecording *recording, StdVideoAV1TileInfo *tiles, bool decodes) {
    if (!tiles)
        return;
    const bool has_sizes = decodes || !tiles->flags.uniform_tile_spacing_flag;
    KEEP_ARRAY_IF(decodes, tiles->pMiColStarts, tiles->TileCols);
    KEEP_ARRAY_IF(decodes, tiles->pMiRowStarts, tiles->TileRows);
    KEEP_ARRAY_IF(has_sizes, tiles->pWidthInSbsMinus1, tiles->TileCols);
    KEEP_ARRAY_IF(has_sizes, tiles->pHeightInSbsMinus1, tiles->TileRows);
}

VRS_DEEPEN(StdVideoDecodeAV1PictureInfo) {
    StdVideoDecodeAV1PictureInfo *picture = shallow;
    deepen_tiles(recording, KEEP(picture->pTileInfo), true);
    KEEP(picture->pQuantization);
    KEEP_IF(picture->flags.segmentation_enabled, picture->pSegmentation);
    KEEP(picture->pLoopFilter);
    KEEP(picture->pCDEF);
    KEEP_IF(picture->flags.UsesLr, picture->pLoopRestoration);
    KEEP(picture->pGlobalMotion);
    KEEP(picture->pFilmGrain);
}

VRS_DEEPEN(StdVideoEncodeAV1PictureInfo) {
    StdVideoEncodeAV1PictureInfo *picture = shallow;
    deepen_tiles(recording, KEEP(picture->pTileInfo), false);
    KEEP(picture->pQuantization);
    KEEP_IF(picture->flags.segmentation_enabled, picture->pSegmentation);
    KEEP(picture->pLoopFilter);
    KEEP(picture->pCDEF);
    KEEP_IF(picture->flags.UsesLr, picture->pLoopRestoration);
    KEEP(picture->pGlobalMotion);
    KEEP(picture->pExtensionHeader);
    KEEP_ARRAY_IF(picture->flags.buffer_removal_time_present_flag, picture->pBufferRemovalTimes,
                  recording->operating_points);
}

VRS_DEEPEN(StdVideoEncodeAV1ReferenceInfo) {
    StdVideoEncodeAV1ReferenceInfo *reference = shallow;
    KEEP(reference->pExtensionHeader);
}

/* ---- Session parameters, whose detail is their count of AV1 operating points ---- */

void vrs_prepare_VkVideoBeginCodingInfoKHR(VrsRecording *recording, VkVideoBeginCodingInfoKHR *begin) {
    VrsLayerDevice *device = recording->device;
    pthread_mutex_lock(&device->lock);
    const VrsTracked *parameters = VRS_LOOK_UP(device, VIDEO_SESSION_PARAMETERS_KHR, begin->videoSessionParameters);
    recording->operating_points = parameters ? *(const uint32_t *)parameters->detail : 0;
    pthread_mutex_unlock(&device->lock);
    if (begin->videoSessionParameters && !parameters)
        vrs_spoil(recording, VRS_OUT_OF_MEMORY);
}

static VkResult create_parameters(VkDevice handle, const VkVideoSessionParametersCreateInfoKHR *info,
                                  const VkAllocationCallbacks *allocator, VkVideoSessionParametersKHR *parameters) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateVideoSessionParametersKHR(handle, info, allocator, parameters);
    if (result != VK_SUCCESS)
        return result;
    const VkVideoEncodeAV1SessionParametersCreateInfoKHR *av1 =
        VRS_FIND(info, VIDEO_ENCODE_AV1_SESSION_PARAMETERS_CREATE_INFO_KHR);
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object =
        vrs_track(device, VK_OBJECT_TYPE_VIDEO_SESSION_PARAMETERS_KHR, VRS_HANDLE_BITS(*parameters), sizeof(uint32_t));
    if (object && av1)
        *(uint32_t *)object->detail = av1->stdOperatingPointCount;
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

VRS_DESTROY_HOOK(destroy_parameters, VideoSessionParametersKHR, VIDEO_SESSION_PARAMETERS_KHR)

const VrsHook vrs_video_hooks[] = {
    VRS_HOOK(CreateVideoSessionParametersKHR, create_parameters),
    VRS_HOOK(DestroyVideoSessionParametersKHR, destroy_parameters),
    {0},
};
