#include "model.h"

#include <math.h>

static bool is_cube(const Model *model) {
    return model->type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
}

/* Most often one of the two ends. */
static double choose(const Model *model, double low, double high) {
    return low + (high - low) * fmin(fmax(test_random_between(model->seed, -1, 2), 0), 1);
}

static double snap(const Model *model, double value, int bits) {
    if (!model->seed)
        return rint(value * 256) / 256;
    return ldexp((test_random(model->seed) % 2 ? floor : ceil)(ldexp(value, bits)), -bits);
}

int model_dimensions(const Model *model) {
    return model->type == VK_IMAGE_VIEW_TYPE_1D_ARRAY ? 1 : model->type == VK_IMAGE_VIEW_TYPE_3D ? 3 : 2;
}

static int size_at(const Model *model, int axis, int level) {
    const uint32_t sizes[] = {model->image->extent.width, model->image->extent.height, model->image->extent.depth};
    return (int)VRS_MAX(sizes[axis] >> level, 1);
}

/* sc, tc and |rc| of each face, as rows to multiply a direction by. */
static const double faces[6][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}, {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static int face_of(const double direction[3]) {
    int best = 0;
    for (int face = 1; face < 6; face++)
        if (dot(faces[face][2], direction) >= dot(faces[best][2], direction))
            best = face;
    return best;
}

static double on_face(int face, int axis, const double direction[3]) {
    return 0.5 * dot(faces[face][axis], direction) / dot(faces[face][2], direction) + 0.5;
}

static double scale_factor(const Model *model, const double coord[3], const double derivative[3]) {
    const double step = 1e-6;
    double sum = 0, longest = 0, total = 0, moved[3];
    for (int axis = 0; axis < 3; axis++)
        moved[axis] = coord[axis] + step * derivative[axis];
    for (int axis = 0; axis < model_dimensions(model); axis++) {
        int face = face_of(coord);
        double change =
            is_cube(model) ? (on_face(face, axis, moved) - on_face(face, axis, coord)) / step : derivative[axis];
        change = fabs(change * size_at(model, axis, 0));
        sum += change * change;
        total += change;
        longest = fmax(longest, change);
    }
    return model->seed ? choose(model, longest, sqrt(2) * total) : sqrt(sum);
}

double model_lod(const Model *model, const ModelLookup *lookup) {
    double rho = fmax(scale_factor(model, lookup->coord, lookup->dx), scale_factor(model, lookup->coord, lookup->dy));
    double lod = (rho > 0 ? log2(rho) : 0) + lookup->lod + model->sampler.mipLodBias;
    if (model->seed && rho > 0)
        lod += ldexp(choose(model, -1, 1), -model->mipmap_bits);
    return fmin(fmax(lod, model->sampler.minLod), model->sampler.maxLod);
}

static int mirror(int n) {
    return n >= 0 ? n : -(1 + n);
}

static int wrap(VkSamplerAddressMode mode, int i, int size) {
    switch (mode) {
    case VK_SAMPLER_ADDRESS_MODE_REPEAT: return (i % size + size) % size;
    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT:
        return size - 1 - mirror((i % (2 * size) + 2 * size) % (2 * size) - size);
    case VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE: return VRS_CLAMP(i, 0, size - 1);
    case VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER: return i;
    default: return VRS_MIN(mirror(i), size - 1);
    }
}

/* Follows the direction of the texel's centre to whichever face it meets. */
static VkClearColorValue cube_texel(const Model *model, int level, int x, int y, int layer) {
    int size = size_at(model, 0, level);
    if ((x < 0 || x >= size) && (y < 0 || y >= size)) {
        int inside_x = VRS_CLAMP(x, 0, size - 1), inside_y = VRS_CLAMP(y, 0, size - 1);
        VkClearColorValue a = cube_texel(model, level, inside_x, y, layer),
                          b = cube_texel(model, level, x, inside_y, layer),
                          c = cube_texel(model, level, inside_x, inside_y, layer);
        if (model->seed)
            return (VkClearColorValue[]){a, b, c}[test_random(model->seed) % 3];
        for (int k = 0; k < 4; k++)
            a.float32[k] = (a.float32[k] + b.float32[k] + c.float32[k]) / 3;
        return a;
    }
    const double(*axes)[3] = faces[layer % 6];
    double direction[3];
    for (int k = 0; k < 3; k++)
        direction[k] = axes[0][k] * (2 * x + 1 - size) + axes[1][k] * (2 * y + 1 - size) + axes[2][k] * size;
    int face = face_of(direction);
    return test_texel(model->image, level, (int)(on_face(face, 0, direction) * size),
                      (int)(on_face(face, 1, direction) * size), layer / 6 * 6 + face);
}

static VkClearColorValue texel(const Model *model, int level, int index[3]) {
    if (is_cube(model))
        return cube_texel(model, level, index[0], index[1], index[2]);
    const VkSamplerAddressMode modes[] = {model->sampler.addressModeU, model->sampler.addressModeV,
                                          model->sampler.addressModeW};
    for (int axis = 0; axis < model_dimensions(model); axis++) {
        index[axis] = wrap(modes[axis], index[axis], size_at(model, axis, level));
        if (index[axis] >= 0 && index[axis] < size_at(model, axis, level))
            continue;
        float grey = model->sampler.borderColor == VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
        float alpha = model->sampler.borderColor != VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
        VkClearColorValue border = {{grey, grey, grey, alpha}};
        for (int c = 0; c < 4; c++)
            if (vrs_format(model->image->format)->layout.fields[c].coding == VRS_CODING_ABSENT)
                border.float32[c] = c == 3;
        return border;
    }
    return test_texel(model->image, level, index[0], index[1], index[2]);
}

static bool passes(VkCompareOp op, double reference, double depth) {
    const bool results[] = {false, reference<depth, reference == depth, reference <= depth, reference> depth,
                            reference != depth, reference >= depth, true};
    return results[op];
}

static void add_texel(const Model *model, VkClearColorValue value, double weight, double rgba[4]) {
    for (int c = 0; c < 4 && weight > 0; c++) {
        if (model->reduction == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE)
            rgba[c] = (isnan(rgba[c]) ? 0 : rgba[c]) + weight * value.float32[c];
        else
            rgba[c] = (model->reduction == VK_SAMPLER_REDUCTION_MODE_MIN ? fmin : fmax)(rgba[c], value.float32[c]);
    }
}

static void add_level(const Model *model, const ModelLookup *lookup, int level, VkFilter filter, double share,
                      double rgba[4]) {
    int dimensions = model_dimensions(model), face = is_cube(model) ? face_of(lookup->coord) : 0;
    int step = is_cube(model) ? 6 : 1, last = (int)model->image->layers / step - 1;
    int layer = step * (int)fmin(fmax(rint(lookup->layer), 0), last) + face;
    const bool fixed_point = vrs_format(model->image->format)->numeric == VRS_NUMERIC_UNORM;
    double position[3], reference = fixed_point ? fmin(fmax(lookup->dref, 0), 1) : lookup->dref;
    for (int axis = 0; axis < dimensions; axis++) {
        double u = is_cube(model) ? on_face(face, axis, lookup->coord) : lookup->coord[axis];
        u *= model->sampler.unnormalizedCoordinates ? 1 : size_at(model, axis, level);
        u = (model->seed ? u * choose(model, 1 - 9e-6, 1 + 9e-6) : u) + lookup->offset[axis];
        if (filter == VK_FILTER_LINEAR || model->seed)
            u = snap(model, u, model->sub_texel_bits);
        position[axis] = filter == VK_FILTER_LINEAR ? u - 0.5
                         : is_cube(model)           ? fmin(u, size_at(model, axis, level) - 1)
                                                    : u;
    }
    for (int tap = 0; tap < (filter == VK_FILTER_LINEAR ? 1 << dimensions : 1); tap++) {
        int index[3] = {0, 0, layer};
        double weight = share;
        for (int axis = 0; axis < dimensions; axis++) {
            const double u = position[axis];
            if (filter == VK_FILTER_LINEAR)
                weight *= tap >> axis & 1 ? u - floor(u) : 1 - (u - floor(u));
            index[axis] = (int)floor(u) + (tap >> axis & 1);
        }
        VkClearColorValue value = texel(model, level, index);
        if (model->sampler.compareEnable)
            value.float32[0] = passes(model->sampler.compareOp, reference, value.float32[0]);
        add_texel(model, value, weight, rgba);
    }
}

void model_sample(const Model *model, const ModelLookup *lookup, double rgba[4]) {
    double lod = model_lod(model, lookup), level = fmin(fmax(lod, 0), model->image->levels - 1);
    VkFilter filter = lod <= 0 ? model->sampler.magFilter : model->sampler.minFilter;
    level = snap(model, level, model->mipmap_bits);
    if (model->sampler.mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST)
        level = model->seed && test_random(model->seed) % 2 ? floor(level + 0.5) : ceil(level + 0.5) - 1;
    ModelLookup rounded = *lookup;
    if (model->seed && test_random(model->seed) % 2)
        rounded.layer = floor(lookup->layer + 0.5);
    lookup = &rounded;
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = NAN;
    add_level(model, lookup, (int)level, filter, 1 - (level - floor(level)), rgba);
    if (level > floor(level))
        add_level(model, lookup, (int)level + 1, filter, level - floor(level), rgba);
}
