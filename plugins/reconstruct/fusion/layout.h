/* Covers the region and its surroundings with blocks that are fine only where the views have seen
 * something closely. */
#pragma once

#include "../tiles/scope.h"
#include "surface_samples.h"

#include <voxloupe/kernel/tree.h>

/* Up to so many blocks cover the region, and each of the shells about it. */
enum { REGION_BLOCKS = 32, SHELLS = 2, SHELL_BLOCKS = 24 };
enum { MOST_BLOCKS = REGION_BLOCKS + SHELLS * SHELL_BLOCKS };

/* Samples, and how many of their pixels a cell should span. */
typedef struct layout_demand {
    const surface_samples *found;
    double cell_pixels;
} layout_demand;

typedef struct layout_request {
    exact_box region;
    layout_demand matched;
    layout_demand guessed, extended; /* each may be empty */
    bool has_shells;                 /* for the guesses beyond the region */
    double cell_size;
} layout_request;

typedef struct layout {
    int count, region_count;       /* of all blocks, and of the first ones, which cover `region` */
    exact_box region;              /* with shells, a little more than was asked for */
    vlp_block blocks[MOST_BLOCKS]; /* in the world */
    size_t tree_count;
    vlp_bounds reach;  /* of the region and its shells */
    double outer_edge; /* of the finest cells that a shell may have */
} layout;

/* False if it would take too many trees. */
bool layout_plan(vlp_machine *machine, layout_request request, const double origin[3],
                 layout *plan);
