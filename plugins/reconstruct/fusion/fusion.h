/* Fuses depth maps into the cells of a scene: it lays out and splits the trees, lets the views
 * vote on each cell, and then fits the cells to the photographs. */
#pragma once

#include "../guess/guess.h"
#include "../tiles/division.h"
#include "fused_scene.h"

typedef struct fusion_settings {
    double cell_size; /* or NaN to suit the size of the pixels */
    double passes;    /* or NaN to suit the number of pixels */
    bool is_boxed;    /* so that nothing lies beyond the region */
} fusion_settings;

/* By how many pixels' widths the set's depth may be off. */
float fusion_depth_noise(const view_set *photos);

/* All but that of matching. */
tile_costs fusion_costs(const view_set *photos);

/* `guessed` may be NULL. To make room for the result, it releases that, the maps' surfels and their
 * photographs' colours. It gives false, with no error, if a whole scene has too many cells for the
 * memory. */
bool fusion_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                const surface_samples *found, const guesses *guessed, fusion_settings settings,
                scope *made, fused_scene *scene);
