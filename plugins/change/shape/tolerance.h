/* How far the two scenes' ranges may differ at a pixel, by how well the cameras fix its point. */
#pragma once

#include "shared.h"

/* The symmetric matrix of how well cameras fix a point, by its rows. */
typedef struct information {
    vlp_vec x, y, z;
} information;

/* A camera fixes a point across its ray, to the width of a pixel. */
VLP_FUNCTION information add_camera(information sum, const device_view *view, vlp_vec point,
                                    float pixel_width) {
    const vlp_vec offset = view_offset(view, point), ray = vlp_vec_unit(offset);
    float at[2];
    if (!view_project(view, offset, at))
        return sum;
    const float sharpness = pixel_width * view->optics.fx / vlp_vec_length(offset),
                weight = sharpness * sharpness;
    const information more = {
        vlp_vec_advance(sum.x, vlp_vec_advance(vlp_vec_of(1, 0, 0), ray, -ray.x), weight),
        vlp_vec_advance(sum.y, vlp_vec_advance(vlp_vec_of(0, 1, 0), ray, -ray.y), weight),
        vlp_vec_advance(sum.z, vlp_vec_advance(vlp_vec_of(0, 0, 1), ray, -ray.z), weight)};
    return more;
}

/* The variance along a direction, in squares of `pixel_width`, if each camera errs by a pixel. */
VLP_FUNCTION float variance_along(information sum, const VLP_GLOBAL device_view *views,
                                  const VLP_GLOBAL neighbour_list *chosen, vlp_vec point,
                                  vlp_vec along, float pixel_width) {
    for (int index = 0; index < chosen->count; index++) {
        const device_view other = views[chosen->views[index]];
        sum = add_camera(sum, &other, point, pixel_width);
    }
    const vlp_vec first = vlp_vec_cross(sum.y, sum.z);
    const vlp_vec solved =
        vlp_vec_of(vlp_vec_dot(first, along), vlp_vec_dot(vlp_vec_cross(sum.z, sum.x), along),
                   vlp_vec_dot(vlp_vec_cross(sum.x, sum.y), along));
    return vlp_maxf(vlp_vec_dot(solved, along), 0) / vlp_maxf(vlp_vec_dot(first, sum.x), 1e-12F);
}

/* Sets each deviation to what an error of a pixel in all photographs would give. */
VLP_FUNCTION void shape_constrain(const shape_constants *frame, const shape_memory *memory, int x,
                                  int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    later_shape found = {memory->later_predictions[pixel].range, 0};
    if (found.range > 0) {
        const vlp_vec along = view_direction(&view, 0, x, y);
        const vlp_vec point = vlp_vec_advance(view_centre(&view), along, found.range);
        const float width = found.range / view.optics.fx;
        const information vague = {{1e-3F, 0, 0}, {0, 1e-3F, 0}, {0, 0, 1e-3F}};
        const float later = variance_along(add_camera(vague, &view, point, width), memory->views,
                                           &memory->later_neighbours[z], point, along, width);
        const float earlier =
            memory->earlier_neighbours[z].count > 1
                ? variance_along(vague, memory->earlier_views, &memory->earlier_neighbours[z],
                                 point, along, width)
                : later;
        found.deviation = width * vlp_sqrt(1 + later + earlier);
    }
    memory->shapes[pixel] = found;
}

VLP_FUNCTION void shape_scale(const shape_constants *frame, const shape_memory *memory, int x,
                              int y, int z) {
    const device_view view = memory->views[z];
    if (view_holds(&view, 0, x, y))
        memory->shapes[view_index(&view, 0, x, y)].deviation *= frame->noise;
}
