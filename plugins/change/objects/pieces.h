/* Finds the objects that are pieces of one thing, once they have their kinds and boxes. */
#pragma once

#include "regions.h"

typedef struct piece {
    region *const *regions; /* in order of their views */
    int count;
    region_features sums;
    change_kind kind;
    vlp_bounds box;
} piece;

/* Gives the regions of each piece the group of a larger one that it belongs to. False if none
 * does. `views` are those of the later visit. The pieces are put in order of size. */
bool pieces_join(piece *pieces, int count, const device_view *views, const float *probabilities);
