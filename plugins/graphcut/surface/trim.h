/* Drops what the cut had to invent, and specks. What is left is a manifold with rims. */
#ifndef GRAPHCUT_SURFACE_TRIM_H
#define GRAPHCUT_SURFACE_TRIM_H

#include "mesh.h"

/* `queue` has room for every vertex. Areas are in squares of the vertices' cells. */

/* Keeps only the unseen patches that seen surface encloses, up to an area. */
void surface_trim_unseen(const surface_mesh *mesh, uint32_t *queue, double most_area);
double surface_largest_piece(const surface_mesh *mesh, uint32_t *queue);
void surface_trim_specks(const surface_mesh *mesh, uint32_t *queue, double least_area);

#endif
