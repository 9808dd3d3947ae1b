/* The bounds of narrow lookups, one vector of lanes at a time. All texels that the vector needs of a level are read as
 * one run, so a lane whose range crosses into a third texel slows only its own vector. */
#include "simd/bound.h"
#include "simd/sample_stages.h"

#include <float.h>
#include <math.h>

enum {
    MOST_TAPS = 3, /* along an axis */
    MOST_LEVELS = 4,
    TAP_ROWS = (MOST_TAPS * MOST_TAPS * VEC_WIDTH + VRS_LANES - 1) / VRS_LANES,
    FARTHEST = 1 << 30, /* in subdivisions of a texel */
};

typedef struct Ends {
    vf low, high;
} Ends;

VEC_INLINE Ends hull(Ends a, Ends b) {
    return (Ends){vf_min(a.low, b.low), vf_max(a.high, b.high)};
}

VEC_INLINE Ends choose(vm mask, Ends a, Ends b) {
    return (Ends){vf_select(mask, a.low, b.low), vf_select(mask, a.high, b.high)};
}

VEC_INLINE Ends mix(Ends a, Ends b, vf weight) {
    return (Ends){vf_fma(b.low, weight, a.low * (1 - weight)), vf_fma(b.high, weight, a.high * (1 - weight))};
}

VEC_INLINE Ends ends_of(const VrsRow *low, const VrsRow *high, uint32_t n) {
    return (Ends){(vf)operand(low, n), (vf)operand(high, n)};
}

VEC_INLINE vf round_up(vf value) {
    return -vf_floor(-value);
}

/* ---- Where the lanes are. Each step clears `narrow` for those that it cannot serve. ---- */

typedef struct Place {
    Ends coord[2];
    vi offsets[2][2];
    vi layer;
    vm narrow;
} Place;

VEC_INLINE Ends turn(Ends a, vm negate) {
    return choose(negate, (Ends){-a.high, -a.low}, a);
}

/* "Cube Map Face Selection and Transformations". Away from the edges, where alone a lane stays, the face is sure. */
VEC_INLINE void place_on_face(const VrsNarrowLookup *lookup, uint32_t n, Place *place) {
    const Ends x = ends_of(lookup->low->coord[0], lookup->high->coord[0], n);
    const Ends y = ends_of(lookup->low->coord[1], lookup->high->coord[1], n);
    const Ends z = ends_of(lookup->low->coord[2], lookup->high->coord[2], n);
    const vm along_x = vf_lt(vf_abs(y.low), vf_abs(x.low)) & vf_lt(vf_abs(z.low), vf_abs(x.low));
    const vm along_y = vm_not(along_x) & vf_lt(vf_abs(z.low), vf_abs(y.low));
    Ends major = choose(along_x, x, choose(along_y, y, z));
    const vm negative = vf_lt(major.low, vf_splat(0));
    major = turn(major, negative);
    const Ends across[] = {choose(along_x, turn(z, vm_not(negative)), turn(x, negative & vm_not(along_y))),
                           choose(along_y, turn(z, negative), (Ends){-y.high, -y.low})};
    place->layer += vi_select(along_x, vi_splat(0), vi_select(along_y, vi_splat(2), vi_splat(4))) +
                    vi_select(negative, vi_splat(1), vi_splat(0));
    place->narrow &=
        vf_lt(vf_splat(FLT_MIN), major.low) & vf_le(major.low, major.high) & vf_lt(major.high, vf_splat(1 / FLT_MIN));
    const vf near = 0.5f / major.low, far = 0.5f / major.high;
    const float error = VRS_FIXED_FUNCTION_ERROR / 2;
    for (int k = 0; k < 2; k++) {
        place->coord[k] = (Ends){vf_min(across[k].low * near, across[k].low * far) + (0.5f - error),
                                 vf_max(across[k].high * near, across[k].high * far) + (0.5f + error)};
        place->narrow &= vf_lt(vf_splat(error), place->coord[k].low) & vf_lt(place->coord[k].high, vf_splat(1 - error));
    }
}

