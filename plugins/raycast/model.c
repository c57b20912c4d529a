#include "model.h"

/* Opaque at any scale, yet its product with a length of 0 is still 0. */
static const float MAX_ALPHA = 1e30F;

void raycast_pack_trees(const vlp_tree *trees, size_t count, uint32_t first_cell,
                        vlp_tree *packed) {
    for (size_t index = 0; index < count; index++) {
        packed[index] = trees[index];
        packed[index].first_cell += first_cell;
    }
}

static uint32_t quantise(float value, int most) {
    return (uint32_t)lrintf(vlp_minf(vlp_maxf(value, 0), 1) * (float)most);
}

void raycast_pack_cells(const float *alpha, vlp_appearance appearance, const void *records,
                        size_t count, raycast_cell *packed) {
    for (size_t cell = 0; cell < count; cell++) {
        float rgb[3];
        vlp_appearance_mean(appearance, records, cell, rgb);
        /* NaN and negative densities count as empty. */
        packed[cell].alpha = alpha[cell] > 0 ? vlp_minf(alpha[cell], MAX_ALPHA) : 0;
        if (appearance == VLP_GAUSS_RGB)
            packed[cell].colour = quantise(rgb[0], RAYCAST_RED_MOST) << 21 |
                                  quantise(rgb[1], RAYCAST_GREEN_MOST) << 10 |
                                  quantise(rgb[2], RAYCAST_BLUE_MOST);
        else
            memcpy(&packed[cell].colour, rgb, sizeof packed[cell].colour);
    }
}
