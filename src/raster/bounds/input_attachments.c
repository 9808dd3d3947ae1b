#include "raster/bounds/input_attachments.h"

#include "raster/bounds/planes.h"

#include <math.h>
#include <string.h>

/* Beyond so many different ones in a batch, an origin stands for others too. */
static uint32_t name_origin(VrsBoundsThread *thread, VrsSampleOrigin origin) {
    uint32_t index = 0;
    origin.components = 0;
    while (index < thread->origin_count && memcmp(&thread->origins[index], &origin, sizeof origin) != 0)
        index++;
    if (index == thread->origin_count && index < VRS_BATCH_ORIGINS)
        thread->origins[thread->origin_count++] = origin;
    return (origin.is_undefined ? VRS_ORIGIN_UNDEFINED : 0) | VRS_TAG_ATTACHMENT | index % VRS_BATCH_ORIGINS;
}

static VkOffset3D pixel_of(const VrsBoundsThread *thread, uint32_t lane) {
    const VkRect2D area = thread->tile->area;
    const int32_t right = area.offset.x + (int32_t)area.extent.width - 1;
    const int32_t bottom = area.offset.y + (int32_t)area.extent.height - 1;
    return (VkOffset3D){VRS_CLAMP((int32_t)thread->batch->x.f[lane], area.offset.x, right),
                        VRS_CLAMP((int32_t)thread->batch->y.f[lane], area.offset.y, bottom),
                        (int32_t)thread->tile->layer};
}

/* Where each lane's texel lies in planes of one word, as a count of lanes. */
static void locate_texels(const VrsBoundsThread *thread, uint32_t samples, const VrsRow *sample, VrsRow *places) {
    *places = (VrsRow){0};
    for (uint32_t lane = 0; lane < 4 * thread->batch->quad_count; lane++) {
        const VkOffset3D pixel = pixel_of(thread, lane);
        const uint32_t x = (uint32_t)pixel.x % VRS_TILE_SIZE, y = (uint32_t)pixel.y % VRS_TILE_SIZE;
        places->u[lane] =
            (vrs_cell_at(x, y) * samples + (sample ? sample->u[lane] % samples : 0)) * VRS_LANES + vrs_lane_at(x, y);
    }
}

/* False unless the device's own texel is known in each lane. */
static bool gather_from_device(const VrsBoundsThread *thread, const VrsKeptAttachment *kept, const VrsRow *sample,
                               VrsRow words[VRS_TEXEL_WORDS]) {
    const VrsBoundsRequest *request = &thread->pass->request;
    if (!request->read)
        return false;
    memset(words, 0, VRS_TEXEL_WORDS * sizeof *words);
    for (uint32_t lane = 0; lane < 4 * thread->batch->quad_count; lane++) {
        const uint8_t *texel = request->read(request->user, &kept->name, pixel_of(thread, lane),
                                             sample ? sample->u[lane] % kept->surface.samples : 0);
        if (!texel)
            return false;
        uint32_t packed[VRS_TEXEL_WORDS] = {0};
        memcpy(packed, texel, kept->name.format->bytes);
        for (uint32_t word = 0; word < VRS_TEXEL_WORDS; word++)
            words[word].u[lane] = packed[word];
    }
    return true;
}

static void gather(const VrsPlanes *planes, const VrsRow *places, VrsRow *words) {
    for (uint32_t word = 0; word < planes->words; word++)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            words[word].u[lane] =
                planes->rows[places->u[lane] / VRS_LANES * planes->words + word].u[places->u[lane] % VRS_LANES];
}

/* With what decoding fixed point may be off by. */
static void read_end(const VrsBoundsThread *thread, const VrsFormat *format, const VrsRow *words, float side,
                     VrsRow *const ends[4]) {
    VrsRow values[4];
    vrs_format_decode(thread->pass->subpass->isa, format, words, (VrsRow *const[])VRS_FOUR_ROWS(values), VRS_LANES);
    for (int n = 0; n < 4; n++)
        for (uint32_t lane = 0; ends[n] && lane < VRS_LANES; lane++) {
            const float value = values[n].f[lane], size = fabsf(value);
            const float end =
                value +
                (format->numeric != VRS_NUMERIC_FLOAT && size != 1 ? side * size * VRS_FIXED_FUNCTION_ERROR : 0);
            if (vrs_format_is_integer(format))
                ends[n]->u[lane] = values[n].u[lane];
            else
                ends[n]->f[lane] = isnan(end) ? side * INFINITY : end;
        }
}

void vrs_widen_attachment(VrsBatch *shader, const VrsTexture *texture, const VrsRow *sample, VrsRow *const low[4],
                          VrsRow *const high[4], VrsRow *const origin[4]) {
    VrsBoundsThread *thread = (VrsBoundsThread *)shader;
    const VrsKeptAttachment *kept = texture && texture->data ? thread->pass->kept : NULL;
    while (kept && kept->surface.data != texture->data + (size_t)texture->first[0] * texture->element_bytes)
        kept = kept->next;
    if (!kept)
        return;
    VrsRow words[VRS_TEXEL_WORDS];
    if (gather_from_device(thread, kept, sample, words)) {
        read_end(thread, kept->name.format, words, -1, low);
        read_end(thread, kept->name.format, words, 1, high);
        return;
    }
    const VrsTileRanges *ranges = vrs_find_ranges(thread, kept);
    VrsRow places, origins[2] = {0};
    locate_texels(thread, kept->surface.samples, sample, &places);
    if (ranges && ranges->low.rows) {
        gather(&ranges->low, &places, words);
        read_end(thread, kept->name.format, words, -1, low);
        gather(&ranges->high, &places, words);
        read_end(thread, kept->name.format, words, 1, high);
    }
    if (ranges && ranges->origins.rows)
        gather(&ranges->origins, &places, origins);
    for (uint32_t lane = 0; !ranges && kept->starts_undefined && lane < VRS_LANES; lane++)
        vrs_store_origin(origins->u + lane, (VrsSampleOrigin){0, 15, VRS_FROM_LOAD_OP, true});
    VRS_EACH_BIT(lane, thread->pass->kernels->nonzero(&origins[1], UINT32_MAX) & shader->lanes) {
        const VrsSampleOrigin found = vrs_load_origin(origins->u + lane);
        VRS_EACH_BIT(n, found.components) {
            if (origin[n])
                origin[n]->u[lane] = name_origin(thread, found);
        }
    }
}
