/* The planar prior: each spot looks for trusted ones in sixteen directions, and takes the plane
 * that most of them lie on. Those that it reaches without crossing an edge count most. */
#pragma once

#include "seeds.h"

enum { BEARINGS = 16, SUPPORTS = 2 * BEARINGS + 1, REFITS = 3, SKY_BRIGHTNESS = 190 };
#define GROUND_TRUST 0.35F
/* A support has the first trust at least. A fitted plane has the second at most, and a spot with
 * more keeps its own. */
#define SUPPORT_TRUST 0.25F
#define FITTED_TRUST 0.6F
#define BEARING_ACROSS                                                                             \
    { 8, 8, 6, 3, 0, -3, -6, -8, -8, -8, -6, -3, 0, 3, 6, 8 }

/* In the plane that touches the spot's ray at unit range, the inverse range of any plane is a
 * linear function. A `ramp` holds its value at the ray and its two slopes, as x, y and z. */
typedef struct surround {
    vlp_vec axes[3]; /* the ray, and two across it */
    float across[SUPPORTS], down[SUPPORTS], inverse[SUPPORTS], weight[SUPPORTS];
    uint32_t index[SUPPORTS];
    /* Bits for the supports that no edge parts from the spot: all, those that are SPOT_INNER, and
     * those of another shade or already found to be no backdrop. */
    uint32_t reached, inner, shaded;
} surround;

VLP_FUNCTION vlp_vec ramp_of(const surround *around, surfel piece) {
    return vlp_vec_of(surfel_inverse(piece, around->axes[0]),
                      surfel_inverse(piece, around->axes[1]),
                      surfel_inverse(piece, around->axes[2]));
}

VLP_FUNCTION vlp_vec support_place(const surround *around, int support) {
    return vlp_vec_of(1, around->across[support], around->down[support]);
}

VLP_FUNCTION void add_support(surround *around, int support, const matching_memory *memory,
                              uint32_t index, float weight) {
    const vlp_vec ray = memory->spots[index].ray;
    const float facing = vlp_vec_dot(ray, around->axes[0]);
    if (!(facing > 0.3F))
        return;
    around->across[support] = vlp_vec_dot(ray, around->axes[1]) / facing;
    around->down[support] = vlp_vec_dot(ray, around->axes[2]) / facing;
    around->inverse[support] = surfel_inverse(memory->source[index], ray) / facing;
    around->weight[support] = weight * memory->source[index].weight;
    around->index[support] = index;
}

/* Sets the bits of a support, from the greatest step of colour on the way to it. */
VLP_FUNCTION void note_path(surround *around, int bearing, bool second, uint32_t own, uint32_t look,
                            int edge) {
    const uint32_t bit = look & SPOT_MATCHED ? 1U << (second ? BEARINGS + bearing : bearing) : 0;
    around->reached |= edge + colour_gap(own, look) < 3 * EDGE_GAP ? 1U << bearing : 0;
    if (edge >= EDGE_GAP / 2)
        return;
    around->inner |= look & SPOT_INNER ? bit : 0;
    around->shaded |= look & SPOT_PLAIN && colour_gap(own, look) > edge + 2 ? bit : 0;
    around->shaded |= !second && look & SPOT_OPEN ? 1U << bearing : 0;
}

/* Finds the first trusted spot, and a matched one further on: the rim of a hole is its least sure
 * part, and too small to give a slope. */
VLP_FUNCTION void look_along(surround *around, const matching_memory *memory,
                             const device_view *view, int level, int x, int y, int bearing) {
    const int steps[BEARINGS] = BEARING_ACROSS;
    const int across = steps[bearing], down = steps[(bearing + 12) % BEARINGS];
    const uint32_t own = memory->spots[view_index(view, level, x, y)].look;
    const int reach = vlp_max(view->optics.width, view->optics.height) >> level;
    uint32_t last = own;
    int edge = 0, second = 0;
    for (int distance = 1 + bearing % 2; distance < reach; distance += 1 + distance / 5) {
        const int column = (8 * x + 4 + distance * across) >> 3;
        const int row = (8 * y + 4 + distance * down) >> 3;
        if (!view_holds(view, level, column, row))
            return;
        const uint32_t index = view_index(view, level, column, row);
        const uint32_t look = memory->spots[index].look;
        if (!(look & SPOT_OPAQUE))
            return;
        edge = vlp_max(edge, colour_gap(last, look));
        last = look;
        if (memory->source[index].weight < SUPPORT_TRUST ||
            (second && (distance < second || !(look & SPOT_MATCHED))))
            continue;
        const float likeness = gap_likeness((edge + colour_gap(own, look)) / 2);
        const float nearness = 1 / (1 + (float)distance / 10);
        add_support(around, second ? BEARINGS + bearing : bearing, memory, index,
                    (0.05F + likeness) * nearness);
        note_path(around, bearing, second > 0, own, look, edge);
        if (second)
            return;
        second = distance + distance / 2 + 4;
    }
}

