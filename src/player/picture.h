/* A picture's texels as colours. */
#pragma once
#include "image/format.h"

#include <vrsref/picture.h>

/* The format of the picture's one aspect, or NULL if the reference does not know it. */
const VrsFormat *vrs_picture_format(const VrsPicture *picture);

/* What vrs_picture_save_png saves: width * height * layers pixels. The picture has a vrs_picture_format. */
void vrs_picture_to_rgba8(const VrsPicture *picture, uint8_t *rgba);