VEC_INLINE void find_place(const VrsNarrowLookup *lookup, uint32_t n, Place *place) {
    const VrsTexture *texture = lookup->texture;
    const int32_t step = texture->cube ? VRS_CUBE_FACES : 1;
    place->layer = vi_splat(0);
    if (lookup->low->layer) {
        const int32_t count = (int32_t)texture->layers / step;
        const vf last = vf_splat((float)(count - 1));
        const Ends layer = ends_of(lookup->low->layer, lookup->high->layer, n);
        const vf low = vf_clamp(layer.low, vf_splat(0), last), high = vf_clamp(layer.high, vf_splat(0), last);
        const vf nearest = vf_round(low);
        place->narrow &= vf_le(layer.low, layer.high) & vf_lt(nearest - 0.5f, low) & vf_lt(high, nearest + 0.5f);
        place->layer = vi_truncate(nearest) * step;
    }
    for (int axis = 0; axis < 2; axis++) {
        place->coord[axis] = ends_of(lookup->low->coord[axis], lookup->high->coord[axis], n);
        const vi least = operand(texture->cube ? NULL : lookup->low->offset[axis], n);
        const vi most = operand(texture->cube ? NULL : lookup->high->offset[axis], n);
        const vm usual = vi_lt(vi_splat(-VRS_MAX_TEXEL_OFFSET - 2), least) & vm_not(vi_lt(most, least)) &
                         vi_lt(most, vi_splat(VRS_MAX_TEXEL_OFFSET + 1));
        place->offsets[axis][0] = vi_select(usual, least, vi_splat(0));
        place->offsets[axis][1] = vi_select(usual, most, vi_splat(0));
        place->narrow &= usual;
    }
    if (texture->cube)
        place_on_face(lookup, n, place);
}

/* The texels along one axis of one level. A lane that has fewer than `taps` repeats its last. */
typedef struct Axis {
    vi index[MOST_TAPS];
    vf first_weight, last_weight;
    vm three;
    uint32_t taps;
} Axis;

VEC_INLINE void find_axis(const VrsNarrowLookup *lookup, Place *place, int number, vi level, Axis *axis) {
    const int32_t bits = (int32_t)lookup->sub_texel_bits, one = 1 << bits, shift = lookup->linear ? one / 2 : 0;
    const vi size = level_size(lookup->texture, number, level);
    const vf scale = (lookup->sampler->unnormalized ? vf_splat(1) : vf_from_int(size)) * (float)one;
    Ends u = {place->coord[number].low * scale, place->coord[number].high * scale};
    const vm near = vf_lt(vf_splat(-FARTHEST), u.low) & vf_le(u.low, u.high) & vf_lt(u.high, vf_splat(FARTHEST));
    u = choose(near, u, (Ends){vf_splat(0), vf_splat(0)});
    const vi low =
        vi_truncate(vf_floor(u.low - (vf_abs(u.low) + 0.5f * (float)one) * VRS_FIXED_FUNCTION_ERROR)) - shift;
    const vi high =
        vi_truncate(round_up(u.high + (vf_abs(u.high) + 0.5f * (float)one) * VRS_FIXED_FUNCTION_ERROR)) - shift;
    vi first = (low >> bits) + place->offsets[number][0];
    const vi more = (high >> bits) + place->offsets[number][1] + (int32_t)lookup->linear - first;
    place->narrow &= near & vi_lt(more, vi_splat(MOST_TAPS));

    const VrsAddressMode mode = lookup->texture->cube ? VRS_ADDRESS_CLAMP_TO_BORDER : lookup->sampler->address[number];
    if (mode != VRS_ADDRESS_REPEAT && mode != VRS_ADDRESS_CLAMP_TO_EDGE)
        place->narrow &= is_index(first, size) & is_index(first + more, size);
    first = vi_select(place->narrow, first, vi_splat(0));
    /* Any index with so few neighbours is small enough for floats to be exact. */
    if (mode == VRS_ADDRESS_REPEAT)
        first -= size * vi_truncate(vf_floor(vf_from_int(first) / vf_from_int(size)));
    axis->three = vi_eq(more, vi_splat(2));
    axis->taps = vm_bits(axis->three & place->narrow)                                  ? 3
                 : lookup->linear || vm_bits(vi_eq(more, vi_splat(1)) & place->narrow) ? 2
                                                                                       : 1;
    for (uint32_t tap = 0; tap < axis->taps; tap++) {
        axis->index[tap] = vi_min(vi_max(first, vi_splat(0)), size - 1);
        first = vi_select(vi_lt(vi_splat((int32_t)tap), more), first + 1, first);
        if (mode == VRS_ADDRESS_REPEAT)
            first = vi_select(vi_eq(first, size), vi_splat(0), first);
    }
    axis->first_weight = vf_from_int(low & (one - 1)) * (1.0f / (float)one);
    axis->last_weight = vf_from_int(high & (one - 1)) * (1.0f / (float)one);
}

