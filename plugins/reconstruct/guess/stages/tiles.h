/* Reduces the photographs and their surfels to tiles, and brings the guesses back to the pixels. */
#pragma once

#include "shared.h"

enum { SAMPLES_A_SIDE = 4, TILE_SAMPLES = SAMPLES_A_SIDE * SAMPLES_A_SIDE };

/* Over the level of `blurred`. */
VLP_FUNCTION void guess_blur(const guess_constants *constants, const guess_memory *memory, int x,
                             int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level - 1;
    if (!view_holds(&view, level, x, y))
        return;
    uint32_t sums[3] = {0, 0, 0}, count = 0;
    for (int row = vlp_max(y - 1, 0) << level; row < (y + 1) << level; row++)
        for (int column = vlp_max(x - 1, 0) << level; column < (x + 1) << level; column++) {
            const uint32_t pixel = memory->colours[view_index(&view, 0, column, row)];
            count += pixel_is_opaque(pixel);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel >> 8 * channel & 255;
        }
    memory->blurred[view_index(&view, level, x, y)] =
        count ? sums[0] / count | sums[1] / count << 8 | sums[2] / count << 16 | PIXEL_OPAQUE : 0;
}

/* Over the tiles. One that is mostly matched takes the mean of the planes near its median one. */
VLP_FUNCTION void guess_anchor(const guess_constants *constants, const guess_memory *memory, int x,
                               int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    const vlp_vec ray = view_direction(&view, constants->level, x, y);
    const float spacing = (float)(1 << constants->level) / SAMPLES_A_SIDE;
    vlp_vec planes[TILE_SAMPLES];
    float inverses[TILE_SAMPLES], backdrop = 0;
    int count = 0;
    for (int down = 0; down < SAMPLES_A_SIDE; down++)
        for (int across = 0; across < SAMPLES_A_SIDE; across++) {
            const surfel piece =
                memory
                    ->surfels[view_index_at(&view, constants->surfel_level,
                                            spacing * ((float)(x * SAMPLES_A_SIDE + across) + 0.5F),
                                            spacing * ((float)(y * SAMPLES_A_SIDE + down) + 0.5F))];
            backdrop += piece.weight < 0 ? 1.0F / TILE_SAMPLES : 0;
            planes[count] = surfel_plane(piece);
            inverses[count] = surfel_inverse(piece, ray);
            count += piece.weight > 0 && inverses[count] > 0;
        }
    surfel anchor = surfel_of(vlp_vec_of(0, 0, 0), -backdrop);
    for (int middle = 0; 2 * count > TILE_SAMPLES && middle < count; middle++) {
        int nearer = 0, farther = 0, alike = 0;
        vlp_vec sum = {0, 0, 0};
        for (int other = 0; other < count; other++) {
            nearer += inverses[other] > inverses[middle];
            farther += inverses[other] < inverses[middle];
            if (vlp_abs(inverses[other] - inverses[middle]) < 0.02F * inverses[middle]) {
                sum = vlp_vec_add(sum, planes[other]);
                alike++;
            }
        }
        if (2 * vlp_max(nearer, farther) <= count) {
            anchor = surfel_of(vlp_vec_scale(sum, 1 / (float)alike), 1);
            break;
        }
    }
    memory->anchors[view_index(&view, constants->level, x, y)] = anchor;
}

/* A tile's distance, in tiles and squared, counts as this much colour_distance. */
#define DISTANCE_PRICE 4.0F

/* Over the surfels. One with no depth takes the plane of the nearby tile that looks most like it,
 * so that guesses end at the outlines in the picture. A backdrop takes none from an anchor. */
VLP_FUNCTION void guess_spread(const guess_constants *constants, const guess_memory *memory, int x,
                               int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->surfel_level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    const float weight = piece->weight, scale = (float)(1 << level);
    if (weight > 0)
        return;
    const float at[2] = {((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale};
    const uint32_t colour = memory->colours[view_index_at(&view, 0, at[0], at[1])];
    const float across = at[0] / (float)(1 << constants->level),
                down = at[1] / (float)(1 << constants->level);
    surfel best = surfel_unknown();
    float least = 1e30F;
    for (int other = 0; pixel_is_opaque(colour) && other < 9; other++) {
        const int column = (int)across + other % 3 - 1, row = (int)down + other / 3 - 1;
        if (!view_holds(&view, constants->level, column, row))
            continue;
        const surfel guess = memory->earlier[view_index(&view, constants->level, column, row)];
        const float right = (float)column + 0.5F - across, below = (float)row + 0.5F - down;
        const float cost =
            colour_distance(colour, tile_colour(constants, memory, &view, column, row)) +
            DISTANCE_PRICE * (right * right + below * below);
        if (cost < least && !(weight == BACKDROP_WEIGHT && guess.weight > GUESSED_WEIGHT)) {
            least = cost;
            best = guess;
        }
    }
    *piece = surfel_of(surfel_plane(best), weight);
}
