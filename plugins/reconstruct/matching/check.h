/* From planes to surfels that can be trusted: those that other views confirm, or that were given.
 */
#ifndef RECONSTRUCT_MATCHING_CHECK_H
#define RECONSTRUCT_MATCHING_CHECK_H

#include "window.h"

/* What a supplied depth is worth, in views. */
#define SUPPLIED_WEIGHT 4.0F

/* Keeps a plane that partners found too, and moves it to the mean of theirs and its own. */
VLP_FUNCTION surfel checked_surfel(const matching_constants *constants,
                                   const matching_memory *memory, int x, int y, int z) {
    const album_view view = memory->views[z];
    const int level = constants->level, partner_count = memory->links[z].count;
    const surfel own = memory->earlier[album_index(&view, level, x, y)];
    if (!(own.cost < constants->knob[6]))
        return surfel_unknown();
    const vec ray = album_direction(&view, level, x, y);
    const float range = surfel_range(own, ray);
    if (!(range > 0 && range < 1e30F))
        return surfel_unknown();
    const vec normal = vec_unit(surfel_plane(own));
    const float footprint = range * (float)(1 << level) / view.optics.fx;
    vec normal_sum = normal;
    float shift_sum = 0;
    int agreeing = 0, objecting = 0;
    for (int partner = 0; partner < partner_count; partner++) {
        const album_view other = memory->views[memory->links[z].view[partner]];
        const vec offset = vec_step(vec_sub(album_centre(&view), album_centre(&other)), ray, range);
        float pixel[2];
        if (!album_project(&other, offset, pixel))
            continue;
        const surfel theirs = memory->earlier[album_index_at(&other, level, pixel[0], pixel[1])];
        const vec plane = surfel_plane(theirs);
        if (!(theirs.cost < constants->knob[6] && vec_dot(plane, ray) > 0))
            continue;
        const float shift = (1 - vec_dot(plane, offset)) / vec_dot(plane, ray);
        const float sine = vec_length(vec_cross(ray, vec_unit(offset)));
        if (vlp_abs(shift) * vlp_maxf(sine, 0.15F) < constants->knob[8] * footprint &&
            vec_dot(vec_unit(plane), normal) > constants->knob[9]) {
            agreeing++;
            shift_sum += shift;
            normal_sum = vec_add(normal_sum, vec_unit(plane));
        } else if (shift * sine > 4 * footprint && theirs.cost < own.cost) {
            objecting++;
        }
    }
    if (agreeing < (!objecting && own.cost < constants->knob[10] ? 1 : 2))
        return surfel_unknown();
    const float mean_range = range + shift_sum / (float)(agreeing + 1);
    return surfel_of(vec_scale(normal_sum, 1 / (mean_range * vec_dot(normal_sum, ray))),
                     (float)agreeing * (1 - own.cost));
}

/* A faint pattern can drown in this level's noise and show at the last, whose surfel then stands.
 */
VLP_FUNCTION void matching_check(const matching_constants *constants, const matching_memory *memory,
                                 int x, int y, int z) {
    const album_view view = memory->views[z];
    const int level = constants->level;
    if (!album_holds(&view, level, x, y))
        return;
    surfel piece = checked_surfel(constants, memory, x, y, z);
    if (piece.weight == 0 && memory->confirmed) {
        const surfel coarse = memory->confirmed[album_index_at(
            &view, level + 1, (float)(x << level), (float)(y << level))];
        window patch;
        if (coarse.weight > constants->knob[38]) {
            window_read(&patch, &view, memory->quads, level, x, y, constants->knob[2],
                        constants->knob[16]);
            if (patch.deviation < constants->knob[36])
                piece = surfel_of(surfel_plane(coarse), constants->knob[37] * coarse.weight);
        }
    }
    memory->surfels[album_index(&view, level, x, y)] = piece;
}

/* NaN where it is unknown. */
VLP_FUNCTION float supplied_inverse(const matching_memory *memory, const album_view *view, int x,
                                    int y) {
    const float depth = album_holds(view, 0, x, y) ? memory->depths[album_index(view, 0, x, y)] : 0;
    return depth > 0 && depth < 1e30F ? 1 / depth : VLP_UNKNOWN;
}

/* Per pixel, across the pixel if both sides lie on its surface and else on the gentler side. */
VLP_FUNCTION float supplied_slope(float before, float here, float after, float distance) {
    const float behind = here - before, ahead = after - here, step = 0.02F * distance * here;
    if (vlp_abs(ahead - behind) < 0.02F * here)
        return (behind + ahead) / (2 * distance);
    const float gentler = vlp_abs(behind) < vlp_abs(ahead) || is_unknown(ahead) ? behind : ahead;
    return vlp_abs(gentler) < step ? gentler / distance : 0;
}

/* Turns a supplied depth into a surfel, in place of what matching found. */
VLP_FUNCTION void matching_adopt(const matching_constants *constants, const matching_memory *memory,
                                 int x, int y, int z) {
    const album_view view = memory->views[z];
    const float here = supplied_inverse(memory, &view, x, y);
    if (constants->level != 0 || is_unknown(here))
        return;
    const int reach = 4;
    float inverses[3] = {here, here, here};
    inverses[1] += supplied_slope(supplied_inverse(memory, &view, x - reach, y), here,
                                  supplied_inverse(memory, &view, x + reach, y), (float)reach);
    inverses[2] += supplied_slope(supplied_inverse(memory, &view, x, y - reach), here,
                                  supplied_inverse(memory, &view, x, y + reach), (float)reach);
    const vec rays[3] = {album_direction(&view, 0, x, y), album_direction(&view, 0, x + 1, y),
                         album_direction(&view, 0, x, y + 1)};
    for (int corner = 0; corner < 3; corner++)
        inverses[corner] *= vec_dot(rays[corner], vec_load(view.optics.rotation + 6));
    if (inverses[0] > 0)
        memory->surfels[album_index(&view, 0, x, y)] =
            surfel_of(plane_through(rays, inverses), SUPPLIED_WEIGHT);
}

/* One view's depth and normals, at the size of its photograph. */
VLP_FUNCTION void matching_draw(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const album_view view = memory->views[constants->view + z];
    const float across = ((float)x + 0.5F) / (float)constants->shrink;
    const float down = ((float)y + 0.5F) / (float)constants->shrink;
    const surfel piece = memory->earlier[album_index_at(&view, constants->level, across, down)];
    const vlp_ray ray = vlp_optics_ray(&view.optics, across, down);
    const float inverse = vec_dot(surfel_plane(piece), vec_load(ray.direction));
    const bool known = piece.weight > 0 && inverse > 0 && ray.depth_scale > 0;
    const size_t pixel = (size_t)y * (size_t)constants->width + (size_t)x;
    memory->depths[pixel] = known ? ray.depth_scale / inverse : VLP_UNKNOWN;
    if (!memory->normals)
        return;
    const vec normal = vec_scale(vec_unit(surfel_plane(piece)), known ? -1 : VLP_UNKNOWN);
    memory->normals[3 * pixel] = normal.x;
    memory->normals[3 * pixel + 1] = normal.y;
    memory->normals[3 * pixel + 2] = normal.z;
}

#endif
