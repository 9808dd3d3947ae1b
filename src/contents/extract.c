/* A folder for each step, with its inputs and results as files that other tools open. */
#include "base/error.h"
#include "base/file.h"
#include "base/png.h"
#include "base/util.h"
#include "contents/exr.h"
#include "contents/rates.h"
#include "contents/selection.h"
#include "contents/stored.h"
#include "contents/texels.h"
#include "scene/steps.h"

#include <ctype.h>
#include <dirent.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RGBA = 4, ALPHA = 3, LONGEST_NAME = 64, PIXELS_PER_RATE_TEXEL = 8 };

typedef struct Extractor {
    const VrsScene *scene;
    VrsExtraction *request;
    const VrsScenePass *step; /* NULL for the scene's shared objects */
    char folder[PATH_MAX];
    json_t *written; /* from a stored file and how it is read, to the path that it was saved at */
    VrsError *error;
} Extractor;

typedef struct Name {
    char text[2 * LONGEST_NAME];
} Name;

__attribute__((format(printf, 2, 3))) static void append(Name *name, const char *format, ...) {
    const size_t used = strlen(name->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name->text + used, sizeof name->text - used, format, arguments);
    va_end(arguments);
}

/* Only ASCII letters and digits of a user's name reach a path. */
static void append_word(Name *name, const char *text) {
    bool needs_gap = true;
    for (size_t i = 0; text && text[i] && i < LONGEST_NAME; i++) {
        const bool is_kept = isascii(text[i]) && isalnum(text[i]);
        if (is_kept)
            append(name, "%s%c", needs_gap ? "-" : "", text[i]);
        needs_gap = !is_kept;
    }
}

static Name name_of(const VrsStored *stored) {
    Name name = {""};
    append(&name, "%s", stored->is_result ? "result" : stored->kind == VRS_STORED_SHADER ? "code" : "input");
    append_word(&name, stored->object->name);
    if (stored->offset)
        append(&name, "-at-%llu", (unsigned long long)stored->offset);
    if (stored->subresource.aspectMask == VK_IMAGE_ASPECT_STENCIL_BIT)
        append(&name, "-stencil");
    if (stored->subresource.mipLevel)
        append(&name, "-level-%u", stored->subresource.mipLevel);
    if (stored->subresource.baseArrayLayer)
        append(&name, "-layer-%u", stored->subresource.baseArrayLayer);
    return name;
}

/* A name that is taken gets a number. */
static bool new_path(Extractor *extractor, const char *name, const char *extension, char path[PATH_MAX]) {
    Name number = {""};
    for (uint32_t taken = 1;; taken++) {
        if (snprintf(path, PATH_MAX, "%s/%s%s.%s", extractor->folder, name, number.text, extension) >= PATH_MAX)
            return vrs_fail(extractor->error, "%.200s: the path is too long", extractor->folder);
        if (access(path, F_OK) != 0)
            break;
        snprintf(number.text, sizeof number.text, "~%u", taken + 1);
    }
    extractor->request->files++;
    return true;
}

static bool save_bytes(Extractor *extractor, const VrsStored *stored) {
    char path[PATH_MAX];
    void *bytes = malloc(stored->data->size + 1);
    const bool is_saved = (bytes || vrs_fail_memory(extractor->error)) &&
                          vrs_scene_read_data(extractor->scene, stored->data, bytes, extractor->error) &&
                          new_path(extractor, name_of(stored).text, "bin", path) &&
                          vrs_write_file(path, bytes, stored->data->size, extractor->error);
    free(bytes);
    return is_saved;
}

static bool save_shader(Extractor *extractor, const VrsStored *stored) {
    char path[PATH_MAX];
    Name name = name_of(stored);
    append(&name, ".%s", vrs_stage_suffix(vrs_shader_stages(extractor->scene, extractor->step, stored->object)));
    size_t count = 0;
    uint32_t *words = vrs_scene_read_shader(extractor->scene, stored->object, &count, extractor->error);
    const bool is_saved = words && new_path(extractor, name.text, "spv", path) &&
                          vrs_write_file(path, words, count * sizeof *words, extractor->error);
    free(words);
    return is_saved;
}

static bool fits_png(const VrsFormat *format) {
    for (uint32_t c = 0; c < RGBA; c++)
        if (format->layout.fields[c].bits > CHAR_BIT)
            return false;
    return format->numeric == VRS_NUMERIC_UNORM || format->numeric == VRS_NUMERIC_UINT;
}