/* From 1 for a support on the ramp to 0 at twice the tolerance. */
VLP_FUNCTION float closeness(const surround *around, int support, vlp_vec ramp, float tolerance) {
    const float miss = (ramp.x + ramp.y * around->across[support] + ramp.z * around->down[support] -
                        around->inverse[support]) *
                       (0.5F / tolerance);
    const float share = vlp_maxf(1 - miss * miss, 0);
    return share * share;
}

VLP_FUNCTION float ramp_score(const surround *around, vlp_vec ramp, float tolerance) {
    float first = around->weight[SUPPORTS - 1] * closeness(around, SUPPORTS - 1, ramp, tolerance);
#if !defined(__CUDACC__) && !defined(__OPENCL_VERSION__)
#pragma omp simd simdlen(8) reduction(+ : first)
#endif
    for (int support = 0; support < SUPPORTS - 1; support++)
        first += around->weight[support] * closeness(around, support, ramp, tolerance);
    return ramp.x > 0 && ramp.y * ramp.y + ramp.z * ramp.z < 400 * ramp.x * ramp.x ? first : 0;
}

/* The best of the supports' own planes, and of planes through three of them. */
VLP_FUNCTION vlp_vec best_ramp(const surround *around, const matching_memory *memory,
                               float tolerance) {
    vlp_vec best = {0, 0, 0};
    float most = 0;
    for (int trial = 0; trial < 2 * SUPPORTS - 1; trial++) {
        const int a = trial % SUPPORTS, stride = 3 + 2 * (a % 2);
        const int b = BEARINGS + (a + stride) % BEARINGS, c = (a + 2 * stride) % BEARINGS;
        if (around->weight[a] == 0 ||
            (trial >= SUPPORTS && around->weight[b] * around->weight[c] == 0))
            continue;
        const vlp_vec rows[3] = {support_place(around, a), support_place(around, b),
                                 support_place(around, c)};
        const vlp_vec ramp =
            trial < SUPPORTS ? ramp_of(around, memory->source[around->index[a]])
                             : solve_rows(rows, vlp_vec_of(around->inverse[a], around->inverse[b],
                                                           around->inverse[c]));
        const float score = ramp_score(around, ramp, tolerance);
        if (score > most) {
            most = score;
            best = ramp;
        }
    }
    return best;
}

/* Least squares over the supports near a ramp. Their own slopes count as if seen over `width`,
 * which settles the plane where they all lie in a line. The tolerance then narrows to their
 * scatter, so that exact supports give an exact plane. */
