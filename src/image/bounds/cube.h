/* "Cube Map Face Selection and Transformations", and the edges between faces. */
#pragma once
#include "image/bounds/range.h"

/* A vector as a face sees it: sc, tc and the distance along the face's outward axis. */
void vrs_turn_to_face(uint32_t face, const Range vector[3], Range turned[3]);

/* A bit for each face that some direction in the range may select. A tie may go either way. */
uint32_t vrs_possible_faces(const Range direction[3]);

/* s and t of the directions that select `face`. */
void vrs_place_on_face(uint32_t face, const Range direction[3], Range coord[2]);

/* Moves a texel that lies just past the edge across `axis` onto the face beyond, and returns that face. Along the edge
 * it is first clamped to its own face. */
uint32_t vrs_cross_edge(uint32_t face, int32_t size, uint32_t axis, int32_t index[2]);
