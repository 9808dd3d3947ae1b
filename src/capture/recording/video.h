/* For the generated code: copies of what the video codecs' own structs point to, which vk.xml does not describe. */
#pragma once
#include "capture/recording/command_buffer.h"

extern const VrsHook vrs_video_hooks[];

void vrs_prepare_VkVideoBeginCodingInfoKHR(VrsRecording *recording, VkVideoBeginCodingInfoKHR *begin);

/* Each takes a shallow copy, and replaces what it points to with copies. */
#define VRS_DEEPEN(Type) void vrs_deepen_##Type(VrsRecording *recording, void *shallow)
VRS_DEEPEN(StdVideoH264SequenceParameterSet);
VRS_DEEPEN(StdVideoH264PictureParameterSet);
VRS_DEEPEN(StdVideoEncodeH264PictureInfo);
VRS_DEEPEN(StdVideoEncodeH264SliceHeader);
VRS_DEEPEN(StdVideoH265VideoParameterSet);
VRS_DEEPEN(StdVideoH265SequenceParameterSet);
VRS_DEEPEN(StdVideoH265PictureParameterSet);
VRS_DEEPEN(StdVideoEncodeH265PictureInfo);
VRS_DEEPEN(StdVideoEncodeH265SliceSegmentHeader);
VRS_DEEPEN(StdVideoDecodeVP9PictureInfo);
VRS_DEEPEN(StdVideoAV1SequenceHeader);
VRS_DEEPEN(StdVideoDecodeAV1PictureInfo);
VRS_DEEPEN(StdVideoEncodeAV1PictureInfo);
VRS_DEEPEN(StdVideoEncodeAV1ReferenceInfo);