VEC_INLINE vf lesser_weight(const Axis *axis) {
    const vf before = 1 - axis->first_weight;
    return vf_select(axis->three, vf_max(before, axis->last_weight), vf_min(before, axis->last_weight));
}

/* ---- One level ---- */

/* Tap t is the vector at lane t * VEC_WIDTH, counted across the rows. */
typedef struct Taps {
    VrsRow low[TAP_ROWS][4], high[TAP_ROWS][4];
} Taps;

VEC_INLINE void read_taps(const VrsNarrowLookup *lookup, vi level, vi layer, const Axis axes[2], Taps *taps) {
    const VrsTexture *texture = lookup->texture;
    const vu pitch = (vu)vi_lookup16(texture->row_pitch, level);
    const vu start = (vu)vi_lookup16(texture->first, level) + (vu)vi_lookup16(texture->layer_pitch, level) * (vu)layer;
    VrsRow at[TAP_ROWS][4], words[VRS_TEXEL_WORDS];
    uint32_t count = 0;
    for (uint32_t y = 0; y < axes[1].taps; y++) {
        for (uint32_t x = 0; x < axes[0].taps; x++, count += VEC_WIDTH) {
            VrsRow *rows = at[count / VRS_LANES];
            const uint32_t lane = count % VRS_LANES;
            if (!lookup->read) {
                vi_store(&rows[0].u[lane], (vi)(start + pitch * (vu)axes[1].index[y] + (vu)axes[0].index[x]));
                continue;
            }
            vi_store(&rows[0].u[lane], axes[0].index[x]);
            vi_store(&rows[1].u[lane], axes[1].index[y]);
            vi_store(&rows[2].u[lane], layer);
            vi_store(&rows[3].u[lane], level);
        }
    }
    for (uint32_t row = 0; row * VRS_LANES < count; row++) {
        const uint32_t left = count - row * VRS_LANES, lanes = left < VRS_LANES ? left : VRS_LANES;
        VrsRow *low[4], *high[4];
        for (int c = 0; c < 4; c++) {
            low[c] = lookup->results[c] ? &taps->low[row][c] : NULL;
            high[c] = lookup->results[c] ? &taps->high[row][c] : NULL;
        }
        if (lookup->read) {
            lookup->read(lookup->user, at[row], lanes, low, high);
        } else {
            VRS_PER_ISA(vrs_texel_kernels).load(texture->data, texture->element_bytes, &at[row][0], words, lanes);
            VRS_PER_ISA(vrs_texel_kernels).decode(&texture->layout, words, low, lanes);
        }
    }
}

