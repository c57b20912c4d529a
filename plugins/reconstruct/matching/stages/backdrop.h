/* Finds the pixels that show a plain backdrop, such as the sky or a studio's cloth. Beside an
 * object they match at the object's depth, since their windows hold its outline and nothing else.
 */
#pragma once

#include "pattern.h"

/* A tile holds a colour as a photograph does, and PLAIN if that is a backdrop's. */
enum { PLAIN = 1 << 24, BACKDROP_REACH = 10 };

/* Limits on colour_gap: for two pixels to be alike, and on its mean over a plain tile and over
 * the pixels about one that shows a backdrop. */
enum { LIKE_GAP = 12 };
#define PLAIN_GAP 3.0F
#define EVEN_GAP 3.5F

enum { DIRECTIONS = 8 };

VLP_FUNCTION int direction_across(int direction) {
    return (direction + (direction >= 4)) % 3 - 1;
}

VLP_FUNCTION int direction_down(int direction) {
    return (direction + (direction >= 4)) / 3 - 1;
}

/* The most by which a channel differs. */
VLP_FUNCTION int colour_gap(uint32_t a, uint32_t b) {
    int gap = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int first = (int)(a >> shift & 255), second = (int)(b >> shift & 255);
        gap = vlp_max(gap, vlp_max(first, second) - vlp_min(first, second));
    }
    return gap;
}

/* A tile is plain if its colour is even, and next to nothing in it was confirmed by its own
 * pattern. */
VLP_FUNCTION void matching_find_plain(const matching_constants *constants,
                                      const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->tile_level, x, y))
        return;
    enum { SIDE = 8, SAMPLES = SIDE * SIDE };
    const int side = 1 << constants->tile_level, spacing = side / SIDE;
    const uint32_t corner = view_index(&view, 0, x * side, y * side);
    const VLP_GLOBAL uint32_t *pixels = memory->colours + corner;
    uint32_t sums[3] = {0, 0, 0};
    int confirmed = 0, gaps = 0, known = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const int across = sample % SIDE * spacing, down = sample / SIDE * spacing;
        known += pixel_is_opaque(pixels[down * view.optics.width + across]);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += pixels[down * view.optics.width + across] >> 8 * channel & 255;
        confirmed +=
            memory
                ->surfels[view_index_at(&view, constants->level, (float)(x * side + across),
                                        (float)(y * side + down))]
                .weight > 0;
    }
    const uint32_t count = (uint32_t)vlp_max(known, 1);
    const uint32_t mean = sums[0] / count | sums[1] / count << 8 | sums[2] / count << 16;
    for (int sample = 0; sample < SAMPLES; sample++) {
        const uint32_t pixel =
            pixels[(sample / SIDE * view.optics.width + sample % SIDE) * spacing];
        gaps += pixel_is_opaque(pixel) ? colour_gap(mean, pixel) : 0;
    }
    bool plain = known > SAMPLES / 2 && (float)gaps < PLAIN_GAP * (float)known;
    for (int sample = 0; plain && confirmed >= SAMPLES / 16 && sample < 4; sample++) {
        const int across = x * side + (1 + sample % 2 * 2) * side / 4;
        const int down = y * side + (1 + sample / 2 * 2) * side / 4;
        const surfel piece =
            memory->surfels[view_index_at(&view, constants->level, (float)across, (float)down)];
        plain = !(piece.weight > 0 &&
                  shows_any_pattern(constants, memory, across, down, z, surfel_plane(piece)));
    }
    memory->tiles[view_index(&view, constants->tile_level, x, y)] = mean | (plain ? PLAIN : 0);
}

VLP_FUNCTION uint32_t tile_at(const VLP_GLOBAL uint32_t *tiles, const device_view *view, int level,
                              int x, int y) {
    return tiles[view_index_at(view, level, (float)(x * (1 << level)), (float)(y * (1 << level)))];
}

/* Over the tiles. A plain one shows a backdrop if it lies amid plain ones, and they run on in a
 * line to the picture's edge. An enclosed patch is more likely a plain part of the subject. */
VLP_FUNCTION void matching_keep_open(const matching_constants *constants,
                                     const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->tile_level, x, y))
        return;
    const uint32_t own = tile_at(memory->tiles, &view, constants->tile_level, x, y);
    int neighbours = 0;
    bool open = false;
    for (int direction = 0; own & PLAIN && direction < DIRECTIONS; direction++) {
        const int across = direction_across(direction), down = direction_down(direction);
        int steps = 1;
        while (view_holds(&view, constants->tile_level, x + steps * across, y + steps * down) &&
               tile_at(memory->tiles, &view, constants->tile_level, x + steps * across,
                       y + steps * down) &
                   PLAIN)
            steps++;
        const bool left =
            !view_holds(&view, constants->tile_level, x + steps * across, y + steps * down);
        open |= left;
        neighbours += left || steps > 1;
    }
    memory->backdrops[view_index(&view, constants->tile_level, x, y)] =
        open && neighbours >= 6 ? own : 0;
}

/* Gives each tile the colour of the nearest that shows a backdrop. */
VLP_FUNCTION void matching_spread_plain(const matching_constants *constants,
                                        const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->tile_level, x, y))
        return;
    uint32_t nearest = 0;
    int least = BACKDROP_REACH * BACKDROP_REACH + 1;
    for (int down = y - BACKDROP_REACH; down <= y + BACKDROP_REACH; down++)
        for (int across = x - BACKDROP_REACH; across <= x + BACKDROP_REACH; across++) {
            const int square = (across - x) * (across - x) + (down - y) * (down - y);
            if (square < least &&
                tile_at(memory->tiles, &view, constants->tile_level, across, down) & PLAIN) {
                nearest = tile_at(memory->tiles, &view, constants->tile_level, across, down);
                least = square;
            }
        }
    memory->backdrops[view_index(&view, constants->tile_level, x, y)] = nearest;
}

/* Whether the pixel and those like it nearby are of one even colour, and a backdrop's. */
VLP_FUNCTION bool shows_backdrop(const matching_constants *constants, const matching_memory *memory,
                                 const device_view *view, int x, int y) {
    const int level = constants->level, side = 1 << constants->tile_level;
    x = (x << level) + (1 << level) / 2;
    y = (y << level) + (1 << level) / 2;
    const uint32_t own = memory->colours[view_index(view, 0, x, y)];
    bool like = false;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t tile =
            tile_at(memory->backdrops, view, constants->tile_level,
                    (x - side / 2) / side + corner % 2, (y - side / 2) / side + corner / 2);
        like |= tile & PLAIN && colour_gap(tile, own) <= LIKE_GAP;
    }
    int alike = 0, gaps = 0;
    for (int other = 0; like && other < 25; other++) {
        const int across = x + 2 * (other % 5 - 2), down = y + 2 * (other / 5 - 2);
        const uint32_t pixel = memory->colours[view_index_at(view, 0, (float)across, (float)down)];
        const int gap = pixel_is_opaque(own & pixel) ? colour_gap(own, pixel) : 255;
        alike += gap <= LIKE_GAP;
        gaps += gap <= LIKE_GAP ? gap : 0;
    }
    return alike >= 9 && (float)gaps < EVEN_GAP * (float)alike;
}
