/* The consistency check, which keeps the planes that other views confirm and turns their costs
 * into weights. */
#pragma once

#include "window.h"

/* A plane is considered only below the first cost. Below the second, one other view is enough to
 * confirm it. */
#define FAIR_COST 0.5F
#define SURE_COST 0.4F
/* Planes agree within this many pixels, and above this cosine between their normals. */
#define AGREEING_PIXELS 0.7F
#define AGREEING_COSINE 0.7F
/* A window whose grey levels deviate less than this has a faint pattern. */
#define FAINT_DEVIATION 6.0F

/* Keeps a plane that partners found too, and moves it to the mean of theirs and its own. */
VLP_FUNCTION surfel checked_surfel(const matching_constants *constants,
                                   const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level, partner_count = memory->partners[z].count;
    const surfel own = memory->source[view_index(&view, level, x, y)];
    if (!(own.cost < FAIR_COST))
        return surfel_unknown();
    const vlp_vec ray = view_direction(&view, level, x, y);
    const float range = surfel_range(own, ray);
    if (!(range > 0 && range < 1e30F))
        return surfel_unknown();
    const vlp_vec normal = vlp_vec_unit(surfel_plane(own));
    const float footprint = range * (float)(1 << level) / view.optics.fx;
    vlp_vec normal_sum = normal;
    float shift_sum = 0;
    int agreeing = 0, touching = 0, conflicting = 0;
    for (int partner = 0; partner < partner_count; partner++) {
        const device_view other = memory->views[memory->partners[z].view[partner]];
        const vlp_vec offset = vlp_vec_advance(view_shift(&view, &other), ray, range);
        float pixel[2];
        if (!view_project(&other, offset, pixel))
            continue;
        const surfel theirs = memory->source[view_index_at(&other, level, pixel[0], pixel[1])];
        const vlp_vec plane = surfel_plane(theirs);
        if (!(theirs.cost < FAIR_COST && vlp_vec_dot(plane, ray) > 0))
            continue;
        const float shift = (1 - vlp_vec_dot(plane, offset)) / vlp_vec_dot(plane, ray);
        const float sine = vlp_vec_length(vlp_vec_cross(ray, vlp_vec_unit(offset)));
        const bool close = vlp_abs(shift) * vlp_maxf(sine, 0.15F) < AGREEING_PIXELS * footprint;
        touching += close;
        if (close && vlp_vec_dot(vlp_vec_unit(plane), normal) > AGREEING_COSINE) {
            agreeing++;
            shift_sum += shift;
            normal_sum = vlp_vec_add(normal_sum, vlp_vec_unit(plane));
        } else if (shift * sine > 4 * footprint && theirs.cost < own.cost) {
            conflicting++;
        }
    }
    /* A thin thing has a range, but hardly a normal. */
    if (agreeing < (!conflicting && own.cost < SURE_COST ? 1 : 2) && (touching < 2 || conflicting))
        return surfel_unknown();
    const float mean_range = range + shift_sum / (float)(agreeing + 1);
    return surfel_of(vlp_vec_scale(normal_sum, 1 / (mean_range * vlp_vec_dot(normal_sum, ray))),
                     (float)vlp_max(agreeing, 1) * (1 - own.cost));
}

/* A faint pattern can drown in this level's noise and yet show at the coarser one, whose surfel
 * is then taken. */
VLP_FUNCTION void matching_check(const matching_constants *constants, const matching_memory *memory,
                                 int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    surfel piece = checked_surfel(constants, memory, x, y, z);
    if (piece.weight == 0 && memory->confirmed) {
        const surfel coarse = memory->confirmed[view_index_at(&view, level + 1, (float)(x << level),
                                                              (float)(y << level))];
        window patch;
        if (coarse.weight > 0 && memory->quads[view_index(&view, level, x, y)] & 255) {
            window_read(&patch, &view, memory->quads, memory->colours, level, x, y, GREY_TOLERANCE,
                        false);
            if (patch.deviation < FAINT_DEVIATION)
                piece = surfel_of(surfel_plane(coarse), 0.8F * coarse.weight);
        }
    }
    memory->surfels[view_index(&view, level, x, y)] = piece;
}