/* A line through the values has its extremes at its ends, or where it bends. */
VEC_INLINE Ends along(const Ends values[MOST_TAPS], const Axis *axis) {
    const Ends from = mix(values[0], values[1], axis->first_weight), to = mix(values[0], values[1], axis->last_weight);
    if (axis->taps < 3)
        return hull(from, to);
    return hull(from, choose(axis->three, hull(values[1], mix(values[1], values[2], axis->last_weight)), to));
}

/* Adds the component's texels to `texels`, and gives its filtered range. */
VEC_INLINE Ends filter_component(const VrsNarrowLookup *lookup, const Taps *taps, const Axis axes[2], int c,
                                 Ends *texels, vm *narrow) {
    const VrsRow(*highs)[4] = lookup->read ? taps->high : taps->low;
    const bool weighs = lookup->weighs && lookup->linear;
    Ends rows[MOST_TAPS] = {0}, values[MOST_TAPS] = {0}, spanned = {vf_splat(INFINITY), vf_splat(-INFINITY)};
    for (uint32_t y = 0, at = 0; y < axes[1].taps; y++) {
        for (uint32_t x = 0; x < axes[0].taps; x++, at += VEC_WIDTH) {
            values[x] = (Ends){vf_load(&taps->low[at / VRS_LANES][c].f[at % VRS_LANES]),
                               vf_load(&highs[at / VRS_LANES][c].f[at % VRS_LANES])};
            *narrow &= vf_le(values[x].low, values[x].high);
            spanned = hull(spanned, values[x]);
        }
        if (weighs)
            rows[y] = along(values, &axes[0]);
    }
    *texels = hull(*texels, spanned);
    return weighs ? along(rows, &axes[1]) : spanned;
}

/* ---- All levels ---- */

static VrsLaneMask filter_vector(const VrsNarrowLookup *lookup, VrsLaneMask lanes, uint32_t n) {
    Place place;
    place.narrow = vm_from_bits(lanes >> n);
    const Ends levels =
        choose(place.narrow, ends_of(lookup->levels[0], lookup->levels[1], n), (Ends){vf_splat(0), vf_splat(0)});
    const vi first = vi_truncate(levels.low), more = vi_truncate(round_up(levels.high)) - first;
    place.narrow &= vi_lt(more, vi_splat(MOST_LEVELS));
    find_place(lookup, n, &place);
    const vf first_weight = levels.low - vf_from_int(first), last_weight = levels.high - vf_from_int(first + more - 1);
    Ends ranges[4], texels[4], previous[4];
    vf off_center = vf_splat(0);
    for (int c = 0; c < 4; c++)
        ranges[c] = previous[c] = texels[c] = (Ends){vf_splat(INFINITY), vf_splat(-INFINITY)};
    for (int32_t k = 0; vm_bits(place.narrow & vi_lt(vi_splat(k - 1), more)); k++) {
        const vi level = first + vi_min(more, vi_splat(k));
        Axis axes[2];
        Taps taps;
        find_axis(lookup, &place, 0, level, &axes[0]);
        find_axis(lookup, &place, 1, level, &axes[1]);
        read_taps(lookup, level, place.layer, axes, &taps);
        off_center = vf_max(lesser_weight(&axes[0]) + lesser_weight(&axes[1]), off_center);
        const vm is_inner = vi_lt(vi_splat(k), more), is_last = vi_eq(vi_splat(k), more);
        for (int c = 0; c < 4; c++) {
            if (!lookup->results[c])
                continue;
            const Ends value = filter_component(lookup, &taps, axes, c, &texels[c], &place.narrow);
            if (k == 0) {
                ranges[c] = value;
            } else {
                const Ends before = k == 1 ? mix(previous[c], value, first_weight) : ranges[c];
                ranges[c] =
                    choose(is_inner | is_last,
                           hull(before, choose(is_last, mix(previous[c], value, last_weight), value)), ranges[c]);
            }
            previous[c] = value;
        }
    }
    for (int c = 0; c < 4; c++) {
        VrsFiltered *result = lookup->results[c];
        if (!result)
            continue;
        /* A weight of zero makes NaN of an infinite texel. */
        place.narrow &= lookup->weighs ? vf_le(texels[c].high - texels[c].low, vf_splat(FLT_MAX)) : place.narrow;
        const Ends range = lookup->weighs ? ranges[c] : texels[c];
        vi_store_masked(&result->low.u[n], place.narrow, (vi)range.low);
        vi_store_masked(&result->high.u[n], place.narrow, (vi)range.high);
        vi_store_masked(&result->least.u[n], place.narrow, (vi)texels[c].low);
        vi_store_masked(&result->most.u[n], place.narrow, (vi)texels[c].high);
    }
    off_center += vf_select(vi_lt(vi_splat(0), more), vf_splat(0.5f), vf_splat(0));
    vi_store_masked(&lookup->off_center->u[n], place.narrow, (vi)off_center);
    return lanes_of(place.narrow, n);
}

