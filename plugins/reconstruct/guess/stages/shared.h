/* What the kernels of guessing share. They work on square tiles of each picture, and choose one of
 * a few labels for each: the background, a depth that faces the camera, or one of the scene's
 * planes. */
#pragma once

#include "../../surfels/surfel.h"
#include "support.h"

/* Label 0 is the background, and the inverse depth grows evenly through those that follow. */
enum { DEPTH_LABELS = 44, LABELS = DEPTH_LABELS + MOST_PLANES };
enum { WITNESSES = 8 };
/* A plane may come so many times as near as the nearest depth, as a floor does. */
#define NEAREST_PLANE 4.0F

/* Costs are bytes, of which this many make the worst mismatch of colours. */
#define COST_UNIT 100.0F
enum { IMPOSSIBLE = 255 };

typedef struct view_plan {
    int32_t count, witnesses[WITNESSES]; /* the views that judge this one's guesses */
    float step; /* between the inverse depths of labels; 0 if the view matched nothing */
} view_plan;

typedef struct guess_constants {
    int32_t level, surfel_level; /* of the tiles, and of the matched surfels */
    int32_t plane_count;
    int32_t direction; /* of the paths: right, left, down or up */
} guess_constants;

/* An anchor is a tile's matched plane, with the weight 1. Without one, the weight is minus the
 * share of the tile that is a plain backdrop. `blurred` is one level finer than the tiles, and
 * holds the mean colour of a tile's worth of pixels about each element's corner. */
#define GUESS_BUFFERS(X)                                                                           \
    X(const device_view, views)                                                                    \
    X(const uint32_t, colours)                                                                     \
    X(surfel, surfels)                                                                             \
    X(const view_plan, plans)                                                                      \
    X(const scene_plane, planes)                                                                   \
    X(uint32_t, blurred)                                                                           \
    X(surfel, anchors)                                                                             \
    X(uint8_t, costs)        /* for each tile and label */                                         \
    X(uint16_t, sums)        /* of the paths' costs, likewise */                                   \
    X(const surfel, earlier) /* the guesses so far, or NULL */                                     \
    X(surfel, guesses)

typedef struct guess_memory {
    GUESS_BUFFERS(VLP_BUFFER_FIELD)
} guess_memory;

/* The plane of a label, as in a surfel. */
VLP_FUNCTION vlp_vec label_plane(const guess_memory *memory, const device_view *view, float step,
                                 int label) {
    if (label < DEPTH_LABELS)
        return vlp_vec_scale(view_axis(view), step * (float)label);
    const scene_plane plane = memory->planes[label - DEPTH_LABELS];
    const float distance = plane.offset - vlp_vec_dot(plane.normal, view_centre(view));
    return vlp_vec_scale(plane.normal, distance > 0 ? 1 / distance : 0);
}

/* The inverse ranges of all labels along a ray; negative for those that it cannot have. */
VLP_FUNCTION void label_inverses(const guess_constants *constants, const guess_memory *memory,
                                 const device_view *view, float step, vlp_vec ray,
                                 float inverses[LABELS]) {
    const float facing = step * vlp_vec_dot(ray, view_axis(view));
    for (int label = 0; label < DEPTH_LABELS; label++)
        inverses[label] = label && !(facing > 0) ? -1 : facing * (float)label;
    for (int label = DEPTH_LABELS; label < LABELS; label++) {
        const float inverse = label < DEPTH_LABELS + constants->plane_count
                                  ? vlp_vec_dot(label_plane(memory, view, step, label), ray)
                                  : 0;
        inverses[label] =
            inverse > 0 && inverse < NEAREST_PLANE * DEPTH_LABELS * step ? inverse : -1;
    }
}

/* The mean colour of a tile's worth of pixels about a point. */
VLP_FUNCTION uint32_t blurred_at(const guess_constants *constants, const guess_memory *memory,
                                 const device_view *view, float x, float y) {
    const float shift = (float)(1 << (constants->level - 2));
    return memory->blurred[view_index_at(view, constants->level - 1, x + shift, y + shift)];
}

VLP_FUNCTION uint32_t blurred_index(const device_view *view, int level, int x, int y) {
    return view_index(view, level - 1, 2 * x + 1, 2 * y + 1);
}

VLP_FUNCTION uint32_t tile_colour(const guess_constants *constants, const guess_memory *memory,
                                  const device_view *view, int x, int y) {
    return memory->blurred[blurred_index(view, constants->level, x, y)];
}

/* From 0 to about 255. Brightness counts less than hue, since it changes more with the view. */
VLP_FUNCTION float colour_distance(uint32_t a, uint32_t b) {
    const int red = (int)(a & 255) - (int)(b & 255),
              green = (int)(a >> 8 & 255) - (int)(b >> 8 & 255),
              blue = (int)(a >> 16 & 255) - (int)(b >> 16 & 255);
    return vlp_abs((float)(red + green + blue)) * (1.0F / 5) +
           0.5F * (vlp_abs((float)(red - green)) + vlp_abs((float)(blue - green)));
}
