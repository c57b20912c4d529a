/* The large planes of a scene. A support is one that things stand before and nothing lies behind,
 * as a floor or a wall. It is taken to go on a little where no view saw it. */
#pragma once

#include <common/views/view_set.h>

enum { MOST_PLANES = 20, MOST_POINTS = 4000 };

/* The points X with normal · X = offset. Its normal points away from the cameras. */
typedef struct scene_plane {
    vlp_vec normal;
    float offset;
    float support; /* from 0 to 1: how surely it is one */
} scene_plane;

/* What a view shows at a place on a support. */
typedef struct support_point {
    vlp_vec place;
    float range;
    uint32_t colour; /* packed as in a view_set */
    int32_t plane;
} support_point;

/* A plane that is less surely a support is not extended. */
#define LEAST_SUPPORT 0.2F
/* As shares of a point's range: how far the support goes on about it, and in cells how large. */
#define SUPPORT_REACH 0.4F
#define SUPPORT_EDGE 0.012F

VLP_FUNCTION float height_over(scene_plane plane, vlp_vec place) {
    return vlp_vec_dot(plane.normal, place) - plane.offset;
}

/* The place at (x, y) along two axes within a plane, from `origin`. */
VLP_FUNCTION vlp_vec moved_within(scene_plane plane, vlp_vec origin, float x, float y) {
    const vlp_vec across = vlp_vec_unit(vlp_vec_cross(
        plane.normal, vlp_abs(plane.normal.x) < 0.7F ? vlp_vec_of(1, 0, 0) : vlp_vec_of(0, 1, 0)));
    return vlp_vec_advance(vlp_vec_advance(origin, across, x), vlp_vec_cross(plane.normal, across),
                           y);
}

typedef struct support_sample {
    vlp_vec colour; /* a mean of the points', in which the nearest count most */
    float range;    /* the greatest of the points that reach the place; 0 if none does */
} support_sample;

/* What one plane's points say of a cell. A point reaches it if it comes within `slack` of the
 * centre. */
VLP_FUNCTION support_sample support_sample_at(const VLP_GLOBAL support_point *points, int count,
                                              int plane, vlp_vec centre, float edge, float slack) {
    support_sample found = {{0, 0, 0}, 0};
    float total = 1e-37F;
    for (int index = 0; index < count; index++) {
        const support_point point = points[index];
        if (point.plane != plane)
            continue;
        const vlp_vec offset = vlp_vec_scale(vlp_vec_sub(centre, point.place), 1 / edge);
        const float square = vlp_vec_dot(offset, offset),
                    reach = (SUPPORT_REACH * point.range + slack) / edge;
        const float weight = 1 / ((square + 4) * (square + 4) * (square + 4));
        found.range = vlp_maxf(found.range, square < reach * reach ? point.range : 0);
        found.colour = vlp_vec_advance(found.colour, pixel_colour(point.colour), weight);
        total += weight;
    }
    found.colour = vlp_vec_scale(found.colour, 1 / total);
    return found;
}