static VrsLaneMask filter(const VrsNarrowLookup *lookup, VrsLaneMask lanes) {
    VrsLaneMask done = 0;
    EACH_VECTOR (n, VRS_LANES)
        if (vm_bits(vm_from_bits(lanes >> n)))
            done |= filter_vector(lookup, lanes, n);
    return done;
}

/* ---- Errors ---- */

/* Half a code of sRGB times the curve's slope, which is 2.4 / 1.055 * v^(7/12); that power is at most
 * (5 * sqrt(v) + v) / 6. Moved by the length of the straight part, it covers that too. It is concave, so at a mean of
 * texels it is at least the mean of their errors. */
VEC_INLINE vf srgb_error(vf value) {
    const vf moved = vf_saturate(value) + 0.0031308f;
    return (5 * vf_sqrt(moved) + moved) * (2.4f / 1.055f / 6 / (2 * 255));
}

VEC_INLINE vf read_error(const VrsComponentError *component, vf magnitude) {
    const vf error = component->read_absolute + component->read_relative * vf_min(magnitude, vf_splat(1));
    return component->srgb ? error + srgb_error(magnitude) : error;
}

/* A filter may hold sRGB texels as floats of 8 significant bits that share the largest one's exponent, and truncate the
 * others. `texels` is what it may have read. */
VEC_INLINE vf truncation(Ends texels, vm differ) {
    const int32_t exponent_bits = 0x7f800000;
    const float last_place = 0x1p-7f;
    const vf binade = (vf)((vi)(texels.high * (1 + last_place)) & exponent_bits); /* it may be rounded up */
    return vf_select(vf_lt(texels.low, binade) & differ, binade * last_place, vf_splat(0));
}

/* How far past the texel at one end of the span a result may lie. A denormal may be flushed. */
VEC_INLINE vf overshoot(const VrsComponentError *component, vf texel, vm filtered, bool exact_sum) {
    const vf magnitude = vf_min(vf_abs(texel), vf_splat(FLT_MAX)), zero = vf_splat(0);
    const vm is_one = vf_eq(texel, vf_splat(1)), is_denormal = vf_lt(magnitude, vf_splat(FLT_MIN));
    const vm sums = exact_sum && component->most == 1 ? filtered & vm_not(is_one) : filtered;
    const vf error = vf_select(is_one, zero, read_error(component, magnitude)) +
                     vf_select(sums, magnitude * VRS_FIXED_FUNCTION_ERROR, zero);
    return vf_select(is_denormal, magnitude, error);
}

