/* Packs a scene's blocks into the arrays that rays read. */
#ifndef RAYCAST_MODEL_H
#define RAYCAST_MODEL_H

#include "pixel.h"

#include <voxloupe/appearance.h>

/* Copies trees with `first_cell` added to their cell numbers. */
void raycast_pack_trees(const vlp_tree *trees, size_t count, uint32_t first_cell, vlp_tree *packed);
/* `records` is an appearance part, or NULL with VLP_NO_APPEARANCE. */
void raycast_pack_cells(const float *alpha, vlp_appearance appearance, const void *records,
                        size_t count, raycast_cell *packed);

#endif
