#include "image/bounds/cube.h"

#include "simd/sample.h"

/* Which of x, y and z run along s and t of a face, and in which direction. */
static const struct {
    int axis[2], sign[2];
} faces[VRS_CUBE_FACES] = {{{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}},
                           {{0, 2}, {1, -1}},  {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}}};

void vrs_turn_to_face(uint32_t face, const Range vector[3], Range turned[3]) {
    for (int k = 0; k < 2; k++)
        turned[k] = range_scale(vector[faces[face].axis[k]], faces[face].sign[k]);
    turned[2] = range_scale(vector[face / 2], face % 2 ? -1 : 1);
}

uint32_t vrs_possible_faces(const Range direction[3]) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = VRS_MAX(longest, range_abs(direction[axis]).low);
    longest *= 1 - VRS_FIXED_FUNCTION_ERROR;
    uint32_t possible = 0;
    for (int axis = 0; axis < 3; axis++)
        possible |= (uint32_t)((direction[axis].high >= longest) | (-direction[axis].low >= longest) << 1) << 2 * axis;
    return possible;
}

void vrs_place_on_face(uint32_t face, const Range direction[3], Range coord[2]) {
    Range turned[3];
    vrs_turn_to_face(face, direction, turned);
    const double others = VRS_MAX(range_abs(turned[0]).low, range_abs(turned[1]).low);
    const double nearest = VRS_MAX(turned[2].low, others * (1 - VRS_FIXED_FUNCTION_ERROR));
    if (nearest <= 0) {
        coord[0] = coord[1] = (Range){0, 1};
        return;
    }
    const Range inverse = {0.5 / turned[2].high, 0.5 / nearest};
    for (int k = 0; k < 2; k++) {
        const Range centered = range_multiply(turned[k], inverse);
        const double error = VRS_FIXED_FUNCTION_ERROR / 2;
        coord[k] = range_clamp((Range){centered.low + 0.5 - error, centered.high + 0.5 + error}, 0, 1);
    }
}

uint32_t vrs_cross_edge(uint32_t face, int32_t size, uint32_t axis, int32_t index[2]) {
    int32_t point[3]; /* the centre of the nearest texel of this face, in half texels from the middle of the cube */
    point[face / 2] = face % 2 ? 1 - size : size - 1;
    for (int k = 0; k < 2; k++)
        point[faces[face].axis[k]] = faces[face].sign[k] * (2 * VRS_CLAMP(index[k], 0, size - 1) + 1 - size);
    const uint32_t beyond = 2 * (uint32_t)faces[face].axis[axis] + ((index[axis] < 0) == (faces[face].sign[axis] > 0));
    for (int k = 0; k < 2; k++)
        index[k] = (faces[beyond].sign[k] * point[faces[beyond].axis[k]] + size - 1) / 2;
    return beyond;
}