/* Each stage may round either way, but the result stays among the texels. Beside an infinite one it may be NaN. */
static void add_errors(const VrsComponentError *component, const VrsFilterError *filter, const VrsFiltered *filtered,
                       VrsRow *low, VrsRow *high) {
    const float slack = 1 + VRS_FIXED_FUNCTION_ERROR;
    const vf least = vf_splat(component->least * (component->least < 0 ? slack : 1 / slack)),
             most = vf_splat(component->most * slack);
    EACH_VECTOR (n, VRS_LANES) {
        const Ends value = ends_of(&filtered->low, &filtered->high, n),
                   texels = ends_of(&filtered->least, &filtered->most, n);
        const vf stages = (vf)operand(filter->stages, n), zero = vf_splat(0);
        const vm rounds = vf_lt(zero, stages);
        const vf largest = vf_max(vf_abs(texels.low), vf_abs(texels.high)), contrast = texels.high - texels.low;
        /* The nearest code is no farther than the nearer of the two that are blended. */
        vf rounding = stages * component->step_absolute;
        if (component->rounds_to_nearest)
            rounding = vf_min((vf)operand(filter->off_center, n) * contrast, rounding);
        const vf error = read_error(component, component->srgb ? value.high : largest) +
                         largest * VRS_FIXED_FUNCTION_ERROR + rounding + stages * component->step_relative * largest +
                         contrast * filter->weight;
        /* "Conversion From Normalized Fixed-Point to Floating-Point": a filter may see the code below -1 as it is. */
        const vf below = component->least == -1
                             ? vf_select(vf_le(texels.low, vf_splat(-1)), vf_splat(code_step(component)), zero)
                             : zero;
        Ends range = {texels.low - overshoot(component, texels.low, rounds, filter->exact_sum),
                      texels.high + overshoot(component, texels.high, rounds, filter->exact_sum)};
        const vf dropped = component->srgb ? truncation(range, vf_lt(zero, contrast)) : zero;
        const Ends rounded = {vf_max(value.low - error - below, range.low) - dropped,
                              vf_min(value.high + error, range.high)};
        range =
            choose(rounds,
                   choose(vf_le(contrast, vf_splat(FLT_MAX)), rounded, (Ends){vf_splat(-INFINITY), vf_splat(INFINITY)}),
                   range);
        vf_store(&low->f[n], vf_clamp(range.low, least, most));
        vf_store(&high->f[n], vf_clamp(range.high, least, most));
    }
}

static void compare(uint32_t passing, float step, const VrsRow *const references[2], VrsRow *low, VrsRow *high) {
    const vm none = vm_from_bits(0);
    EACH_VECTOR (n, VRS_LANES) {
        const Ends depth = ends_of(low, high, n);
        Ends reference = ends_of(references[0], references[1], n);
        reference =
            choose(vf_le(reference.low, reference.high), reference, (Ends){vf_splat(-INFINITY), vf_splat(INFINITY)});
        const vf zero = vf_splat(0), one = vf_splat(1);
        if (step > 0)
            reference = (Ends){vf_select(vf_lt(reference.low, one), vf_saturate(reference.low - step), one),
                               vf_select(vf_lt(zero, reference.high), vf_saturate(reference.high + step), zero)};
        const vm is_tiny = vf_lt(reference.low, vf_splat(FLT_MIN)) & vf_lt(vf_splat(-FLT_MIN), reference.high);
        reference = choose(is_tiny, hull(reference, (Ends){zero, zero}), reference);
        const vm less = vf_lt(reference.low, depth.high), greater = vf_lt(depth.low, reference.high);
        const vm equal = vf_le(reference.low, depth.high) & vf_le(depth.low, reference.high);
        vm outcomes[2] = {none, none}; /* may fail, may pass */
        outcomes[!!(passing & VRS_PASS_LESS)] |= less;
        outcomes[!!(passing & VRS_PASS_EQUAL)] |= equal;
        outcomes[!!(passing & VRS_PASS_GREATER)] |= greater;
        vf_store(&low->f[n], vf_select(outcomes[0], zero, one));
        vf_store(&high->f[n], vf_select(outcomes[1], one, zero));
    }
}

const VrsBoundKernels VRS_PER_ISA(vrs_bound_kernels) = {filter, add_errors, compare};
