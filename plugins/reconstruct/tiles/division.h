/* Divides a region by a k-d tree until each tile fits in the memory. */
#pragma once

#include "sightings.h"
#include <common/views/view_list.h>

typedef struct planned_tile {
    exact_box core, with_halo; /* as in a scope */
    double pixels;
    int32_t first_crop, crop_count;
} planned_tile;

/* The part of a photograph that shows a tile. */
typedef struct tile_crop {
    int32_t view;
    view_window window;
} tile_crop;

/* A tile takes the greater of what matching does and what building its cells does. */
typedef struct tile_costs {
    double matching;            /* in bytes, for each pixel */
    double building, each_cell; /* for each pixel, and for each square cell of surface */
    double cell_pixels;         /* how many pixels a cell spans, if the site's cell size allows */
    double base;                /* bytes that either takes in any case */
} tile_costs;

typedef struct division_request {
    const view_list *views;
    int shrink; /* of a tile's photographs */
    const sightings *seen;
    const site *site;
    /* If set, a tile gets the rays that only cross it too, which show its space to be free. */
    const device_view *crossing_from;
    tile_costs costs;
    double most_bytes;
} division_request;

typedef struct division {
    planned_tile *tiles;
    tile_crop *crops;
    int32_t tile_count, crop_count;
} division;

/* Fills the arrays and sets the counts; with NULL for the arrays it only counts. Tiles that no view
 * shows are left out. One may stay too large, where dividing it would gain little. */
void division_make(vlp_machine *machine, vlp_stage stage, const division_request *request,
                   division *result);
