/* What the kernels that learn a radiance field share. The field is one deep octree, whose leaves
 * share the density and colour at their corners. Kernels measure lengths in units of its finest
 * possible cell, from the root's least corner. */
#pragma once

#include "../../guess/stages/support.h"
#include "../../surfels/surfel.h"

#include <voxloupe/kernel/atomic.h>
#include <voxloupe/kernel/radiance.h>

enum { FIELD_DEPTH = 18, FIELD_SIDE = 1 << FIELD_DEPTH, BACKGROUND_SIDE = 24 };
enum { BACKGROUND_TEXELS = 6 * BACKGROUND_SIDE * BACKGROUND_SIDE };

/* A node is 0 if it is empty, the index of the first of its eight children if it is split, and else
 * the complement of its leaf's number. The root's children come first. */
typedef int32_t field_node;

typedef struct __attribute__((aligned(16))) leaf_place {
    int32_t least[3];
    int32_t shift; /* its edge is 1 << shift */
} leaf_place;

/* What the views' depth maps say of a cell. */
typedef struct leaf_evidence {
    float footprint;   /* the width of the finest pixel that sees it, or 0 if none does */
    float near, clear; /* the weights of the views that see a surface there, and that see past it */
    float before;      /* the part of `near` for which its centre lies before the surface */
    float guessed, passed; /* the views that only guess a surface there, and that guess past it */
    vlp_vec colour, direction; /* the means of what they see there, and of their rays */
    int32_t views;             /* that have it in their picture, and see no surface before it */
    int32_t floor;             /* 1 more than the number of a plane that goes on through it, or 0 */
} leaf_evidence;

typedef struct __attribute__((aligned(16))) leaf_corners {
    uint32_t of[8];
} leaf_corners;

typedef struct __attribute__((aligned(16))) corner_value {
    float colour[3];
    float log_density;
} corner_value;

/* The sums of a step's gradients. They are integers, and so come out the same in any order. */
typedef struct __attribute__((aligned(16))) corner_gradient {
    int32_t of[4];
} corner_gradient;
enum { DENSITY_CHANNEL = 3 };
#define COLOUR_QUANTA 4096.0F
#define DENSITY_QUANTA 131072.0F

/* RMSProp's running means of the squared gradients. */
typedef struct __attribute__((aligned(16))) corner_state {
    float colour_square, density_square;
    float log_edge; /* of a leaf that it belongs to */
    float unused;
} corner_state;

typedef struct __attribute__((aligned(16))) leaf_slopes {
    float of[VLP_SLOPE_CHANNELS];
    float square;
} leaf_slopes;

/* For x, y and z: red, green and blue. */
typedef struct __attribute__((aligned(16))) slope_gradient {
    int32_t of[VLP_SLOPE_CHANNELS];
} slope_gradient;

/* Gathered from one change of the tree to the next. */
typedef struct leaf_usage {
    uint32_t most_weight; /* the bits of the greatest share that it had of a ray */
    int32_t error;        /* of the rays, by its share of each, in ERROR_QUANTA */
} leaf_usage;
#define ERROR_QUANTA 256.0F
/* No leaf is kept for a smaller share of a ray. */
#define LEAST_KEPT_WEIGHT 0.001F

/* A colour or a vector, with the running mean of its squared gradient. */
typedef struct __attribute__((aligned(16))) learned_triple {
    float of[3];
    float square;
} learned_triple;

typedef struct triple_sums {
    int32_t of[3];
} triple_sums;

/* Rays come in square windows of a picture. Two of those side by side are a patch, which keeps the
 * threads of a GPU together. */
enum { WINDOW_SIDE = 4, WINDOW_RAYS = WINDOW_SIDE * WINDOW_SIDE, PATCH_RAYS = 2 * WINDOW_RAYS };

/* A leaf as one ray meets it. */
typedef struct __attribute__((aligned(16))) ray_sample {
    int32_t leaf;
    uint32_t place; /* from pack_place */
    float optical_depth, log_range;
    vlp_vec colour;
    float cost; /* of its share of the ray, by itself */
} ray_sample;
/* Leaves behind so many others learn nothing from a ray. */
enum { MOST_SAMPLES = 128 };

/* `log_range` and `cost` are sums over its leaves, each by its share of the ray. */
typedef struct __attribute__((aligned(16))) ray_result {
    vlp_vec expected;
    float transmittance;
    vlp_vec pixel;       /* at the mean exposure */
    float spread_weight; /* of how far a leaf's own colour is from that */
    vlp_vec direction;
    float log_range, cost;
    float background_share;
    int32_t view; /* negative if the pixel is unknown */
    int32_t sample_count;
} ray_result;

/* Of the loss of its window. */
typedef struct __attribute__((aligned(16))) ray_gradient {
    vlp_vec colour;
    float log_range;
} ray_gradient;

/* A leaf as a scene stores it. */
typedef struct leaf_record {
    vlp_corners corners;
    uint8_t slopes[VLP_SLOPE_CHANNELS]; /* in two's complement */
} leaf_record;

