/* One pass from photographs to blocks: of a whole scene, of an overview, or of one tile. */
#pragma once

#include "fit/agreement.h"
#include "fusion/balance.h"
#include "fusion/fused_scene.h"
#include "tiles/division.h"

/* The choices of --quality. */
enum { DRAFT, GOOD, BEST };

/* What a pixel takes at most while it is matched. */
enum { PASS_BYTES_PER_PIXEL = 80 };

typedef struct pass {
    const view_list *views;
    int quality;
    int shrink,
        finest_level; /* by which the photographs are reduced, and down to which they are matched */
    double cell_size; /* or NaN */
    scope scope;
    view_correction
        *corrections; /* for each view; a tile is given them, and other passes set them */

    view_set photos;
    depth_maps maps;
    surface_samples found;
    sightings seen; /* by an overview */
    scene_size size;
    /* A draft's blocks: */
    fused_scene scene;
    cpu_scene written;
    vlp_grid grids[MOST_BLOCKS];
    scene_block blocks[MOST_BLOCKS];
} pass;

/* Loads the photographs, matches them, samples the surfaces that they agree on, and settles the
 * region of the scene. Only a tile may find none. */
void pass_find_surfaces(vlp_machine *machine, vlp_stage stage, pass *work);

/* Does all of it. False, with no error and nothing written, if a whole scene has too many cells for
 * the memory. */
bool pass_run(vlp_machine *machine, pass *work);

/* What the tiles of a pass's scene would take. */
tile_costs pass_tile_costs(const pass *work);
