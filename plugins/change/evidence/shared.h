/* The memory of one later view's comparison with its references.
 *
 * Each array of planes starts with the photograph. The references follow: the scene's own colours,
 * and then the earlier photographs as the scene's surface would show them to this view. */
#pragma once

#include "../state/lighting.h"

enum { PLANE_SEEN, PLANE_SCENE, PLANE_EARLIER };

#define EVIDENCE_BUFFERS(X)                                                                        \
    X(const uint32_t, colours)                                                                     \
    X(const prediction, predictions)                                                               \
    X(const prediction, later_surface) /* or NULL */                                               \
    X(const device_view, earlier_views)                                                            \
    X(const uint32_t, earlier_colours)                                                             \
    X(const prediction, earlier_predictions)                                                       \
    X(vlp_vec, warped) /* planes of tones, with x unknown where there is none */                   \
    X(vlp_vec, relit)  /* the same, aligned and relit */                                           \
    X(tile, tiles)     /* for each reference */                                                    \
    X(const lighting, lights)                                                                      \
    X(tone_pair, tones)                                                                            \
    X(float, evidence)

typedef struct evidence_constants {
    device_view view;
    neighbour_list earlier;
    int32_t in_colour, reach, columns, rows, first_light;
} evidence_constants;

typedef struct evidence_memory {
    EVIDENCE_BUFFERS(VLP_BUFFER_FIELD)
} evidence_memory;

VLP_FUNCTION size_t plane_index(const evidence_constants *frame, int plane, int x, int y) {
    const int width = frame->view.optics.width, height = frame->view.optics.height;
    return (size_t)(plane * height + vlp_clamp(y, 0, height - 1)) * (size_t)width +
           (size_t)vlp_clamp(x, 0, width - 1);
}

VLP_FUNCTION size_t tile_index(const evidence_constants *frame, int plane, int column, int row) {
    return (size_t)((plane - PLANE_SCENE) * frame->rows + vlp_clamp(row, 0, frame->rows - 1)) *
               (size_t)frame->columns +
           (size_t)vlp_clamp(column, 0, frame->columns - 1);
}

VLP_FUNCTION const VLP_GLOBAL lighting *light_of(const evidence_constants *frame,
                                                 const evidence_memory *memory, int plane) {
    return &memory->lights[frame->first_light + plane - PLANE_SCENE];
}

VLP_FUNCTION vlp_vec no_tone(void) {
    return vlp_vec_of(VLP_UNKNOWN, 0, 0);
}
