/* From winning levels to a dense sub-pixel disparity, a pixel at a time. For C and CUDA. */
#ifndef STEREO_REFINE_H
#define STEREO_REFINE_H

#include "describe.h"

enum {
    STEREO_LEVEL_BITS = 0xFFFF, /* of a winner */
    STEREO_QUORUM = 20,         /* a vote needs more reliable pixels than this */
    STEREO_MAJORITY_PERCENT = 40,
    STEREO_SEARCH_STEPS = 128, /* how far interpolation looks in each direction */
    STEREO_FINE_ONE = 256
};

/* A left winner is an outlier if its match in the right image chooses another level. */
VLP_FUNCTION void stereo_check(const stereo_work *work, int x, int y) {
    const stereo_settings *settings = &work->settings;
    const size_t pixel = stereo_pixel(work, x, y);
    const uint32_t *right_best = work->right_best + (size_t)y * (size_t)work->slots;
    const int level = (int)(work->left_best[pixel] & STEREO_LEVEL_BITS);
    const int match = x - settings->min_disparity - level;
    const bool agreed =
        !stereo_is_column(work, match) ||
        (int)(right_best[stereo_slot_column(work, match)] & STEREO_LEVEL_BITS) == level;
    work->map[pixel] = (uint16_t)(agreed ? level : level | STEREO_OUTLIER);

    const int slot = stereo_slot_column(work, x);
    if (slot >= 0 && slot < work->width + settings->levels - 1) {
        const int chosen =
            x + settings->min_disparity + (int)(right_best[slot] & STEREO_LEVEL_BITS);
        work->seen[stereo_pixel(work, chosen, y)] = true;
    }
}

typedef struct stereo_ballot {
    int levels[2], votes[2], voters;
} stereo_ballot;

/* Misra and Gries: whatever has over a third of the votes ends up as one of the two candidates. */
VLP_FUNCTION void stereo_nominate(stereo_ballot *ballot, int level) {
    if (level == ballot->levels[0]) {
        ballot->votes[0]++;
    } else if (level == ballot->levels[1]) {
        ballot->votes[1]++;
    } else if (!ballot->votes[0]) {
        ballot->levels[0] = level;
        ballot->votes[0] = 1;
    } else if (!ballot->votes[1]) {
        ballot->levels[1] = level;
        ballot->votes[1] = 1;
    } else {
        ballot->votes[0]--;
        ballot->votes[1]--;
    }
    ballot->voters++;
}

/* Visits the cross region: the horizontal arms of each pixel on the vertical ones. */
VLP_FUNCTION void stereo_poll(const stereo_work *work, int x, int y, bool nominating,
                              stereo_ballot *ballot) {
    const stereo_arms spine = work->arms[stereo_pixel(work, x, y)];
    for (int row = y - spine.reach[STEREO_DOWN][0]; row <= y + spine.reach[STEREO_DOWN][1]; row++) {
        const stereo_arms rib = work->arms[stereo_pixel(work, x, row)];
        const uint16_t *levels = work->map + stereo_pixel(work, x, row);
        for (int dx = -rib.reach[STEREO_ACROSS][0]; dx <= rib.reach[STEREO_ACROSS][1]; dx++) {
            const int level = levels[dx];
            if (!nominating) {
                ballot->votes[0] += level == ballot->levels[0];
                ballot->votes[1] += level == ballot->levels[1];
            } else if (!(level & STEREO_OUTLIER)) {
                stereo_nominate(ballot, level);
            }
        }
    }
}

/* The commonest reliable level of the pixel's region, the lower of equals; or else `outlier`. */
VLP_FUNCTION int stereo_elect(const stereo_work *work, int x, int y, int outlier) {
    stereo_ballot ballot = {{-1, -1}, {0, 0}, 0};
    stereo_poll(work, x, y, true, &ballot);
    if (ballot.voters <= STEREO_QUORUM)
        return outlier;
    ballot.votes[0] = ballot.votes[1] = 0;
    stereo_poll(work, x, y, false, &ballot);
    const bool second = ballot.votes[1] > ballot.votes[0] ||
                        (ballot.votes[1] == ballot.votes[0] && ballot.levels[1] < ballot.levels[0]);
    if (100 * vlp_max(ballot.votes[0], ballot.votes[1]) <= STEREO_MAJORITY_PERCENT * ballot.voters)
        return outlier;
    return second ? ballot.levels[1] : ballot.levels[0];
}

