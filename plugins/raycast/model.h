/* Packs a scene's blocks into the three arrays that rays read. */
#ifndef RAYCAST_MODEL_H
#define RAYCAST_MODEL_H

#include "pixel.h"

#include <voxloupe/appearance.h>

size_t raycast_tree_count(const vlp_block *block);
vlp_grid raycast_grid(const vlp_block *block, const double local_origin[3], uint32_t first_tree);

/* Copies trees with `first_cell` added to their cell numbers. Gives how many cells they address. */
size_t raycast_pack_trees(const vlp_tree *trees, size_t count, uint32_t first_cell,
                          vlp_tree *packed);
/* `records` is an appearance part, or NULL with VLP_NO_APPEARANCE. */
void raycast_pack_cells(const float *alpha, vlp_appearance appearance, const void *records,
                        size_t count, raycast_cell *packed);

#endif
