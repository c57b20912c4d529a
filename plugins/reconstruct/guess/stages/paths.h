/* Chooses the labels by semi-global matching (Hirschmüller 2008), so that surfaces continue from
 * their anchors up to an edge in the picture. */
#pragma once

#include "plane_fit.h"
#include "shared.h"

/* The prices of the next depth, and of a far jump: across a strong edge, and more where the colour
 * is even. An edge of this colour_distance halves the latter. */
#define STEP_PRICE 0.5F
#define EDGE_PRICE 1.5F
#define JUMP_PRICE 12.0F
#define HALVING_DISTANCE 8.0F
/* A jump pays the first share of that, and the second for each step from the best label. */
#define LEAST_JUMP 0.1F
#define JUMP_A_STEP 0.08F
/* The weight of a guess at one of the depths, until it has been smoothed. */
#define ROUGH_WEIGHT 2.0F
enum { FEEDBACK_SHIFT = 5 };

/* Over (line, view). Adds the costs of the paths in one direction to the sums. */
VLP_FUNCTION void guess_paths(const guess_constants *constants, const guess_memory *memory,
                              int line, int z, int unused) {
    (void)unused;
    const device_view view = memory->views[z];
    const bool is_column = constants->direction >= 2, is_reversed = constants->direction & 1;
    if (!view_holds(&view, constants->level, is_column ? line : 0, is_column ? 0 : line))
        return;
    const int length = (is_column ? view.optics.height : view.optics.width) >> constants->level;
    const int step_price = (int)(COST_UNIT * STEP_PRICE);
    int path[LABELS], next[LABELS];
    for (int label = 0; label < LABELS; label++)
        path[label] = 0;
    uint32_t last_colour = 0;
    const float depth_step = memory->plans[z].step;
    int best = 0;
    for (int step = 0; step < length; step++) {
        const int along = is_reversed ? length - 1 - step : step;
        const int x = is_column ? line : along, y = is_column ? along : line;
        const size_t first = (size_t)view_index(&view, constants->level, x, y) * LABELS;
        const uint32_t colour = tile_colour(constants, memory, &view, x, y);
        const float edge = colour_distance(colour, last_colour) / HALVING_DISTANCE;
        const float jump_price = COST_UNIT * (EDGE_PRICE + JUMP_PRICE / (1 + edge * edge));
        last_colour = colour;
        float inverses[LABELS];
        label_inverses(constants, memory, &view, depth_step,
                       view_direction(&view, constants->level, x, y), inverses);
        const float from = vlp_maxf(inverses[best], 0),
                    per_inverse = JUMP_A_STEP / (depth_step + 1e-30F);
        for (int label = 0; label < LABELS; label++) {
            const float share =
                vlp_minf(LEAST_JUMP + vlp_abs(inverses[label] - from) * per_inverse, 1);
            next[label] = vlp_min(path[label], (int)(share * jump_price));
        }
        for (int label = 1; label < DEPTH_LABELS; label++)
            next[label] = vlp_min(next[label], path[label - 1] + step_price);
        for (int label = 0; label < DEPTH_LABELS - 1; label++)
            next[label] = vlp_min(next[label], path[label + 1] + step_price);
        int least = 1 << 30;
        for (int label = 0; label < LABELS; label++) {
            next[label] += memory->costs[first + (size_t)label];
            least = vlp_min(least, next[label] * LABELS + label);
        }
        best = least % LABELS;
        least /= LABELS;
        for (int label = 0; label < LABELS; label++) {
            path[label] = next[label] - least;
            memory->sums[first + (size_t)label] += (uint16_t)path[label];
        }
    }
}

/* Over the tiles. Adds a share of the sums to the costs, so that a second set of paths can turn a
 * corner. One set alone leaves streaks. */
