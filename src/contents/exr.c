#include "contents/exr.h"

#include "base/error.h"
#include "base/file.h"
#include "base/util.h"

#include <openexr.h>
#include <stdlib.h>
#include <string.h>

typedef struct Output {
    char *bytes;
    size_t size, capacity;
} Output;

static int64_t write_at(exr_const_context_t context, void *user, const void *bytes, uint64_t size, uint64_t offset,
                        exr_stream_error_func_ptr_t report) {
    Output *output = user;
    if (offset + size > output->capacity) {
        char *grown = realloc(output->bytes, 2 * (offset + size));
        if (!grown)
            return -1;
        output->bytes = grown;
        output->capacity = 2 * (offset + size);
    }
    memcpy(output->bytes + offset, bytes, size);
    output->size = VRS_MAX(output->size, offset + size);
    return (int64_t)size;
}

/* The library would print it. Its result tells the same. */
static void ignore_error(exr_const_context_t context, exr_result_t result, const char *message) {}

static exr_result_t write_header(exr_context_t context, const VrsExrPicture *picture) {
    int part = 0;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(context, part, (int32_t)picture->width, (int32_t)picture->height,
                                                     EXR_COMPRESSION_ZIP);
    for (const char *channel = picture->channels; !result && *channel; channel++)
        result = exr_add_channel(context, part, (char[]){*channel, '\0'},
                                 picture->is_unsigned ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC,
                                 1, 1);
    return result ? result : exr_write_header(context);
}

static exr_result_t write_chunk(exr_context_t context, const VrsExrPicture *picture, const exr_chunk_info_t *chunk) {
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_encoding_initialize(context, 0, chunk, &encoder);
    for (int i = 0; !result && i < encoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder.channels[i];
        const size_t component = (size_t)(strchr(picture->channels, *channel->channel_name) - picture->channels);
        channel->encode_from_ptr =
            (const uint8_t *)&picture->pixels[(size_t)chunk->start_y * picture->width].uint32[component];
        channel->user_pixel_stride = sizeof *picture->pixels;
        channel->user_line_stride = (int32_t)(picture->width * sizeof *picture->pixels);
        channel->user_bytes_per_element = sizeof(uint32_t);
        channel->user_data_type = channel->data_type;
    }
    if (!result)
        result = exr_encoding_choose_default_routines(context, 0, &encoder);
    if (!result)
        result = exr_encoding_run(context, 0, &encoder);
    exr_encoding_destroy(context, &encoder);
    return result;
}

bool vrs_exr_save(const char *path, const VrsExrPicture *picture, VrsError *error) {
    Output output = {0};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &output;
    settings.write_fn = write_at;
    settings.error_handler_fn = ignore_error;
    exr_context_t context = NULL;
    exr_result_t result = exr_start_write(&context, path, EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result)
        result = write_header(context, picture);
    exr_chunk_info_t chunk = {0};
    for (int y = 0; !result && y < (int)picture->height; y += chunk.height)
        if (!(result = exr_write_scanline_chunk_info(context, 0, y, &chunk)))
            result = write_chunk(context, picture, &chunk);
    const exr_result_t finished = exr_finish(&context);
    result = result ? result : finished;
    const bool is_saved = result ? vrs_fail(error, "%s: cannot write: %s", path, exr_get_default_error_message(result))
                                 : vrs_write_file(path, output.bytes, output.size, error);
    free(output.bytes);
    return is_saved;
}