static bool has_component(const VrsFormat *format, uint32_t component) {
    return format->layout.fields[component].coding != VRS_CODING_ABSENT;
}

/* One component alone is grey. The bytes replace the values. */
static bool save_png(const char *path, const VrsFormat *format, VkClearColorValue *values, uint32_t width,
                     uint32_t height, VrsError *error) {
    uint8_t *rgba = (uint8_t *)values;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        const VkClearColorValue value = values[i];
        for (uint32_t c = 0; c < RGBA; c++) {
            const uint32_t source = c == ALPHA || has_component(format, 1) ? c : 0;
            rgba[i * RGBA + c] = c == ALPHA && !has_component(format, ALPHA) ? UINT8_MAX
                                 : format->numeric == VRS_NUMERIC_UINT
                                     ? (uint8_t)value.uint32[source]
                                     : (uint8_t)lroundf(value.float32[source] * UINT8_MAX);
        }
    }
    return vrs_png_save(path, rgba, width, height, error);
}

/* OpenEXR has no signed integers, so those become floats. */
static bool save_exr(const char *path, const VrsFormat *format, VkClearColorValue *values, uint32_t width,
                     uint32_t height, VrsError *error) {
    for (size_t i = 0; format->numeric == VRS_NUMERIC_SINT && i < (size_t)width * height; i++)
        for (uint32_t c = 0; c < RGBA; c++)
            values[i].float32[c] = (float)values[i].int32[c];
    const char *channels = has_component(format, ALPHA) ? "RGBA" : has_component(format, 1) ? "RGB" : "Y";
    return vrs_exr_save(path, &(VrsExrPicture){width, height, channels, format->numeric == VRS_NUMERIC_UINT, values},
                        error);
}

static bool save_sample(const VrsStoredTexels *texels, uint32_t sample, const char *path, VrsError *error) {
    const uint32_t width = texels->extent.width, rows = vrs_texel_rows(texels);
    VkClearColorValue *values = calloc((size_t)width * rows, sizeof *values);
    if (!values)
        return vrs_fail_memory(error);
    for (uint32_t row = 0; row < rows; row++)
        vrs_decode_texel_row(texels, sample, row, values + (size_t)row * width);
    const bool is_saved =
        (fits_png(&texels->format) ? save_png : save_exr)(path, &texels->format, values, width, rows, error);
    free(values);
    return is_saved;
}

/* A shadow map or a texture is in dozens of steps. After the first, it is a further name for the same file. */
static bool save_or_link(Extractor *extractor, const VrsStored *stored, const VrsStoredTexels *texels, uint32_t sample,
                         const char *path) {
    char key[sizeof(Name) + PATH_MAX];
    snprintf(key, sizeof key, "%d %u %u %u %u %u %s", texels->format.format, texels->extent.width,
             texels->extent.height, vrs_texel_rows(texels), texels->samples, sample,
             stored->data->file ? stored->data->file : path);
    const char *earlier = json_string_value(json_object_get(extractor->written, key));
    return (earlier && link(earlier, path) == 0) ||
           (save_sample(texels, sample, path, extractor->error) &&
            (json_object_set_new_nocheck(extractor->written, key, json_string_nocheck(path)) == 0 ||
             vrs_fail_memory(extractor->error)));
}

static bool save_image(Extractor *extractor, const VrsStored *stored) {
    const VkImageCreateInfo *image = &stored->object->image->info;
    if (!vrs_can_read_texels(image, &stored->subresource))
        return save_bytes(extractor, stored);
    VrsStoredTexels texels;
    bool is_saved =
        vrs_read_texels(extractor->scene, image, &stored->subresource, stored->data, &texels, extractor->error);
    for (uint32_t sample = 0; is_saved && sample < texels.samples; sample++) {
        char path[PATH_MAX];
        Name name = name_of(stored);
        if (texels.samples > 1)
            append(&name, "-sample-%u", sample);
        is_saved = new_path(extractor, name.text, fits_png(&texels.format) ? "png" : "exr", path) &&
                   save_or_link(extractor, stored, &texels, sample, path);
    }
    free(texels.bytes);
    return is_saved;
}

static bool save_stored(void *user, const VrsStored *stored) {
    switch (stored->kind) {
    case VRS_STORED_IMAGE: return save_image(user, stored);
    case VRS_STORED_BUFFER: return save_bytes(user, stored);
    case VRS_STORED_SHADER: return save_shader(user, stored);
    default: return true; /* a measurement is saved as a map of rates */
    }
}

