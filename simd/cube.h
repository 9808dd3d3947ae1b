/* The faces of a cube map. */
#pragma once
#include "simd/vec.h"

/* "Cube Map Face Selection": z wins a tie over y, and y over x. */
VEC_INLINE vi select_face(const vf direction[3]) {
    vf x = vf_abs(direction[0]), y = vf_abs(direction[1]), z = vf_abs(direction[2]);
    vm along_x = vf_lt(y, x) & vf_lt(z, x), along_y = vf_lt(z, y);
    vf major = vf_select(along_x, direction[0], vf_select(along_y, direction[1], direction[2]));
    vi face = vi_select(along_x, vi_splat(0), vi_select(along_y, vi_splat(2), vi_splat(4)));
    return vi_select(vf_lt(major, vf_splat(0)), face + 1, face);
}

/* A direction or its derivative, as the face sees it: sc, tc and the distance along the face's outward axis. */
VEC_INLINE void turn_to_face(vi face, const vf vector[3], vf turned[3]) {
    vm along_x = vi_lt(face, vi_splat(2)), along_y = vi_eq(face >> 1, vi_splat(1));
    vf sign = vf_from_int(1 - 2 * (face & 1));
    turned[0] = vf_select(along_x, -sign * vector[2], vf_select(along_y, vector[0], sign * vector[0]));
    turned[1] = vf_select(along_y, sign * vector[2], -vector[1]);
    turned[2] = sign * vf_select(along_x, vector[0], vf_select(along_y, vector[1], vector[2]));
}

/* The inverse of that. */
VEC_INLINE void turn_from_face(vi face, const vf turned[3], vf vector[3]) {
    vm along_x = vi_lt(face, vi_splat(2)), along_y = vi_eq(face >> 1, vi_splat(1));
    vf sign = vf_from_int(1 - 2 * (face & 1));
    vector[0] = vf_select(along_x, sign * turned[2], vf_select(along_y, turned[0], sign * turned[0]));
    vector[1] = vf_select(along_y, sign * turned[2], -turned[1]);
    vector[2] = sign * vf_select(along_x, -turned[0], vf_select(along_y, turned[1], turned[2]));
}

/* "Cube Map Edge Handling": moves the texels that lie just past an edge onto the face beyond it. One that is past a
 * corner crosses the edge along x. Texels' centres are taken in half texels from the middle of the cube. */
VEC_INLINE void cross_edges(vi size, const vm outside[2], vi *face, vi index[2]) {
    const vi last = size - 1, y = vi_select(outside[0], vi_min(vi_max(index[1], vi_splat(0)), last), index[1]);
    vf turned[3] = {vf_from_int(2 * index[0] - last), vf_from_int(2 * y - last), vf_from_int(last)}, point[3];
    turn_from_face(*face, turned, point);
    *face = vi_select(outside[0] | outside[1], select_face(point), *face);
    turn_to_face(*face, point, turned);
    index[0] = (vi_truncate(turned[0]) + last) >> 1;
    index[1] = (vi_truncate(turned[1]) + last) >> 1;
}
