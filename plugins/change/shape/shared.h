/* The memory of the comparison of shapes. */
#pragma once

#include "../state/pixel_result.h"

#define SHAPE_BUFFERS(X)                                                                           \
    X(const device_view, views)                                                                    \
    X(const uint32_t, colours)                                                                     \
    X(const neighbour_list, later_neighbours)                                                      \
    X(const neighbour_list, earlier_neighbours)                                                    \
    X(const device_view, earlier_views)                                                            \
    X(const uint32_t, earlier_colours)                                                             \
    X(const prediction, earlier_predictions)                                                       \
    X(const prediction, predictions)                                                               \
    X(const prediction, later_predictions)                                                         \
    X(later_shape, shapes)                                                                         \
    X(float, verdicts) /* of level 1: from -1 for a flaw of a scene to 1 for a change */           \
    X(tone_pair, tones)                                                                            \
    X(float, evidence)

typedef struct shape_constants {
    float noise; /* in pixels: what the scenes' differences amount to where nothing has changed */
} shape_constants;

typedef struct shape_memory {
    SHAPE_BUFFERS(VLP_BUFFER_FIELD)
} shape_memory;
