/* A ray's way through the field, from leaf to leaf. */
#pragma once

#include "shared.h"

typedef struct field_walk {
    float origin[3], direction[3], inverse[3];
    float distance;
    int32_t at[3]; /* the finest cell that it is in */
    int32_t shift; /* of the largest nodes that it has just left; negative once it is outside */
} field_walk;

typedef struct field_segment {
    int32_t leaf;
    float distance, length, edge;
    float place[3]; /* within the leaf */
} field_segment;

/* The origin lies within the root. `path` has FIELD_DEPTH entries, for the nodes above the ray. */
VLP_FUNCTION field_walk walk_start(vlp_vec origin, vlp_vec direction, field_node *path) {
    field_walk walk = {{origin.x, origin.y, origin.z},
                       {direction.x, direction.y, direction.z},
                       {0, 0, 0},
                       0,
                       {0, 0, 0},
                       FIELD_DEPTH - 1};
    for (int axis = 0; axis < 3; axis++) {
        walk.inverse[axis] = vlp_finite_inverse(walk.direction[axis]);
        walk.at[axis] = vlp_clamp((int32_t)walk.origin[axis], 0, FIELD_SIDE - 1);
    }
    path[FIELD_DEPTH - 1] = 0;
    return walk;
}

/* Crosses one node that is not split. The segment's leaf is negative if that was empty. */
VLP_FUNCTION field_segment walk_step(field_walk *walk, const VLP_GLOBAL field_node *nodes,
                                     field_node *path) {
    int shift = walk->shift;
    field_node node = path[shift];
    for (;; path[--shift] = node) {
        node = nodes[node + octant_at(walk->at, shift)];
        if (node <= 0)
            break;
    }
    const int32_t edge = 1 << shift;
    int32_t least[3];
    float exits[3];
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = walk->at[axis] & -edge;
        exits[axis] =
            ((float)(least[axis] + (walk->inverse[axis] > 0 ? edge : 0)) - walk->origin[axis]) *
            walk->inverse[axis];
    }
    const float first = vlp_minf(exits[0], vlp_minf(exits[1], exits[2])),
                end = vlp_maxf(first, walk->distance);
    field_segment segment = {
        ~node, 0.5F * (walk->distance + end), end - walk->distance, (float)edge, {0, 0, 0}};
    const float per_edge = 1 / segment.edge;
    int32_t changed = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float start = walk->origin[axis] - (float)least[axis];
        segment.place[axis] =
            vlp_clampf((start + segment.distance * walk->direction[axis]) * per_edge, 0, 1);
        /* No coordinate moves backwards, so rounding cannot make the ray circle. */
        const int32_t within =
            least[axis] + vlp_clamp((int32_t)(start + end * walk->direction[axis]), 0, edge - 1);
        const int32_t next =
            walk->inverse[axis] > 0
                ? (exits[axis] == first ? least[axis] + edge : vlp_max(within, walk->at[axis]))
                : (exits[axis] == first ? least[axis] - 1 : vlp_min(within, walk->at[axis]));
        changed |= next ^ walk->at[axis];
        walk->at[axis] = next;
    }
    walk->distance = end;
    walk->shift =
        changed < 1 || changed >= FIELD_SIDE ? -1 : 31 - vlp_leading_zeros((uint32_t)changed);
    return segment;
}