/* A new leaf's source is an old one's number times 16, plus one of these or its octant. */
enum { WHOLE_LEAF = 8, FROM_EVIDENCE = 9 };

typedef struct radiance_constants {
    vlp_vec least; /* the root's least corner, relative to the views' origin */
    float units;   /* in one of the world's */
    int32_t view_count, surfel_level, plane_count, support_count;
    uint32_t mean_pixels; /* of a view */
    uint32_t table_mask;  /* of the table that finds shared corners */
    uint32_t seed;
    int32_t first_ray; /* of the batch, among those of the step */
    int32_t lane_bits; /* 1 << this many elements share a ray's gradients */
    float density_rate, colour_rate, slope_rate, background_rate, gain_rate;
    float depth_noise; /* by how many pixels' widths matched depth may be off */
    float depth_weight, plain_depth_weight; /* the latter is added where a picture is plain */
    float guess_weight;                     /* the same for guessed depth */
    float background_weight;                /* of hiding what is guessed to be the background */
    float distortion_weight, structure_weight;
} radiance_constants;

/* Names that begin with `old_` are those of the tree before it changed. */
/* clang-format off */
#define RADIANCE_BUFFERS(X) \
    X(const device_view, views) X(const uint32_t, colours) X(const surfel, surfels) \
    X(const scene_plane, planes) X(const support_point, support_points) \
    X(const float, nearest) X(learned_triple, gains) X(triple_sums, gain_sums) \
    X(ray_sample, samples) X(ray_result, results) X(ray_gradient, ray_gradients) \
    X(const field_node, nodes) X(const leaf_place, places) X(leaf_evidence, evidence) \
    X(leaf_corners, corners) X(corner_value, values) X(corner_gradient, gradients) \
    X(corner_state, states) X(leaf_slopes, slopes) X(slope_gradient, slope_gradients) \
    X(leaf_usage, usage) X(learned_triple, background) X(triple_sums, background_sums) \
    X(uint32_t, background_views) X(uint32_t, table) X(uint8_t, owned) \
    X(const uint32_t, first_corners) X(const uint32_t, sources) X(const leaf_corners, old_corners) \
    X(const corner_value, old_values) X(const leaf_slopes, old_slopes) X(leaf_record, records)
/* clang-format on */

typedef struct radiance_memory {
    RADIANCE_BUFFERS(VLP_BUFFER_FIELD)
} radiance_memory;

/* Relative to the views' origin, in world units. */
VLP_FUNCTION vlp_vec leaf_centre(const radiance_constants *constants, leaf_place place) {
    const float middle = 0.5F * (float)(1 << place.shift);
    const vlp_vec centre =
        vlp_vec_of((float)place.least[0] + middle, (float)place.least[1] + middle,
                   (float)place.least[2] + middle);
    return vlp_vec_advance(constants->least, centre, 1 / constants->units);
}

/* Which of eight sibling nodes with that shift holds a finest cell. */
VLP_FUNCTION int octant_at(const int32_t cell[3], int shift) {
    return (cell[0] >> shift & 1) | (cell[1] >> shift & 1) << 1 | (cell[2] >> shift & 1) << 2;
}

/* Scatters the bits of a number, as a source of noise. */
VLP_FUNCTION uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
}

/* From 0 up to 1. */
VLP_FUNCTION float share_of_bits(uint32_t bits) {
    return (float)(bits >> 8) * (1.0F / 16777216);
}

VLP_FUNCTION float channel_of(vlp_vec colour, int channel) {
    return channel == 0 ? colour.x : channel == 1 ? colour.y : colour.z;
}

/* Ten bits for each axis of a place within a leaf. */
VLP_FUNCTION uint32_t pack_place(const float place[3]) {
    uint32_t packed = 0;
    for (int axis = 0; axis < 3; axis++)
        packed |= (uint32_t)(1023 * place[axis] + 0.5F) << 10 * axis;
    return packed;
}

VLP_FUNCTION void unpack_place(uint32_t packed, float place[3]) {
    for (int axis = 0; axis < 3; axis++)
        place[axis] = (float)(packed >> 10 * axis & 1023) * (1.0F / 1023);
}

/* The rays of a patch keep their samples side by side. */
VLP_FUNCTION int sample_index(int ray, int step) {
    return (ray / PATCH_RAYS * MOST_SAMPLES + step) * PATCH_RAYS + ray % PATCH_RAYS;
}

/* Rounds up or down by chance, which is right on average and spares most additions of small
 * gradients. */
VLP_FUNCTION void add_quanta(VLP_GLOBAL int32_t *sum, float quanta, float chance) {
    const int32_t whole = (int32_t)vlp_floor(quanta + chance);
    if (whole)
        vlp_atomic_add(sum, whole);
}

VLP_FUNCTION void add_triple(VLP_GLOBAL triple_sums *sums, vlp_vec quanta, float chance) {
    for (int channel = 0; channel < 3; channel++)
        add_quanta(sums->of + channel, channel_of(quanta, channel), chance);
}
