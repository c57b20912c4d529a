/* What the kernels of multi-view stereo share. */
#pragma once

#include "../../surfels/surfel.h"

/* A view is matched against the first few of its partners, and checked against all. */
enum { MATCHED_PARTNERS = 6, MOST_PARTNERS = 14 };

/* Costs are 1 - correlation, cut off here. */
#define WORST_COST 1.0F
#define GOOD_COST 0.3F

typedef struct partner_list {
    int32_t count, view[MOST_PARTNERS]; /* best first */
    float least_inverse, most_inverse;  /* the bounds on 1 / range for the search */
    float least_found;                  /* 1 / range of the farthest probe that a partner sees */
    float baseline;                     /* the typical distance to a partner */
} partner_list;

/* Counts the points of other views' surfaces that fall in a tile: `shown` on its opaque pixels,
 * and `hidden` within a mask. */
typedef struct point_count {
    int32_t shown, hidden;
} point_count;

/* A view has a square grid of tracks, each sighted in its first few partners. */
enum { TRACK_SIDE = 16, TRACKED_PARTNERS = 7 };

/* One direction in which a window was found displaced in a partner, in standard deviations. Moving
 * the point by v, as that partner sees it, explains slope · v of the displacement. */
typedef struct sighting {
    vlp_vec slope;
    float displacement;
} sighting;

typedef struct track {
    vlp_vec offset;                          /* from the view's centre; 0 if there is no track */
    sighting sightings[TRACKED_PARTNERS][2]; /* zeros where nothing was measured */
} track;

/* A pixel of the small pictures in which depth is completed. */
typedef struct __attribute__((aligned(16))) spot {
    vlp_vec ray;
    uint32_t look; /* its colour, and flags */
} spot;

/* A spot's surfel has a trust from 0 to 1 for its weight. Above this, its windows matched. */
#define MATCHED_TRUST 0.3F

/* The points X with down · X = offset. */
typedef struct ground_plane {
    vlp_vec down;
    float offset;
    int32_t level; /* whether the cameras suggest that gravity points that way */
} ground_plane;

typedef struct matching_constants {
    vlp_bounds region; /* pixels that do not look into it are left out */
    ground_plane ground;
    int32_t level, view_count;
    int32_t masked;        /* whether any pixel is transparent */
    int32_t tile_level;    /* of the backdrop's or the masks' tiles; at least 3 */
    int32_t spot_level;    /* of completion */
    int32_t window_level;  /* of the sweep for coarse depth */
    int32_t round, parity; /* the seed of a step of PatchMatch, and its colour of the chessboard */
    int32_t searching;     /* whether to try planes at random, and every partner for each plane */
    float settled;         /* pixels that cost less are left as they are */
    float strictness;      /* the price of contradicting a partner that is sure */
    int32_t view;          /* for the kernels that write one view */
    int32_t width, shrink; /* of that view's photograph, and its ratio to the set's */
} matching_constants;

/* A quad holds the grey of a pixel and of those right, below and right below it, so that one load
 * serves a bilinear sample. A grey of 0 is unknown. */
#define MATCHING_BUFFERS(X)                                                                        \
    X(const device_view, views)                                                                    \
    X(const device_view, given_views) /* before they were aligned */                               \
    X(spot, spots)                                                                                 \
    X(spot, flagged) /* the spots with all their flags */                                          \
    X(track, tracks)                                                                               \
    X(const partner_list, partners)                                                                \
    X(const uint32_t, pixels) /* colours, or the quads of the next finer level */                  \
    X(const uint32_t, colours)                                                                     \
    X(const uint32_t, fine_quads) /* of `level`, while `quads` are the spots' */                   \
    X(uint32_t, quads)                                                                             \
    X(uint32_t, tiles)                                                                             \
    X(point_count, counts)                                                                         \
    X(uint32_t, backdrops)                                                                         \
    X(const surfel, source) /* for kernels that make `surfels` from others */                      \
    X(surfel, confirmed)    /* at the next coarser level, or NULL */                               \
    X(surfel, surfels)                                                                             \
    X(float, scores) /* for each tile of the sweep, and each plane */                              \
    X(float, coarse) /* the inverse depth of each such tile */                                     \
    X(float, depths)                                                                               \
    X(float, normals)

typedef struct matching_memory {
    MATCHING_BUFFERS(VLP_BUFFER_FIELD)
} matching_memory;

#define KNOWN_QUAD 0x80808080U

/* Sets the top bit of each grey that is known, and no other bit. */
VLP_FUNCTION uint32_t quad_outline(uint32_t quad) {
    return (((quad & ~KNOWN_QUAD) + ~KNOWN_QUAD) | quad) & KNOWN_QUAD;
}

/* How much the inverse range changes for a pixel of parallax. */
VLP_FUNCTION float inverse_per_pixel(const device_view *view, int level, float baseline) {
    return (float)(1 << level) / (view->optics.fx * baseline);
}

/* By how many pixels of parallax a point lies behind another view's plane. `offset` runs to it from
 * that view's centre. */
VLP_FUNCTION float pixels_behind(const device_view *other, int level, vlp_vec plane, vlp_vec offset,
                                 float baseline) {
    return (vlp_vec_dot(plane, offset) - 1) /
           (vlp_vec_length(offset) * inverse_per_pixel(other, level, baseline));
}

/* Solves three equations. */
VLP_FUNCTION vlp_vec solve_rows(const vlp_vec rows[3], vlp_vec right) {
    const vlp_vec first = vlp_vec_cross(rows[1], rows[2]);
    vlp_vec sum = vlp_vec_scale(first, right.x);
    sum = vlp_vec_advance(sum, vlp_vec_cross(rows[2], rows[0]), right.y);
    sum = vlp_vec_advance(sum, vlp_vec_cross(rows[0], rows[1]), right.z);
    return vlp_vec_scale(sum, 1 / vlp_vec_dot(first, rows[0]));
}

/* The plane that meets each of three rays at its inverse range. */
VLP_FUNCTION vlp_vec plane_through(const vlp_vec rays[3], const float inverses[3]) {
    /* Differences keep the digits that nearly parallel rays would lose. */
    const vlp_vec across = vlp_vec_sub(rays[1], rays[0]), down = vlp_vec_sub(rays[2], rays[0]);
    const vlp_vec facing = vlp_vec_cross(across, down);
    vlp_vec plane = vlp_vec_scale(facing, inverses[0]);
    plane = vlp_vec_advance(plane, vlp_vec_cross(down, rays[0]), inverses[1] - inverses[0]);
    plane = vlp_vec_advance(plane, vlp_vec_cross(rays[0], across), inverses[2] - inverses[0]);
    return vlp_vec_scale(plane, 1 / vlp_vec_dot(facing, rays[0]));
}
