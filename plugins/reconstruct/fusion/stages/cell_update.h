/* A damped Gauss-Newton step on each cell's colour and fill, from what the rays have summed. */
#pragma once

#include "shared.h"

/* The share of a cell's history that outlasts a step. */
#define FADING 0.75F
/* A spring of this stiffness pulls a fill back to the fused one, and no step is longer than
 * this. */
#define STIFFNESS 0.003F
#define LONGEST_STEP 0.25F

/* Over the cells. A step is damped by the cell's history divided by the rate, and at least
 * enough not to overshoot by much what the present rays ask for. */
VLP_FUNCTION void fusion_update_cells(const fusion_constants *constants,
                                      const fusion_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const cell_sums sums = memory->sums[x], none = {{0, 0, 0}, 0, 0, 0};
    if (!sums.weight && !sums.curvature)
        return;
    memory->sums[x] = none;
    cell_value cell = memory->values[x];
    cell_history history = memory->histories[x];
    const float weight = vlp_maxf((float)sums.weight / SUM_SCALE, 0);
    const float curvature = vlp_maxf((float)sums.curvature / SUM_SCALE, 0);
    history.weight = FADING * history.weight + weight;
    history.curvature = FADING * history.curvature + curvature;

    const float inertia = vlp_maxf(history.weight / constants->colour_rate, 0.8F * weight) + 1;
    const float rate = 1 / (SUM_SCALE * inertia);
    cell.colour = vlp_vec_of(vlp_clampf(cell.colour.x + rate * (float)sums.colour[0], 0, 1),
                             vlp_clampf(cell.colour.y + rate * (float)sums.colour[1], 0, 1),
                             vlp_clampf(cell.colour.z + rate * (float)sums.colour[2], 0, 1));
    if (constants->fill_rate > 0) {
        const float pull =
            (float)sums.gradient / SUM_SCALE + STIFFNESS * (history.fused_fill - cell.fill);
        const float damping =
            vlp_maxf(history.curvature / constants->fill_rate, 0.5F * curvature) + 4 * STIFFNESS;
        cell.fill = vlp_clampf(cell.fill + vlp_clampf(pull / damping, -LONGEST_STEP, LONGEST_STEP),
                               0, constants->most_fill);
    }
    memory->values[x] = cell;
    memory->histories[x] = history;
}
