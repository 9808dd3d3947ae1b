#include "driver/present/frame_stream.h"

#include "base/environment.h"
#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

static void write_frame(FILE *stream, const VrsSurface *image) {
    int red = image->format == VK_FORMAT_B8G8R8A8_UNORM || image->format == VK_FORMAT_B8G8R8A8_SRGB ? 2 : 0;
    fprintf(stream, "P6\n%u %u\n255\n", image->width, image->height);
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            const uint8_t *texel = vrs_surface_texel(image, x, y, 0, 0);
            putc_unlocked(texel[red], stream);
            putc_unlocked(texel[1], stream);
            putc_unlocked(texel[2 - red], stream);
        }
}

const char *vrs_frame_stream_path(void) {
    return vrs_variable("VRSREF_FRAME_STREAM");
}

bool vrs_frame_stream_append(const char *path, const VrsSurface *image, VrsError *error) {
    FILE *stream = fopen(path, "abe");
    if (stream) {
        flock(fileno(stream), LOCK_EX); /* several threads or processes may present */
        write_frame(stream, image);
        bool written = !ferror(stream);
        if (fclose(stream) == 0 && written)
            return true;
    }
    return vrs_fail(error, "VRSREF_FRAME_STREAM: %s: %s", path, strerror(errno));
}