VLP_FUNCTION void guess_feed_back(const guess_constants *constants, const guess_memory *memory,
                                  int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    const uint32_t tile = view_index(&view, constants->level, x, y);
    if (memory->anchors[tile].weight > 0)
        return;
    VLP_GLOBAL uint8_t *costs = memory->costs + (size_t)tile * LABELS;
    const VLP_GLOBAL uint16_t *sums = memory->sums + (size_t)tile * LABELS;
    int least = sums[0];
    for (int label = 1; label < LABELS; label++)
        least = vlp_min(least, sums[label]);
    for (int label = 0; label < LABELS; label++)
        costs[label] = (uint8_t)vlp_min(costs[label] + ((sums[label] - least) >> FEEDBACK_SHIFT),
                                        vlp_max(costs[label], IMPOSSIBLE - 1));
}

/* Over the tiles. */
VLP_FUNCTION void guess_choose(const guess_constants *constants, const guess_memory *memory, int x,
                               int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    const uint32_t tile = view_index(&view, constants->level, x, y);
    const size_t first = (size_t)tile * LABELS;
    int best = 0;
    for (int label = 1; label < LABELS; label++)
        if (memory->costs[first + (size_t)label] != IMPOSSIBLE &&
            memory->sums[first + (size_t)label] < memory->sums[first + (size_t)best])
            best = label;
    const bool is_open = best && pixel_is_opaque(tile_colour(constants, memory, &view, x, y));
    const surfel anchor = memory->anchors[tile];
    const surfel chosen = surfel_of(label_plane(memory, &view, memory->plans[z].step, best),
                                    best < DEPTH_LABELS ? ROUGH_WEIGHT : GUESSED_WEIGHT);
    memory->guesses[tile] = anchor.weight > 0 ? anchor : is_open ? chosen : surfel_unknown();
}

enum { SMOOTHING_REACH = 3 };

/* Over the tiles. Turns the stairs of depths into slopes: each takes the plane that best fits the
 * tiles about it that are within a few steps. */
VLP_FUNCTION void guess_smooth(const guess_constants *constants, const guess_memory *memory, int x,
                               int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    const uint32_t tile = view_index(&view, level, x, y);
    const surfel own = memory->earlier[tile];
    memory->guesses[tile] = own;
    if (own.weight != ROUGH_WEIGHT)
        return;
    const vlp_vec ray = view_direction(&view, level, x, y);
    const vlp_vec across = vlp_vec_sub(view_direction(&view, level, x + 1, y), ray),
                  down = vlp_vec_sub(view_direction(&view, level, x, y + 1), ray);
    /* The fit is of the change to its own plane, and a prior keeps the slopes small. */
    plane_fit fit = plane_fit_start(2);
    for (int row = -SMOOTHING_REACH; row <= SMOOTHING_REACH; row++)
        for (int column = -SMOOTHING_REACH; column <= SMOOTHING_REACH; column++) {
            if (!view_holds(&view, level, x + column, y + row))
                continue;
            const surfel other = memory->earlier[view_index(&view, level, x + column, y + row)];
            const vlp_vec there =
                vlp_vec_advance(vlp_vec_advance(ray, across, (float)column), down, (float)row);
            const float steps =
                (surfel_inverse(other, there) - surfel_inverse(own, there)) / memory->plans[z].step;
            if (other.weight > 0 && vlp_abs(steps) < 2.5F)
                plane_fit_add(&fit, (float)column, (float)row, steps);
        }
    const vlp_vec change = vlp_vec_scale(plane_fit_solve(&fit), memory->plans[z].step);
    vlp_vec plane = vlp_vec_advance(surfel_plane(own), ray, change.z);
    plane = vlp_vec_advance(plane, across, change.x / vlp_vec_dot(across, across));
    plane = vlp_vec_advance(plane, down, change.y / vlp_vec_dot(down, down));
    memory->guesses[tile] = surfel_of(
        vlp_vec_dot(plane, ray) > surfel_inverse(own, ray) / 2 ? plane : surfel_plane(own),
        GUESSED_WEIGHT);
}
