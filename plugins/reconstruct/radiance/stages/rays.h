/* Chooses a step's rays, and casts them through the field. */
#pragma once

#include "walk.h"

#define LEAST_TRANSMITTANCE 0.002F
/* Matched and guessed depth are trusted to these shares of themselves. */
#define MATCH_TOLERANCE 0.005F
#define GUESS_TOLERANCE 0.02F
/* A pixel that differs by this from those beside it is half plain. */
#define PLAIN_CONTRAST 0.05F
/* A leaf that is clearer than this has no say in a ray, and learns nothing from it. */
#define LEAST_OPTICAL_DEPTH 2e-4F
/* The weights of a leaf's own error, and of lying nearer than all that the view matched. */
#define SPREAD_WEIGHT 0.02F
#define NEAR_WEIGHT 0.03F
/* A mask's soft edge lies within so many pixels of what it cuts out. */
#define OUTLINE_REACH 2.0F

typedef struct training_ray {
    vlp_vec origin, direction;
    vlp_vec pixel; /* at the mean exposure */
    int32_t view;
    float log_nearest;
    float log_range, depth_weight, depth_tolerance; /* of its surfel; the weight is 0 for none */
    float hiding_cost;                              /* of each leaf, by its share of the ray */
    float alpha; /* the share of the pixel that shows the scene */
    bool has_colour;
    /* Behind a cut-out, a random colour stands in for the background. Only the right opacity then
     * hides or shows that. */
    bool has_backing;
    vlp_vec backing;
} training_ray;

VLP_FUNCTION bool is_near_cut_out(const radiance_constants *constants,
                                  const radiance_memory *memory, const device_view *view,
                                  float across, float down) {
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            const uint32_t index =
                view_index_at(view, constants->surfel_level, across + OUTLINE_REACH * (float)column,
                              down + OUTLINE_REACH * (float)row);
            if (memory->surfels[index].weight == CUT_OUT_WEIGHT)
                return true;
        }
    return false;
}

/* From 0 in a pattern to 1 where the picture says nothing of the depth. */
VLP_FUNCTION float plainness(const radiance_memory *memory, const device_view *view, float across,
                             float down) {
    const vlp_vec own = pixel_colour(memory->colours[view_index_at(view, 0, across, down)]);
    float contrast = 0;
    for (int side = -2; side <= 2; side += 4) {
        const uint32_t other =
            memory->colours[view_index_at(view, 0, across + (float)side, down + 2)];
        contrast += vlp_vec_length(vlp_vec_sub(pixel_colour(other), own)) / PLAIN_CONTRAST;
    }
    return 1 / (1 + contrast * contrast);
}

VLP_FUNCTION void set_depth(const radiance_constants *constants, const radiance_memory *memory,
                            const device_view *view, surfel piece, float across, float down,
                            training_ray *ray) {
    const float inverse = surfel_inverse(piece, ray->direction);
    ray->log_range = ray->depth_weight = ray->hiding_cost = 0;
    ray->depth_tolerance = piece.weight > 0 ? MATCH_TOLERANCE : GUESS_TOLERANCE;
    if (!(inverse > 0)) {
        ray->hiding_cost = piece.weight == CUT_OUT_WEIGHT ? 0 : constants->background_weight;
        return;
    }
    ray->log_range = vlp_log(constants->units / inverse);
    ray->depth_weight =
        piece.weight > 0 ? vlp_minf(piece.weight, 2) * constants->depth_weight +
                               plainness(memory, view, across, down) * constants->plain_depth_weight
                         : constants->guess_weight;
}

/* Each view by its share of the pixels. The search starts where views of one size would put it. */
VLP_FUNCTION int choose_view(const radiance_constants *constants, const radiance_memory *memory,
                             uint32_t patch) {
    int view = (int)(patch % (uint32_t)constants->view_count);
    const uint32_t pixel =
        (uint32_t)view * constants->mean_pixels + scramble(patch + 6) % constants->mean_pixels;
    while (memory->views[view].first_pixel > pixel)
        view--;
    while (view + 1 < constants->view_count && memory->views[view + 1].first_pixel <= pixel)
        view++;
    return view;
}

