/* Loads from another address in each lane: data + element * stride.
 *
 * Each lane is one plain load of up to 16 bytes, and shuffles then sort what came by lane. That is faster than a gather
 * instruction for each word, and reaches past 2 GiB. */
#pragma once
#include "simd/vectors.h"

enum { PLANES = 8 };

/* Workgroups and cells mostly follow each other along x, on more rows and images than the processor keeps track of. */
VEC_INLINE void prefetch_along_row(const uint8_t *texel) {
    enum { AHEAD = 128 };
    __builtin_prefetch((const void *)((uintptr_t)texel + AHEAD)); /* NOLINT(performance-no-int-to-ptr) */
}

#if VEC_WIDTH == 1

VEC_INLINE void gather_words(const uint8_t *data, size_t stride, const uint32_t *elements, int count, vi words[]) {
    memcpy(words, data + *elements * stride, (size_t)count * sizeof *words);
}

VEC_INLINE void gather_planes(const uint8_t *data, size_t stride, const uint32_t *const lists[2], vh planes[PLANES]) {
    uint16_t halves[2][PLANES];
    for (int k = 0; k < 2; k++)
        memcpy(halves[k], data + *lists[k] * stride, sizeof halves[k]);
    for (int plane = 0; plane < PLANES; plane++)
        planes[plane] = (vh){halves[0][plane], halves[1][plane]};
}

#else

enum { PIECES = VEC_WIDTH / 4 };

/* `count` words from each of 4 / count lanes. */
VEC_INLINE vp gather_piece(const uint8_t *data, size_t stride, const uint32_t *elements, int count) {
    typedef int64_t TwoPairs __attribute__((vector_size(sizeof(vp))));
    if (count == 4) {
        vp piece;
        memcpy(&piece, data + *elements * stride, sizeof piece);
        return piece;
    }
    if (count == 2) {
        int64_t first, second;
        memcpy(&first, data + elements[0] * stride, sizeof first);
        memcpy(&second, data + elements[1] * stride, sizeof second);
        return (vp)(TwoPairs){first, second};
    }
    int32_t words[4];
    EACH_UNROLLED (k, 4)
        memcpy(&words[k], data + elements[k] * stride, sizeof *words);
    return (vp){words[0], words[1], words[2], words[3]};
}

/* words[k] gets word k of each lane. `count` is the constant 1, 2 or 4. */
VEC_INLINE void gather_words(const uint8_t *data, size_t stride, const uint32_t *elements, int count, vi words[]) {
    vi loaded[4], mixed[4];
    EACH_UNROLLED (k, count) {
        vp pieces[PIECES];
        EACH_UNROLLED (piece, PIECES)
            pieces[piece] = gather_piece(data, stride, elements + 4 * piece + 4 / count * k, count);
        loaded[k] = vi_join(pieces);
    }
    if (count == 1) {
        words[0] = loaded[0];
    } else if (count == 2) {
        vi_unzip(loaded[0], loaded[1], &words[0], &words[1]);
    } else {
        vi_unzip(loaded[0], loaded[1], &mixed[0], &mixed[1]);
        vi_unzip(loaded[2], loaded[3], &mixed[2], &mixed[3]);
        vi_unzip(mixed[0], mixed[2], &words[0], &words[2]);
        vi_unzip(mixed[1], mixed[3], &words[1], &words[3]);
    }
}

/* planes[k] gets half k of each lane of the first list of elements, and then of each lane of the second. */
VEC_INLINE void gather_planes(const uint8_t *data, size_t stride, const uint32_t *const lists[2], vh planes[PLANES]) {
    EACH_UNROLLED (k, PLANES) {
        vp pieces[PIECES];
        EACH_UNROLLED (piece, PIECES) {
            const int place = PLANES * piece + k;
            pieces[piece] = gather_piece(data, stride, lists[place / VEC_WIDTH] + place % VEC_WIDTH, 4);
        }
        planes[k] = (vh)vi_join(pieces);
    }
    /* Three perfect shuffles transpose eight by eight. */
    EACH_UNROLLED (round, 3) {
        vh zipped[PLANES];
        EACH_UNROLLED (k, PLANES / 2)
            vh_zip(planes[k], planes[k + PLANES / 2], &zipped[2 * k], &zipped[2 * k + 1]);
        EACH_UNROLLED (k, PLANES)
            planes[k] = zipped[k];
    }
}

#endif

/* Whether a vector's elements follow each other. */
VEC_INLINE bool is_run(const uint32_t *elements) {
    return is_all(vi_eq(vi_load(elements), (vi)((vu)vi_iota() + *elements)));
}

/* gather_words() for these vectors of a row. */
VEC_INLINE void gather_rows(const uint8_t *data, size_t stride, int count, const VrsRow *elements, Vectors vectors,
                            VrsRow *rows) {
    EACH_OF (n, vectors) {
        vi words[4];
        gather_words(data, stride, &elements->u[n], count, words);
        EACH_UNROLLED (k, count)
            vi_store(&rows[k].u[n], words[k]);
    }
}
