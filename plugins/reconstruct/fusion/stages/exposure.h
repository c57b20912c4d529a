/* How much brighter each photograph is than the others where they show the same surface. The gain
 * varies smoothly over a picture, which also takes in vignetting and broad sheen. */
#pragma once

#include "shared.h"

#include <voxloupe/kernel/radiance.h>

/* One of the four nodes about a point of the picture, and its share of that point. */
VLP_FUNCTION int gain_node(const device_view *view, float x, float y, int corner, float *share) {
    const float last = GAIN_SIDE - 1;
    const float across = vlp_clampf(x * last / (float)view->optics.width, 0, last - 1e-3F);
    const float down = vlp_clampf(y * last / (float)view->optics.height, 0, last - 1e-3F);
    const int column = (int)across + (corner & 1), row = (int)down + (corner >> 1);
    *share = (1 - vlp_abs(across - (float)column)) * (1 - vlp_abs(down - (float)row));
    return row * GAIN_SIDE + column;
}

/* The gains that bring a view's colours at a point to the scene's exposure. */
VLP_FUNCTION vlp_vec correction_at(const fusion_memory *memory, const device_view *view, int number,
                                   float x, float y) {
    vlp_vec sum = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        float share;
        const int node = gain_node(view, x, y, corner, &share);
        sum = vlp_vec_advance(sum, memory->corrections[number * GAIN_NODES + node], share);
    }
    return sum;
}

VLP_FUNCTION bool is_opaque_at(const fusion_memory *memory, const device_view *view, float x,
                               float y) {
    return pixel_is_opaque(memory->colours[view_index_at(view, 0, x, y)]);
}

VLP_FUNCTION vlp_vec photographed_at(const fusion_memory *memory, const device_view *view, float x,
                                     float y) {
    return pixel_colour(memory->colours[view_index_at(view, 0, x, y)]);
}

VLP_FUNCTION vlp_vec exposed(vlp_vec colour, vlp_vec gain) {
    return vlp_vec_of(vlp_exposed(colour.x, gain.x), vlp_exposed(colour.y, gain.y),
                      vlp_exposed(colour.z, gain.z));
}

VLP_FUNCTION uint8_t to_byte(float value) {
    return (uint8_t)vlp_floor(255 * vlp_clampf(value, 0, 1) + 0.5F);
}

/* A point is compared in about this many views at most. */
enum { MOST_COMPARED = 64 };

/* Over (x, y, view), in strides. Adds to the nodes about a pixel the gain that would give it the
 * mean corrected colour of the views that see its point. */
VLP_FUNCTION void fusion_sum_exposure(const fusion_constants *constants,
                                      const fusion_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int step = 1 + constants->view_count / MOST_COMPARED, first = (x + y) % step;
    x *= constants->stride;
    y *= constants->stride;
    const surfel own = surfel_at(constants, memory, &view, (float)x, (float)y);
    if (!view_holds(&view, 0, x, y) || !(own.weight > GUESSED_WEIGHT) ||
        !is_opaque_at(memory, &view, (float)x, (float)y))
        return;
    const vlp_vec point = surfel_point(own, &view, view_direction(&view, 0, x, y));
    const vlp_vec gain = correction_at(memory, &view, z, (float)x, (float)y);
    const vlp_vec seen = exposed(photographed_at(memory, &view, (float)x, (float)y), gain);
    vlp_vec sum = seen;
    float count = 1;
    for (int number = first; number < constants->view_count; number += step) {
        const device_view other = memory->views[number];
        float at[2];
        if (number == z || !view_project(&other, view_offset(&other, point), at))
            continue;
        const surfel theirs = surfel_at(constants, memory, &other, at[0], at[1]);
        const float beyond = 1 - surfel_inverse(theirs, view_offset(&other, point));
        if (theirs.weight > GUESSED_WEIGHT && is_opaque_at(memory, &other, at[0], at[1]) &&
            vlp_abs(beyond) * other.optics.fx < 2 * constants->noise_pixels) {
            sum = vlp_vec_add(sum, exposed(photographed_at(memory, &other, at[0], at[1]),
                                           correction_at(memory, &other, number, at[0], at[1])));
            count++;
        }
    }
    const vlp_vec agreed = vlp_vec_scale(sum, 1 / count);
    const vlp_vec slope = vlp_vec_sub(agreed, vlp_vec_mul(agreed, agreed));
    const vlp_vec logarithm = vlp_vec_of(vlp_log(gain.x), vlp_log(gain.y), vlp_log(gain.z));
    const vlp_vec wanted = vlp_vec_add(vlp_vec_mul(slope, logarithm), vlp_vec_sub(agreed, seen));
    for (int corner = 0; count > 1 && corner < 4; corner++) {
        float share;
        VLP_GLOBAL exposure_sums *sums = memory->exposures + z * GAIN_NODES +
                                         gain_node(&view, (float)x, (float)y, corner, &share);
        add_colour(sums->slope, vlp_vec_scale(slope, share));
        add_colour(sums->wanted, vlp_vec_scale(wanted, share));
    }
}

/* Over (x, y, view). Brings the photographs themselves to the scene's exposure. */
VLP_FUNCTION void fusion_correct_exposure(const fusion_constants *constants,
                                          const fusion_memory *memory, int x, int y, int z) {
    (void)constants;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    VLP_GLOBAL uint32_t *pixel = memory->colours + view_index(&view, 0, x, y);
    const vlp_vec colour =
        exposed(pixel_colour(*pixel), correction_at(memory, &view, z, (float)x, (float)y));
    *pixel = (*pixel & PIXEL_OPAQUE) | to_byte(colour.x) | (uint32_t)to_byte(colour.y) << 8 |
             (uint32_t)to_byte(colour.z) << 16;
}