/* False if the pixel is unknown. */
VLP_FUNCTION bool choose_ray(const radiance_constants *constants, const radiance_memory *memory,
                             int index, training_ray *ray) {
    const uint32_t patch = scramble(constants->seed + scramble((uint32_t)(index / PATCH_RAYS)));
    ray->view = choose_view(constants, memory, patch);
    const device_view view = memory->views[ray->view];
    /* A patch may overhang the picture, so that its rim gets as many rays as its middle. */
    const int x = (int)(scramble(patch + 1) % (uint32_t)(view.optics.width + 2 * WINDOW_SIDE - 1)) -
                  index % WINDOW_SIDE - index / WINDOW_RAYS % 2 * WINDOW_SIDE;
    const int y = (int)(scramble(patch + 2) % (uint32_t)(view.optics.height + WINDOW_SIDE - 1)) -
                  index / WINDOW_SIDE % WINDOW_SIDE;
    if (!view_holds(&view, 0, x, y))
        return false;
    /* A patch's rays lie alike within their pixels, so that its picture stays whole. */
    const float across = (float)x + share_of_bits(scramble(patch + 3));
    const float down = (float)y + share_of_bits(scramble(patch + 4));
    const vlp_ray cast = vlp_optics_ray(&view.optics, across, down);
    const uint32_t seen = memory->colours[view_index(&view, 0, x, y)];
    const surfel piece =
        memory->surfels[view_index_at(&view, constants->surfel_level, across, down)];
    ray->origin =
        vlp_vec_scale(vlp_vec_sub(view_centre(&view), constants->least), constants->units);
    ray->direction = vlp_vec_load(cast.direction);
    const learned_triple log_gain = memory->gains[ray->view];
    const vlp_vec taken = pixel_colour(seen);
    ray->pixel = vlp_vec_of(vlp_exposed(taken.x, vlp_exp(-log_gain.of[0])),
                            vlp_exposed(taken.y, vlp_exp(-log_gain.of[1])),
                            vlp_exposed(taken.z, vlp_exp(-log_gain.of[2])));
    ray->log_nearest = vlp_log(constants->units * memory->nearest[ray->view]);
    set_depth(constants, memory, &view, piece, across, down, ray);
    ray->has_backing =
        piece.weight == CUT_OUT_WEIGHT ||
        (pixel_alpha(seen) < 1 && is_near_cut_out(constants, memory, &view, across, down));
    ray->alpha = ray->has_backing ? pixel_alpha(seen) : 1;
    ray->has_colour = pixel_is_opaque(seen);
    ray->backing = pixel_colour(scramble(patch + 5));
    return ray->has_colour || ray->has_backing;
}

VLP_FUNCTION float spread_weight(const training_ray *ray) {
    return ray->alpha == 1 ? SPREAD_WEIGHT : 0;
}

/* False if the leaf is too clear to matter. */
VLP_FUNCTION bool shade(const radiance_memory *memory, const training_ray *ray,
                        const field_segment *segment, ray_sample *found) {
    const leaf_corners corners = memory->corners[segment->leaf];
    vlp_vec colour = vlp_vec_of(0, 0, 0);
    float log_density = 0;
    for (int corner = 0; corner < 8; corner++) {
        const corner_value value = memory->values[corners.of[corner]];
        const float weight = vlp_corner_weight(segment->place, corner);
        colour = vlp_vec_advance(colour, vlp_vec_load(value.colour), weight);
        log_density += weight * value.log_density;
    }
    found->optical_depth = vlp_exp(log_density) * segment->length;
    if (found->optical_depth < LEAST_OPTICAL_DEPTH)
        return false;
    const leaf_slopes slopes = memory->slopes[segment->leaf];
    found->leaf = segment->leaf;
    found->place = pack_place(segment->place);
    found->colour =
        vlp_vec_add(colour, vlp_vec_of(vlp_vec_dot(vlp_vec_load(slopes.of), ray->direction),
                                       vlp_vec_dot(vlp_vec_load(slopes.of + 3), ray->direction),
                                       vlp_vec_dot(vlp_vec_load(slopes.of + 6), ray->direction)));
    found->log_range = vlp_log(segment->distance);
    const float miss = (found->log_range - ray->log_range) /
                       (ray->depth_tolerance + segment->edge / segment->distance);
    const vlp_vec own_error = vlp_vec_sub(found->colour, ray->pixel);
    found->cost = ray->hiding_cost +
                  NEAR_WEIGHT * vlp_clampf(4 * (ray->log_nearest - found->log_range), 0, 1) +
                  ray->depth_weight * (vlp_minf(miss * miss, 1) - 1) +
                  spread_weight(ray) * vlp_vec_dot(own_error, own_error);
    return true;
}

