/* The pictures that a step makes, and their values, for the viewer. A step is given by its index in `scene->passes`. */
#pragma once
#include "scene/steps.h"

#include <vrsref/play.h>

/* Its targets; and of a dispatch or a transfer, the uncompressed parts of images that it stores. */
VRS_API uint32_t vrs_tool_picture_count(const VrsScenePass *step);

/* Plays the step alone. The caller frees the texels, even if this fails. */
VRS_API bool vrs_tool_play_picture(VrsPlayer *player, const VrsScene *scene, uint32_t index, uint32_t number,
                                   const VrsPlayOptions *options, VrsPicture *picture, VrsError *error);

/* The same picture as the capturing device left it. It has no texels if the scene does not store it. */
VRS_API bool vrs_tool_stored_picture(const VrsScene *scene, uint32_t index, uint32_t number, VrsPicture *picture,
                                     VrsError *error);

typedef struct VrsValueType {
    const char *format;
    uint32_t components; /* up to the last that it has; 0 if the reference does not know the format */
    bool is_integer;
    bool is_float_color; /* of three or more components, which mostly hold linear light */
} VrsValueType;
VRS_API VrsValueType vrs_tool_value_type(const VrsPicture *picture);

/* Of `count` texels from the `first` on, in a picture that has components. sRGB stays encoded. */
enum { VRS_MOST_VALUES = 256 };
VRS_API void vrs_tool_read_values(const VrsPicture *picture, size_t first, uint32_t count, double (*values)[4]);

/* As vrs_find_frame. */
VRS_API bool vrs_tool_find_frame(const VrsScene *scene, uint32_t frame, VrsFrameSteps *steps, VrsError *error);
