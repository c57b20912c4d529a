/* What the kernels of fusion share. */
#pragma once

#include "../../guess/stages/support.h"
#include "../../surfels/surfel.h"

#include <voxloupe/kernel/atomic.h>
#include <voxloupe/kernel/walk.h>

/* A cell's fill is the share of its depth that lies behind the surface. A ray that meets a wall of
 * such cells head-on stops, on average, about where the surface is. */
#define INACTIVE (-1.0F) /* the fill of a cell far from any surface; it is never updated */

/* The optical depth along one edge of a cell with that fill, and then its derivative. */
VLP_FUNCTION float optical_depth(float fill) {
    return 1 / (1 - fill) - (1 - fill);
}

VLP_FUNCTION float optical_depth_slope(float fill) {
    return 1 / ((1 - fill) * (1 - fill)) + 1;
}

/* The inverse of optical_depth. */
VLP_FUNCTION float fill_of(float optical_depth) {
    return 1 - 2 / (vlp_sqrt(optical_depth * optical_depth + 4) + optical_depth);
}

typedef struct __attribute__((aligned(16))) cell_place {
    vlp_vec centre;
    float edge; /* 0 for a cell that is no leaf */
} cell_place;

typedef struct __attribute__((aligned(16))) cell_value {
    vlp_vec colour;
    float fill;
} cell_value;

typedef struct __attribute__((aligned(16))) cell_history {
    /* What depth says, and the weight of the views that say so. A guessed cell has a negative
     * support, which is -2 if it was seen to be free. */
    float fused_fill, support;
    float weight, curvature; /* fading totals of those in cell_sums */
} cell_history;

/* Sums over the rays of one step, in units of 1 / SUM_SCALE. Being integers, they come out the
 * same in any order. */
typedef struct cell_sums {
    int32_t colour[3], weight;   /* of residuals, or at the end of their squares */
    int32_t gradient, curvature; /* of the fill */
} cell_sums;
#define SUM_SCALE 16384.0F

typedef struct cell_record {
    float optical_depth;
    uint8_t means[3], deviations[3]; /* y, u and v */
    uint16_t observations;
} cell_record;

/* The colour of what lies beyond the scene is averaged over tiles of this level in each view. */
enum { BACKDROP_LEVEL = 4 };
typedef struct colour_sum {
    int32_t colour[3], count;
} colour_sum;

/* For a texel of the background: red, green and blue times a weight, the weight, and the part of
 * that from rays that pass the scene. */
enum { TEXEL_WEIGHT = 3, TEXEL_OPEN, TEXEL_SUMS };

/* A view's exposure is corrected at a square grid of nodes over its picture. */
enum { GAIN_SIDE = 4, GAIN_NODES = GAIN_SIDE * GAIN_SIDE };
typedef struct exposure_sums {
    int32_t slope[3];  /* of the colours, by the logarithm of their gain */
    int32_t wanted[3]; /* that logarithm, times the slope */
} exposure_sums;

/* A grid of cubic boxes. */
typedef struct lattice {
    vlp_vec least;
    float edge;
    int32_t sides[3];
} lattice;

/* The box that holds a point, or -1. */
VLP_FUNCTION int32_t lattice_box(const lattice *boxes, vlp_vec point) {
    const vlp_vec at = vlp_vec_scale(vlp_vec_sub(point, boxes->least), 1 / boxes->edge);
    if (!(at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < (float)boxes->sides[0] &&
          at.y < (float)boxes->sides[1] && at.z < (float)boxes->sides[2]))
        return -1;
    return ((int32_t)at.x * boxes->sides[1] + (int32_t)at.y) * boxes->sides[2] + (int32_t)at.z;
}