static bool save_rates(Extractor *extractor, const char *name, const VrsRateGrid *grid, uint32_t scale) {
    if (!grid->records)
        return true;
    char path[PATH_MAX];
    VrsRateGrid large = {{grid->extent.width * scale, grid->extent.height * scale, grid->extent.depth}};
    if (!(large.records = calloc(vrs_rate_grid_size(&large), sizeof *large.records)))
        return vrs_fail_memory(extractor->error);
    for (size_t i = 0; i < vrs_rate_grid_size(&large); i++)
        large.records[i] =
            grid->records[i / large.extent.width / scale * grid->extent.width + i % large.extent.width / scale];
    const bool is_saved = new_path(extractor, name, "png", path) &&
                          vrs_rate_map_save_png(large.records, large.extent, path, extractor->error);
    free(large.records);
    return is_saved;
}

static bool enter_folder(Extractor *extractor, const char *name) {
    snprintf(extractor->folder, sizeof extractor->folder, "%s/%s", extractor->request->folder, name);
    return vrs_make_folders(extractor->folder, extractor->error);
}

static void warn_of_gap(const Extractor *extractor, const VrsChosenStep *chosen) {
    VrsStepTitle title;
    if (chosen->step == VRS_ALL)
        snprintf(title.text, sizeof title.text, "pass %u", chosen->pass);
    else
        title = vrs_step_title(extractor->scene, chosen->step);
    VrsError warning;
    vrs_fail(&warning, "%s gets no files, as the capture lacks it: %s", title.text, chosen->work->problem);
    extractor->request->warn(warning.message);
}

static bool save_step(Extractor *extractor, const VrsChosenStep *chosen) {
    const VrsScenePass *step = extractor->step = chosen->work;
    if (step->problem && extractor->request->warn)
        warn_of_gap(extractor, chosen);
    if (step->problem)
        return true;
    Name name = {""};
    if (chosen->step != VRS_ALL)
        append(&name, "step-%04u-", chosen->step);
    append(&name, "%s", vrs_step_kind_name(step->kind));
    if (chosen->pass != VRS_ALL)
        append(&name, "-%03u", chosen->pass);
    append_word(&name, chosen->pass == VRS_ALL ? step->name : vrs_given_pass_name(extractor->scene, chosen->pass));
    VrsRateGrid asked = {0}, measured = {0};
    const bool is_saved = enter_folder(extractor, name.text) && vrs_each_input(step->objects, save_stored, extractor) &&
                          vrs_each_result(step, save_stored, extractor) &&
                          vrs_read_asked_rates(extractor->scene, step, &asked, extractor->error) &&
                          save_rates(extractor, "rates-asked", &asked, PIXELS_PER_RATE_TEXEL) &&
                          vrs_read_measured_rates(extractor->scene, chosen->pass, &measured, extractor->error) &&
                          save_rates(extractor, "rates-measured", &measured, 1);
    free(asked.records);
    free(measured.records);
    return is_saved;
}

/* So no file is replaced, and none of an earlier run passes for this one's. */
static bool is_new_or_empty(const char *path, VrsError *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return true;
    const struct dirent *entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        entry = readdir(folder);
    const bool is_empty = !entry;
    closedir(folder);
    return is_empty || vrs_fail(error, "%s: is not empty; name a new folder", path);
}

bool vrs_tool_extract(const VrsScene *scene, VrsExtraction *extraction, VrsError *error) {
    Extractor extractor = {scene, extraction, .written = json_object(), .error = error};
    uint32_t count = 0;
    VrsChosenStep *steps = vrs_choose_steps(scene, extraction->selection, &count, error);
    extraction->files = 0;
    bool is_saved = steps && is_new_or_empty(extraction->folder, error) &&
                    vrs_make_folders(extraction->folder, error) &&
                    (!scene->objects ||
                     (enter_folder(&extractor, "shared") && vrs_each_input(scene->objects, save_stored, &extractor)));
    for (uint32_t i = 0; is_saved && i < count; i++) {
        is_saved = save_step(&extractor, &steps[i]);
        if (extraction->progress)
            extraction->progress(extraction->user, i + 1, count);
    }
    free(steps);
    json_decref(extractor.written);
    return is_saved;
}
