#include "base/util.h"
#include "mutate.h"
#include "scene/files.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { LARGEST_FILE = 1 << 20, ROOM_TO_GROW = 4096, HEADER_BYTES = 16, FASTEST_COMPRESSION = 1 };

/* How often a file is changed. GLSL never is, as that would test glslang. */
static unsigned weight_of(const char *name) {
    static const struct {
        const char *ending;
        unsigned weight;
    } kinds[] = {{"profile.json", 2}, {".json", 16}, {".bin", 8}, {".spv", 3},
                 {".planes", 1},      {".raw", 1},   {".png", 1}};
    for (size_t n = 0; name && n < VRS_COUNT(kinds); n++)
        if (vrs_name_ends_with(name, kinds[n].ending))
            return kinds[n].weight;
    return 0;
}

/* Negative if there is none. */
static zip_int64_t choose_file(zip_t *zip, unsigned *seed) {
    zip_int64_t chosen = -1;
    unsigned total = 0;
    for (zip_int64_t n = 0; n < zip_get_num_entries(zip, 0); n++) {
        const unsigned weight = weight_of(zip_get_name(zip, n, 0));
        if (weight && rand_r(seed) % (total += weight) < weight)
            chosen = n;
    }
    return chosen;
}

/* Texels, buffers and runs of measured rates must keep their size. */
static size_t mutate_data(uint8_t *bytes, size_t size, unsigned *seed) {
    const size_t first = size && rand_r(seed) % 4 ? rand_r(seed) % size : 0,
                 count = VRS_MIN(size - first, HEADER_BYTES);
    if (count)
        LLVMFuzzerMutate(bytes + first, count, count);
    return size;
}

static void mutate_file(zip_t *zip, zip_int64_t index, unsigned *seed) {
    zip_stat_t about;
    if (index < 0 || zip_stat_index(zip, index, 0, &about) != 0 || about.size > LARGEST_FILE)
        return;
    const size_t capacity = about.size + ROOM_TO_GROW;
    uint8_t *bytes = calloc(1, capacity);
    zip_file_t *file = zip_fopen_index(zip, index, 0);
    if (file) {
        zip_fread(file, bytes, about.size);
        zip_fclose(file);
    }
    const size_t size = vrs_name_ends_with(about.name, ".json")  ? mutate_json_text(bytes, about.size, capacity, seed)
                        : vrs_name_ends_with(about.name, ".spv") ? mutate_spirv(bytes, about.size, capacity, seed)
                                                                 : mutate_data(bytes, about.size, seed);
    zip_source_t *source = zip_source_buffer(zip, bytes, size, size != 0);
    if (!size) /* libzip would not free an empty buffer */
        free(bytes);
    if (zip_file_replace(zip, index, source, 0) != 0)
        zip_source_free(source);
    zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, FASTEST_COMPRESSION);
    zip_file_set_mtime(zip, index, about.mtime, 0); /* so that a seed gives the same inputs each time */
}

/* Negative if it does not fit. */
static zip_int64_t read_whole(zip_source_t *source, uint8_t *data, size_t capacity) {
    zip_stat_t about;
    if (zip_source_stat(source, &about) != 0 || about.size > capacity || zip_source_open(source) != 0)
        return -1;
    const zip_int64_t size = zip_source_read(source, data, about.size);
    zip_source_close(source);
    return size;
}

size_t mutate_zip(uint8_t *data, size_t size, size_t capacity, const char *const *comments, size_t comment_count,
                  unsigned *seed) {
    zip_source_t *source = zip_source_buffer_create(memcpy(malloc(size), data, size), size, true, NULL);
    zip_t *zip = zip_open_from_source(source, 0, NULL);
    zip_int64_t written = -1;
    if (zip) {
        zip_source_keep(source);
        const char *comment = comments[rand_r(seed) % comment_count];
        if (rand_r(seed) % 8 == 0)
            zip_set_archive_comment(zip, comment, strlen(comment));
        else
            mutate_file(zip, choose_file(zip, seed), seed);
        if (zip_close(zip) == 0)
            written = read_whole(source, data, capacity);
        else
            zip_discard(zip);
    }
    zip_source_free(source);
    return written > 0 ? (size_t)written : LLVMFuzzerMutate(data, size, capacity);
}
