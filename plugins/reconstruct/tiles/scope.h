/* How much of a scene one pass makes. A set that is too large for the memory is first reconstructed
 * coarsely, which gives its surroundings and its exposures, and then its region tile by tile. */
#pragma once

#include <voxloupe/kernel/vector.h>

/* Relative to the views' origin. Floats would leave cracks between tiles. */
typedef struct exact_box {
    double least[3], most[3];
} exact_box;

/* What the overview settles for all tiles. */
typedef struct site {
    double origin[3];  /* of the views, in the world */
    exact_box region;  /* that the tiles fill */
    double unit;       /* their faces lie a power of two of these from the region's least corner */
    vlp_bounds fitted; /* to the matched surfaces */
    double cell_size, footprint; /* of a draft's finest cells, and of the pixels that suit those */
    vlp_vec root_least;          /* as in radiance_constants */
    float root_units;
    double pixels;     /* of all photographs */
    int64_t in_colour; /* so wide that the struct has no padding */
} site;

typedef enum scope_kind { WHOLE_SCENE, OVERVIEW, TILE } scope_kind;

typedef struct scope {
    scope_kind kind;
    int reduction; /* the factor by which the photographs are smaller than a tile's */
    site site;     /* an overview fills this in */
    /* A tile writes its core. It works in a halo about that too, so that it meets its neighbours.
     */
    exact_box core, with_halo;
} scope;

/* What a pass has written. */
typedef struct scene_size {
    double cells, cell_size;
} scene_size;

static inline vlp_bounds exact_box_rounded(const exact_box *box) {
    return (vlp_bounds){{(float)box->least[0], (float)box->least[1], (float)box->least[2]},
                        {(float)box->most[0], (float)box->most[1], (float)box->most[2]}};
}

static inline exact_box exact_box_of(vlp_bounds box) {
    return (exact_box){{box.least.x, box.least.y, box.least.z},
                       {box.most.x, box.most.y, box.most.z}};
}
