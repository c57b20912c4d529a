/* The result of fusion, before it is merged and written. */
#pragma once

#include "../setting/background.h"
#include "layout.h"
#include "stages/shared.h"

typedef struct fused_scene {
    layout plan;
    vlp_bounds region;
    double cell_size;
    int background_side;
    /* Scratch on the CPU, for all blocks one after another: */
    vlp_tree *trees;
    cell_record *records;
    background_texel *background; /* or NULL, if nothing was guessed */
} fused_scene;
