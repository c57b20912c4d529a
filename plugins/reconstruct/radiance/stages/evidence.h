/* Asks every view how finely it sees a cell, and what its depth map says of it. */
#pragma once

#include "shared.h"

/* A guess may be off by this share of its range. */
#define GUESS_NOISE 0.005F
/* Nothing lies within this share of the distance from a camera to its nearest surfaces. */
#define CLEARANCE_SHARE 0.5F
/* A floor goes on through a cell unless this weight of views sees past it. */
#define FLOOR_VETO 4.0F
/* In edges: a cell's centre lies this near a plane that meets it, and a floor is this thick. */
#define CELL_RADIUS 0.87F
#define FLOOR_THICKNESS 2.5F

/* Whether a ball about the cell may reach into the picture. */
VLP_FUNCTION bool may_see(const device_view *view, vlp_vec offset, float radius) {
    const float range = vlp_vec_length(offset);
    if (range <= radius)
        return true;
    /* The ball's point that is nearest to the optical axis, or near enough. */
    const vlp_vec axis = view_axis(view);
    const vlp_vec inward = vlp_vec_sub(vlp_vec_scale(axis, range), offset);
    const float way = vlp_vec_length(inward);
    float pixel[2];
    return way <= radius ||
           view_project(view, vlp_vec_advance(offset, inward, radius / way), pixel);
}

/* Where a cell lies for a surfel's plane. */
typedef enum surface_side { BEHIND_SURFACE, ON_SURFACE, BEFORE_SURFACE } surface_side;

/* A cell within `reach` of the plane is on it, unless the ray grazes it far from there. */
VLP_FUNCTION surface_side side_of(surfel piece, vlp_vec offset, float range, float reach) {
    const float before = 1 - surfel_inverse(piece, offset);
    if (vlp_abs(before) < reach * vlp_vec_length(surfel_plane(piece)) &&
        vlp_abs(before) * range < 4 * reach)
        return ON_SURFACE;
    return before > 0 ? BEFORE_SURFACE : BEHIND_SURFACE;
}

/* Adds what one view's surfel says. Gives the weight of its pixel's colour. */
VLP_FUNCTION float add_evidence(leaf_evidence *found, surfel piece, vlp_vec offset, float edge,
                                float depth_noise) {
    const float range = vlp_vec_length(offset), radius = CELL_RADIUS * edge;
    if (piece.weight > 0) {
        const surface_side side = side_of(piece, offset, range, radius + depth_noise);
        const float near = side == ON_SURFACE ? piece.weight : 0;
        found->near += near;
        found->before += surfel_inverse(piece, offset) < 1 ? near : 0;
        found->clear += side == BEFORE_SURFACE ? piece.weight : 0;
        found->views += side != BEHIND_SURFACE;
        return near;
    }
    const surface_side side = side_of(piece, offset, range, radius + GUESS_NOISE * range);
    found->guessed += side == ON_SURFACE ? 1 : 0;
    found->passed += side == BEFORE_SURFACE ? 1 : 0;
    found->clear += piece.weight == CUT_OUT_WEIGHT ? 1 : 0;
    found->views++;
    return side == ON_SURFACE ? GUESSED_WEIGHT : 0;
}

/* Over the places. */
VLP_FUNCTION void radiance_inspect(const radiance_constants *constants,
                                   const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const leaf_place place = memory->places[x];
    const float edge = (float)(1 << place.shift) / constants->units;
    const vlp_vec centre = leaf_centre(constants, place);
    leaf_evidence found = {.footprint = 3e38F};
    float total = 0;
    bool crowds_a_camera = false;
    for (int index = 0; index < constants->view_count; index++) {
        const device_view view = memory->views[index];
        const vlp_vec offset = view_offset(&view, centre);
        const float range = vlp_vec_length(offset),
                    clearance = CLEARANCE_SHARE * memory->nearest[index];
        const float footprint = vlp_maxf(range - edge / 2, clearance) / view.optics.fx;
        crowds_a_camera |= range + edge < clearance;
        float pixel[2];
        if (!view_project(&view, offset, pixel)) {
            if (footprint < found.footprint && may_see(&view, offset, 1.5F * edge))
                found.footprint = footprint;
            continue;
        }
        found.footprint = vlp_minf(found.footprint, footprint);
        const surfel piece =
            memory->surfels[view_index_at(&view, constants->surfel_level, pixel[0], pixel[1])];
        const uint32_t seen = memory->colours[view_index_at(&view, 0, pixel[0], pixel[1])];
        const float weight =
            add_evidence(&found, piece, offset, edge, constants->depth_noise * footprint) +
            (pixel_is_opaque(seen) ? 0.001F : 0);
        found.colour = vlp_vec_advance(found.colour, pixel_colour(seen), weight);
        found.direction = vlp_vec_advance(found.direction, offset, weight / range);
        total += weight;
    }
    found.colour =
        total > 0 ? vlp_vec_scale(found.colour, 1 / total) : vlp_vec_of(0.5F, 0.5F, 0.5F);
    found.direction = vlp_vec_scale(found.direction, total > 0 ? 1 / total : 0);
    found.footprint =
        found.footprint < 3e38F && !crowds_a_camera ? found.footprint * constants->units : 0;
    memory->evidence[x] = found;
}

/* Over the places, once they are inspected. Takes floors on past the pictures, and beneath what
 * those show of them: rays that graze a floor leave it with holes for any other viewpoint. */
VLP_FUNCTION void radiance_extend_floors(const radiance_constants *constants,
                                         const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const leaf_place place = memory->places[x];
    const float edge = (float)(1 << place.shift) / constants->units;
    const vlp_vec centre = leaf_centre(constants, place);
    leaf_evidence found = memory->evidence[x];
    if (found.clear + found.passed >= FLOOR_VETO)
        return;
    const bool is_shown = found.footprint > 0 && (found.near > 0 || found.guessed > 0);
    for (int number = 0; number < constants->plane_count; number++) {
        const scene_plane plane = memory->planes[number];
        const float depth = height_over(plane, centre) / edge;
        if (!(plane.support > LEAST_SUPPORT && depth > (is_shown ? CELL_RADIUS : -CELL_RADIUS) &&
              depth < FLOOR_THICKNESS))
            continue;
        const support_sample sample = support_sample_at(
            memory->support_points, constants->support_count, number, centre, edge, edge);
        if (!(sample.range > 0))
            continue;
        found.floor = number + 1;
        if (!is_shown) {
            found.footprint = constants->units * sample.range / memory->views[0].optics.fx;
            found.colour = sample.colour;
        }
        memory->evidence[x] = found;
        return;
    }
}

/* Whether more speaks for a surface in the cell than against it. */
VLP_FUNCTION bool holds_surface(leaf_evidence evidence) {
    return evidence.near >= 1 && evidence.near > 0.25F * evidence.clear;
}

VLP_FUNCTION bool holds_guess(leaf_evidence evidence) {
    return evidence.floor || evidence.guessed > 0.3F * (evidence.passed + 2 * evidence.clear);
}
