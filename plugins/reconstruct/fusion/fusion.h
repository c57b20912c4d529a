/* Fuses depth maps into the cells of a scene: it lays out and splits the trees, lets the views
 * vote on each cell, and then fits the cells to the photographs. */
#pragma once

#include "fused_scene.h"

typedef struct fusion_settings {
    double cell_size; /* or NaN to suit the size of the pixels */
    double passes;    /* or NaN to suit the number of pixels */
    bool is_boxed;    /* so that nothing lies beyond the region */
} fusion_settings;

/* To make room for the result, it releases the maps' surfels and their photographs' colours. */
void fusion_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                const surface_samples *found, fusion_settings settings, fused_scene *scene);