VLP_FUNCTION vlp_vec refit(const surround *around, const matching_memory *memory, vlp_vec ramp,
                           float width, float *tolerance) {
    vlp_vec rows[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, right = {0, 0, 0};
    float scatter = 0;
    for (int support = 0; support < SUPPORTS; support++) {
        const float weight = around->weight[support] * closeness(around, support, ramp, *tolerance);
        if (!(weight > 0))
            continue;
        const vlp_vec place = support_place(around, support);
        const vlp_vec own =
            vlp_vec_sub(ramp_of(around, memory->source[around->index[support]]), ramp);
        const float miss = around->inverse[support] - vlp_vec_dot(ramp, place);
        const float tilt =
            width * width * (own.y * own.y + own.z * own.z) / (*tolerance * *tolerance);
        const float stiffness = weight * width * width / (1 + tilt);
        rows[0] = vlp_vec_advance(rows[0], place, weight);
        rows[1] = vlp_vec_advance(rows[1], place, weight * place.y);
        rows[2] = vlp_vec_advance(rows[2], place, weight * place.z);
        rows[1].y += stiffness;
        rows[2].z += stiffness;
        right = vlp_vec_advance(right, place, weight * miss);
        right = vlp_vec_advance(right, vlp_vec_of(0, own.y, own.z), stiffness);
        scatter += weight * vlp_abs(miss);
    }
    if (!(rows[0].x > 1e-4F))
        return ramp;
    *tolerance = vlp_clampf(3 * scatter / rows[0].x, *tolerance / 3, *tolerance);
    return vlp_vec_add(ramp, solve_rows(rows, right));
}

/* The longest run of bearings with no bit. */
VLP_FUNCTION int widest_gap(uint32_t bearings) {
    uint32_t missing = ~(bearings | bearings << BEARINGS);
    int gap = 0;
    for (; missing && gap < BEARINGS; gap++)
        missing &= missing << 1;
    return gap;
}

/* A bit for each support that lies on a ramp. */
VLP_FUNCTION uint32_t supports_on(const surround *around, vlp_vec ramp, float tolerance) {
    uint32_t near = 0;
    for (int support = 0; support < 2 * BEARINGS; support++)
        if (around->weight[support] > 0 && closeness(around, support, ramp, tolerance) > 0.3F)
            near |= 1U << support;
    return near;
}

/* The sky beside a roof looks just as a wall beside a picture does. So a plain spot takes a plane
 * only if that surrounds it, or has matched within its own plain area. A bright one needs more
 * of either, and black may be anything. */
VLP_FUNCTION bool is_vouched_for(const surround *around, uint32_t look, uint32_t near) {
    const int inner = vlp_popcount(near & around->inner);
    const int gap = widest_gap((near | near >> BEARINGS) & 0xFFFF);
    const int brightness = colour_gap(look, 0);
    if (look & SPOT_OPEN && brightness > SKY_BRIGHTNESS)
        return inner >= 2 || gap <= 1;
    if (look & SPOT_OPEN)
        return (inner >= 1 || gap <= 4) && brightness > BLACK_GAP;
    return inner > 0 || gap <= 6 || (!(look & SPOT_PLAIN) && near & around->reached);
}

/* A spot lies on the ground if that continues into it, or casts a soft shadow on it. A burnt-out
 * table shows not even that, but the sky is not below the horizon. */
VLP_FUNCTION bool is_on_ground(const surround *around, uint32_t look, bool downwards,
                               uint32_t near) {
    if (downwards && look & SPOT_OPEN && colour_gap(look, 0xFFFFFF) < WHITE_GAP)
        return true;
    return colour_gap(look, 0) > BLACK_GAP &&
           vlp_popcount(near & (around->inner | around->shaded)) >= 2;
}

/* The ground as a view's surfel, or an unknown one if the ray is not well below its horizon. */
VLP_FUNCTION surfel ground_surfel(const matching_constants *constants, const device_view *view,
                                  vlp_vec ray) {
    const vlp_vec down = constants->ground.down;
    const float height = constants->ground.offset - vlp_vec_dot(down, view_centre(view));
    return height > 0 && vlp_vec_dot(down, ray) > 0.04F
               ? surfel_of(vlp_vec_scale(down, 1 / height), GROUND_TRUST)
               : surfel_unknown();
}

VLP_FUNCTION void matching_fit_prior(const matching_constants *constants,
                                     const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->spot_level;
    if (!view_holds(&view, level, x, y))
        return;
    const uint32_t index = view_index(&view, level, x, y);
    const spot own = memory->spots[index];
    surfel piece = memory->surfels[index] = memory->source[index];
    if (!(own.look & SPOT_OPAQUE) || !memory->partners[z].count || piece.weight > FITTED_TRUST)
        return;
    surround around = {{own.ray}, {0}, {0}, {0}, {0}, {0}, 0, 0, 0};
    around.axes[1] = vlp_vec_unit(vlp_vec_cross(vlp_vec_load(view.optics.rotation + 3), own.ray));
    around.axes[2] = vlp_vec_cross(own.ray, around.axes[1]);
    for (int bearing = 0; bearing < BEARINGS; bearing++)
        look_along(&around, memory, &view, level, x, y, bearing);
    add_support(&around, SUPPORTS - 1, memory, index, 2);
    const float tolerance = spot_tolerance(constants, memory, &view, z);
    vlp_vec ramp = best_ramp(&around, memory, tolerance);
    float narrowed = tolerance, all = 0.2F;
    for (int pass = 0; pass < REFITS; pass++)
        ramp = refit(&around, memory, ramp, (float)(2 << level) / view.optics.fx, &narrowed);
    for (int support = 0; support < SUPPORTS; support++)
        all += around.weight[support];
    const float trust = FITTED_TRUST * ramp_score(&around, ramp, tolerance) / all;
    vlp_vec plane = vlp_vec_scale(around.axes[0], ramp.x);
    plane = vlp_vec_advance(vlp_vec_advance(plane, around.axes[1], ramp.y), around.axes[2], ramp.z);
    const bool vouched = is_vouched_for(&around, own.look, supports_on(&around, ramp, tolerance));
    if (trust > 0)
        piece = surfel_of(plane, vouched ? trust : 0);
    const surfel ground = ground_surfel(constants, &view, own.ray);
    const bool downwards =
        constants->ground.level && !vouched && vlp_vec_dot(constants->ground.down, own.ray) > 0.1F;
    const bool beneath =
        surfel_inverse(piece, own.ray) + 2 * tolerance < surfel_inverse(ground, own.ray);
    if (beneath && piece.weight > 0 && constants->ground.level)
        piece = surfel_of(surfel_plane(ground), vlp_minf(piece.weight, ground.weight));
    if (ground.weight > piece.weight &&
        is_on_ground(&around, own.look, downwards,
                     supports_on(&around, ramp_of(&around, ground), tolerance)))
        piece = ground;
    memory->surfels[index] = piece;
}