VLP_FUNCTION void stereo_vote(const stereo_work *work, int x, int y) {
    const size_t pixel = stereo_pixel(work, x, y);
    const int level = work->map[pixel];
    work->next_map[pixel] =
        (uint16_t)(level & STEREO_OUTLIER ? stereo_elect(work, x, y, level) : level);
}

/* Looks from an outlier along one of 16 directions, and rates the first reliable pixel: lower is
 * better, and its level is in STEREO_LEVEL_BITS. An occluded pixel prefers the farthest surface,
 * a mismatched one the closest colour. UINT32_MAX if there is none. */
VLP_FUNCTION uint32_t stereo_search(const stereo_work *work, int x, int y, int direction) {
    /* In half pixels, once around the square of side 4. */
    const int along = direction % 4 - 2, edge = direction < 8 ? 2 : -2;
    const int turned = direction < 8 ? along : -along;
    const int dx = direction & 4 ? -turned : edge, dy = direction & 4 ? edge : turned;
    const size_t pixel = stereo_pixel(work, x, y);
    for (int step = 1; step <= STEREO_SEARCH_STEPS; step++) {
        const int column = x + step * dx / 2, row = y + step * dy / 2;
        if (column < 0 || column >= work->width || row < 0 || row >= work->height)
            break;
        const size_t there = stereo_pixel(work, column, row);
        const uint32_t level = work->map[there];
        if (level & STEREO_OUTLIER)
            continue;
        const uint32_t *colour = work->colour[STEREO_LEFT];
        const int unlike =
            work->seen[pixel] ? stereo_colour_distance(colour[pixel], colour[there]) : 0;
        return (uint32_t)unlike << 16 | level;
    }
    return UINT32_MAX;
}

VLP_FUNCTION void stereo_interpolate(const stereo_work *work, int x, int y) {
    const size_t pixel = stereo_pixel(work, x, y);
    const uint32_t level = work->map[pixel];
    uint32_t best = UINT32_MAX;
    for (int direction = 0; level & STEREO_OUTLIER && direction < 16; direction++) {
        const uint32_t found = stereo_search(work, x, y, direction);
        best = found < best ? found : best;
    }
    work->next_map[pixel] = (uint16_t)((best == UINT32_MAX ? level : best) & (STEREO_OUTLIER - 1));
}

/* On a disparity edge, takes the level of either side where that costs less. Then moves to the
 * vertex of the parabola through the three costs about it. */
VLP_FUNCTION void stereo_sharpen(const stereo_work *work, int x, int y) {
    const size_t pixel = stereo_pixel(work, x, y);
    const uint16_t *sum = work->sum + pixel * (size_t)work->stride;
    const int before = work->map[pixel - (x > 0)], after = work->map[pixel + (x + 1 < work->width)];
    int level = work->map[pixel];
    if (before > after + 1 || after > before + 1) {
        level = sum[before] < sum[level] ? before : level;
        level = sum[after] < sum[level] ? after : level;
    }
    int offset = 0;
    if (work->settings.subpixel && level > 0 && level + 1 < work->settings.levels) {
        const int below = sum[level - 1] - sum[level], above = sum[level + 1] - sum[level];
        if (below >= 0 && above >= 0 && below + above > 0)
            offset = STEREO_FINE_ONE / 2 * (below - above) / (below + above);
    }
    work->fine[pixel] = level * STEREO_FINE_ONE + offset;
}

VLP_FUNCTION int stereo_middle(int a, int b, int c) {
    return vlp_max(vlp_min(a, b), vlp_min(vlp_max(a, b), c));
}

/* The median of nine is that of the greatest row minimum, the middle row median and the least row
 * maximum. */
VLP_FUNCTION void stereo_median(const stereo_work *work, int x, int y) {
    int low = INT32_MIN, high = INT32_MAX, middles[3];
    for (int dy = -1; dy <= 1; dy++) {
        const int32_t *row =
            work->fine + stereo_pixel(work, x, vlp_clamp(y + dy, 0, work->height - 1));
        const int a = row[-(x > 0)], b = row[0], c = row[x + 1 < work->width];
        low = vlp_max(low, vlp_min(vlp_min(a, b), c));
        high = vlp_min(high, vlp_max(vlp_max(a, b), c));
        middles[dy + 1] = stereo_middle(a, b, c);
    }
    const int median = stereo_middle(low, stereo_middle(middles[0], middles[1], middles[2]), high);
    work->disparity[stereo_pixel(work, x, y)] =
        (float)median / STEREO_FINE_ONE + (float)work->settings.min_disparity;
}

#endif
