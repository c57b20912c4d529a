/* What each view of an overview shows on a grid of its pixels. That tells which parts of which
 * photographs a tile needs, and how many cells it will have. */
#pragma once

#include "../surfels/surfel.h"
#include "scope.h"

typedef struct sighting {
    vlp_vec place;
    float footprint; /* of a tile's pixel there */
    float share; /* of the surface about it that no other sighting stands for, in square pixels */
    int32_t view;
    uint16_t column, row;
} sighting;

typedef struct sightings {
    sighting *list; /* scratch on the CPU, view by view */
    size_t count;
    int side; /* of the grid */
} sightings;

/* They include guessed surfaces. `reduction` is as in a scope. */
sightings sightings_take(vlp_machine *machine, const depth_maps *maps, int reduction);
