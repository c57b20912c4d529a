/* What the photographs show of a small square on either visit's surface. */
#pragma once

#include "shared.h"

enum { PATCH_SIDE = 7, PATCH_PIXELS = PATCH_SIDE * PATCH_SIDE, WITNESSES = 4 };
/* The variance of lightness that noise alone would give a patch. */
#define PATCH_NOISE 1e-4F
/* Less than any correlation. */
#define NO_MATCH (-2.0F)

/* The lightness that a view sees at a patch's points, with a mean of 0 and a length of up to 1.
 * False if it does not show them. */
VLP_FUNCTION bool sample_patch(const device_view *view, const VLP_GLOBAL uint32_t *colours,
                               const vlp_vec corners[3], float patch[PATCH_PIXELS]) {
    float at[3][2], mean = 0, squares = PATCH_NOISE * PATCH_PIXELS;
    for (int corner = 0; corner < 3; corner++)
        if (!view_project(view, view_offset(view, corners[corner]), at[corner]))
            return false;
    if (!pixel_is_opaque(colours[view_index_at(view, 0, at[0][0], at[0][1])]))
        return false;
    for (int index = 0; index < PATCH_PIXELS; index++) {
        const int column = index % PATCH_SIDE - PATCH_SIDE / 2,
                  row = index / PATCH_SIDE - PATCH_SIDE / 2;
        const vlp_vec rgb = colour_at(
            colours, view,
            at[0][0] + (float)column * (at[1][0] - at[0][0]) + (float)row * (at[2][0] - at[0][0]),
            at[0][1] + (float)column * (at[1][1] - at[0][1]) + (float)row * (at[2][1] - at[0][1]));
        patch[index] = vlp_grey_of(rgb.x, rgb.y, rgb.z);
        mean += patch[index] * (1.0F / PATCH_PIXELS);
    }
    for (int index = 0; index < PATCH_PIXELS; index++) {
        patch[index] = (patch[index] - mean) / (mean + TONE_FLOOR);
        squares += patch[index] * patch[index];
    }
    const float scale = 1 / vlp_sqrt(squares);
    for (int index = 0; index < PATCH_PIXELS; index++)
        patch[index] *= scale;
    return true;
}

VLP_FUNCTION float patch_match(const float a[PATCH_PIXELS], const float b[PATCH_PIXELS]) {
    float sum = 0;
    for (int index = 0; index < PATCH_PIXELS; index++)
        sum += a[index] * b[index];
    return sum;
}

VLP_FUNCTION float patch_discord(const float a[PATCH_PIXELS], const float b[PATCH_PIXELS]) {
    return (patch_match(a, a) + patch_match(b, b)) / 2 - patch_match(a, b);
}

VLP_FUNCTION float range_in(const shape_memory *memory, uint32_t pixel, bool is_later) {
    return is_later ? memory->later_predictions[pixel].range : memory->predictions[pixel].range;
}

/* A pixel's point on one visit's surface, and those of the next pixels across and down. Each slope
 * is taken on the side where the surface goes on. */
VLP_FUNCTION void surface_corners(const shape_memory *memory, const device_view *view, int x, int y,
                                  bool is_later, vlp_vec corners[3]) {
    const float range = range_in(memory, view_index(view, 0, x, y), is_later);
    corners[0] = vlp_vec_advance(view_centre(view), view_direction(view, 0, x, y), range);
    for (int axis = 0; axis < 2; axis++) {
        const float reach = (float)(PATCH_SIDE - 1) / 2;
        const float across = axis ? 0 : reach, down = axis ? reach : 0;
        const float forth =
            range_in(memory, view_index_at(view, 0, (float)x + across, (float)y + down), is_later) -
            range;
        const float back =
            range -
            range_in(memory, view_index_at(view, 0, (float)x - across, (float)y - down), is_later);
        const float steepest = 5 * range / view->optics.fx;
        const float slope = (vlp_abs(forth) < vlp_abs(back) ? forth : back) / reach;
        corners[1 + axis] =
            vlp_vec_advance(view_centre(view), view_direction(view, 0, x + 1 - axis, y + axis),
                            range + vlp_clampf(slope, -steepest, steepest));
    }
}

/* The patches of the first few neighbours of a later view that show a place. */
typedef struct witnesses {
    float patches[WITNESSES][PATCH_PIXELS];
    int count;
} witnesses;

VLP_FUNCTION void call_witnesses(const shape_memory *memory, int view, bool is_later,
                                 const vlp_vec corners[3], witnesses *called) {
    const VLP_GLOBAL neighbour_list *chosen =
        (is_later ? memory->later_neighbours : memory->earlier_neighbours) + view;
    /* The view itself is one of the later visit's. */
    const int most = is_later ? WITNESSES - 1 : WITNESSES;
    called->count = 0;
    for (int index = 0; index < chosen->count && called->count < most; index++) {
        const device_view other =
            (is_later ? memory->views : memory->earlier_views)[chosen->views[index]];
        float at[2];
        if (view_shows(&other, is_later ? memory->later_predictions : memory->earlier_predictions,
                       is_later ? 0 : EARLIER_LEVEL, corners[0], at) &&
            sample_patch(&other, is_later ? memory->colours : memory->earlier_colours, corners,
                         called->patches[called->count]))
            called->count++;
    }
}

/* Among the witnesses from `first` on, or NO_MATCH if there are none. */
VLP_FUNCTION float best_match(const float patch[PATCH_PIXELS], const witnesses *called, int first) {
    float best = NO_MATCH;
    for (int index = first; index < called->count; index++)
        best = vlp_maxf(best, patch_match(patch, called->patches[index]));
    return best;
}