VLP_FUNCTION vlp_vec background_along(const radiance_memory *memory, vlp_vec direction) {
    const vlp_cube_taps taps =
        vlp_cube_taps_of(BACKGROUND_SIDE, direction.x, direction.y, direction.z);
    vlp_vec colour = vlp_vec_of(0, 0, 0);
    for (int tap = 0; tap < 4; tap++) {
        const learned_triple texel = memory->background[taps.texel[tap]];
        colour = vlp_vec_advance(colour, vlp_vec_load(texel.of), taps.weight[tap]);
    }
    return colour;
}

/* Over a batch's rays. */
VLP_FUNCTION void radiance_cast(const radiance_constants *constants, const radiance_memory *memory,
                                int x, int y, int z) {
    (void)y, (void)z;
    training_ray ray;
    if (!choose_ray(constants, memory, constants->first_ray + x, &ray)) {
        const ray_result none = {.view = -1};
        memory->results[x] = none;
        return;
    }
    ray_result all = {.transmittance = 1};
    field_node path[FIELD_DEPTH];
    for (field_walk walk = walk_start(ray.origin, ray.direction, path);
         walk.shift >= 0 && all.transmittance > LEAST_TRANSMITTANCE;) {
        const field_segment segment = walk_step(&walk, memory->nodes, path);
        ray_sample found;
        if (segment.leaf < 0 || !shade(memory, &ray, &segment, &found))
            continue;
        const float weight = all.transmittance * (1 - vlp_exp(-found.optical_depth));
        all.expected = vlp_vec_advance(all.expected, found.colour, weight);
        all.cost +=
            weight * (found.cost + 4 * constants->distortion_weight *
                                       (found.log_range * (1 - all.transmittance) - all.log_range));
        all.log_range += weight * found.log_range;
        all.transmittance -= weight;
        if (weight >= LEAST_KEPT_WEIGHT)
            vlp_atomic_max(&memory->usage[found.leaf].most_weight, vlp_bits_of(weight));
        if (all.sample_count < MOST_SAMPLES)
            memory->samples[sample_index(x, all.sample_count++)] = found;
    }
    const vlp_vec mean = vlp_vec_scale(all.expected, 1 / vlp_maxf(1 - all.transmittance, 1e-6F));
    const bool has_stopped = all.transmittance <= LEAST_TRANSMITTANCE;
    all.background_share = has_stopped || ray.has_backing ? 0 : all.transmittance;
    /* A ray that has all but stopped counts as its leaves' mean. */
    const vlp_vec behind = has_stopped       ? mean
                           : ray.has_backing ? ray.backing
                                             : background_along(memory, ray.direction);
    all.expected = vlp_vec_advance(all.expected, behind, all.transmittance);
    all.pixel = vlp_vec_advance(vlp_vec_scale(ray.has_colour ? ray.pixel : mean, ray.alpha),
                                ray.backing, 1 - ray.alpha);
    all.direction = ray.direction;
    all.view = ray.view;
    all.spread_weight = spread_weight(&ray);
    memory->results[x] = all;
}
