#include "contents/rates.h"

#include "base/error.h"
#include "contents/texels.h"
#include "measure/measurement.h"
#include "scene/steps.h"

#include <stdlib.h>

static VrsPixelRecord record_of(uint32_t draw, VrsRate rate) {
    return (VrsPixelRecord){draw, .width = rate.width, .height = rate.height, .invocations = rate.invocations};
}

static bool read_part(const VrsScene *scene, const VrsScenePass *pass, const VrsObject *view, const VrsImagePart *part,
                      VrsRateGrid *grid, VrsError *error) {
    const VkExtent3D extent = grid->extent;
    VrsStoredTexels texels = {0};
    VkClearColorValue *values = calloc(extent.width, sizeof *values);
    const bool is_read =
        values ? vrs_read_texels(scene, &vrs_view_image(view)->info, &part->subresource, &part->data, &texels, error)
               : vrs_fail_memory(error);
    for (uint32_t row = 0; is_read && row < vrs_texel_rows(&texels); row++) {
        const uint32_t layer =
            part->subresource.baseArrayLayer + row / extent.height - view->view->subresourceRange.baseArrayLayer;
        if (layer >= extent.depth)
            continue;
        vrs_decode_texel_row(&texels, 0, row, values);
        VrsPixelRecord *records = grid->records + ((size_t)layer * extent.height + row % extent.height) * extent.width;
        for (uint32_t x = 0; x < extent.width; x++)
            records[x] =
                record_of(1, view == pass->rate_view ? vrs_rate_decode(values[x].uint32[0], true)
                                                     : vrs_density_area(values[x].float32[0], values[x].float32[1]));
    }
    free(texels.bytes);
    free(values);
    return is_read;
}

static bool allocate(VrsRateGrid *grid, VrsError *error) {
    return grid->records || (grid->records = calloc(vrs_rate_grid_size(grid), sizeof *grid->records)) ||
           vrs_fail_memory(error);
}

bool vrs_read_asked_rates(const VrsScene *scene, const VrsScenePass *pass, VrsRateGrid *grid, VrsError *error) {
    const VrsObject *view = vrs_map_view(pass);
    *grid = (VrsRateGrid){0};
    if (!view)
        return true;
    const VrsSceneImage *image = vrs_view_image(view);
    grid->extent = vrs_view_extent(view);
    grid->extent.depth = view->view->subresourceRange.layerCount;
    for (const VrsImagePart *part = image->parts; part < image->parts + image->part_count; part++)
        if (part->subresource.mipLevel == view->view->subresourceRange.baseMipLevel &&
            vrs_can_read_texels(&image->info, &part->subresource) &&
            !(allocate(grid, error) && read_part(scene, pass, view, part, grid, error)))
            return false;
    return true;
}

bool vrs_read_measured_rates(const VrsScene *scene, uint32_t pass, VrsRateGrid *grid, VrsError *error) {
    *grid = (VrsRateGrid){0};
    if (pass >= scene->pass_count || !scene->passes[pass].measured.runs)
        return true;
    grid->extent = vrs_scene_pass_extent(scene, pass);
    VrsMeasurement measured = {0};
    const bool is_read = vrs_read_measurement(scene, pass, &measured, error) && allocate(grid, error);
    for (size_t i = 0; is_read && i < measured.count; i++) {
        const VrsMeasuredRun *run = &measured.runs[i];
        const VrsPixelRecord record = record_of(run->draw, vrs_reported_rate(run, scene->passes[pass].density_view));
        VrsPixelRecord *pixels =
            grid->records + ((size_t)run->layer * grid->extent.height + run->y) * grid->extent.width + run->x;
        for (uint32_t x = 0; x < run->length; x++)
            pixels[x] = run->draw >= pixels[x].draw ? record : pixels[x];
    }
    free(measured.runs);
    return is_read;
}
