#include "raster/subpass/sizes.h"

#include "base/util.h"

uint8_t vrs_size_code(VrsRate rate) {
    return (uint8_t)vrs_rate_code((VrsRate){VRS_CLAMP(rate.width, 1, 4), VRS_CLAMP(rate.height, 1, 4), 1});
}

static void place_pixel(VrsSizeLayout *layout, uint32_t width, uint32_t height, uint32_t lane) {
    const uint32_t x = vrs_lane_x(lane), y = vrs_lane_y(lane), in_block = lane % VRS_BLOCK_LANES;
    const uint32_t quad_origin = vrs_lane_at(x & -(2 * width), y & -(2 * height));
    layout->pixel_order[in_block] = (uint8_t)(width * height - 1 - (x % width + y % height * width));

    const uint32_t quad = quad_origin % VRS_BLOCK_LANES / 4, in_quad = (x / width & 1) + 2 * (y / height & 1);
    for (uint32_t taken = 0; taken < 1u << VRS_BLOCK_QUADS; taken++) {
        VrsBlockLayout *block = &layout->blocks[lane / VRS_BLOCK_LANES][taken];
        if (!(taken >> quad & 1))
            continue;
        block->lanes[in_block] = (uint8_t)(4 * __builtin_popcount(taken & ((1u << quad) - 1)) + in_quad);
    }
}

void vrs_lay_out_sizes(VrsSizeLayout layouts[VRS_SIZE_CODES]) {
    for (uint32_t size = 0; size < VRS_SIZE_CODES; size++) {
        if (!vrs_is_size(size))
            continue;
        const uint32_t width = vrs_size_width(size), height = vrs_size_height(size);
        layouts[size] = (VrsSizeLayout){vrs_lane_at(width, 0), vrs_lane_at(0, height)};
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            place_pixel(&layouts[size], width, height, lane);
    }
}