typedef struct fusion_constants {
    vlp_bounds region; /* where surfaces count as measured */
    vlp_bounds reach;  /* where they may be guessed */
    lattice boxes;     /* those of `kept` */
    int32_t view_count, grid_count, surfel_level;
    int32_t has_guesses; /* as the planes of the surfels that have no weight */
    int32_t plane_count, support_count, background_side;
    float guess_pixels;   /* how many pixels a guessed cell should span */
    float outer_edge;     /* of the finest cells beyond the region */
    float cell_size;      /* the edge of the finest cells */
    float frontier_edge;  /* of the cells where observed space ends */
    float cell_pixels;    /* how many pixels a cell should span */
    float noise_pixels;   /* by how many pixels depth may be off */
    int32_t stride;       /* between the pixels that cast rays */
    int32_t sparse_level; /* that of `starts` */
    int32_t first_view, view_step;
    int32_t pass;
    int32_t measuring; /* whether rays sum the squares of residuals */
    float colour_rate, fill_rate, most_fill;
} fusion_constants;

#define FUSION_BUFFERS(X)                                                                          \
    X(const device_view, views)                                                                    \
    X(uint32_t, colours)                                                                           \
    X(surfel, surfels)                                                                             \
    X(const scene_plane, planes)                                                                   \
    X(const support_point, support_points)                                                         \
    X(uint64_t, texels)                                                                            \
    X(const uint8_t, kept)                                                                         \
    X(const vlp_grid, grids)                                                                       \
    X(vlp_tree, trees)                                                                             \
    X(cell_place, places)                                                                          \
    X(cell_value, values)                                                                          \
    X(cell_history, histories)                                                                     \
    X(uint32_t, marks) /* a bit for each cell */                                                   \
    X(cell_sums, sums)                                                                             \
    X(cell_record, records)                                                                        \
    X(float, starts) /* the ranges at which sparse rays meet an active cell */                     \
    X(colour_sum, backdrops)                                                                       \
    X(exposure_sums, exposures)                                                                    \
    X(const vlp_vec, corrections)

typedef struct fusion_memory {
    FUSION_BUFFERS(VLP_BUFFER_FIELD)
} fusion_memory;

#define COARSE_CELL_PIXELS 6.0F
/* The share of its range by which a measured point may be off, with the error of the pose. */
#define SENSOR_NOISE 0.018F

/* The edge of the cells that suit a view's surfel at some range. */
VLP_FUNCTION float wanted_edge(const fusion_constants *constants, const device_view *view,
                               surfel piece, float range) {
    const float pixels = piece.weight == COARSE_WEIGHT
                             ? vlp_maxf(COARSE_CELL_PIXELS, constants->cell_pixels)
                             : constants->cell_pixels;
    return vlp_maxf(pixels * range / view->optics.fx, constants->cell_size);
}

VLP_FUNCTION surfel surfel_at(const fusion_constants *constants, const fusion_memory *memory,
                              const device_view *view, float x, float y) {
    return memory->surfels[view_index_at(view, constants->surfel_level, x, y)];
}

/* The edge of the cells that suit a guessed surface at a point, and some range from a view. */
VLP_FUNCTION float guessed_edge(const fusion_constants *constants, const device_view *view,
                                vlp_vec point, float range) {
    return vlp_maxf(constants->guess_pixels * range / view->optics.fx,
                    vlp_bounds_hold(constants->region, point) ? constants->cell_size
                                                              : constants->outer_edge);
}

/* Whether a pixel has a plane, be it matched or guessed. */
VLP_FUNCTION bool has_plane(const fusion_constants *constants, surfel piece) {
    return piece.weight > 0 ||
           (constants->has_guesses && vlp_vec_dot(surfel_plane(piece), surfel_plane(piece)) > 0);
}

VLP_FUNCTION void add_scaled(VLP_GLOBAL int32_t *sum, float value) {
    const int32_t scaled = (int32_t)vlp_floor(value * SUM_SCALE + 0.5F);
    if (scaled)
        vlp_atomic_add(sum, scaled);
}

VLP_FUNCTION void add_colour(VLP_GLOBAL int32_t *sums, vlp_vec colour) {
    add_scaled(sums, colour.x);
    add_scaled(sums + 1, colour.y);
    add_scaled(sums + 2, colour.z);
}
