/* The reference kernels, which define the result. */
#include "adcensus.h"
#include "refine.h"

#include <stdlib.h>

static void describe(const stereo_work *work, int y) {
    for (int x = 0; x < work->width; x++) {
        stereo_census(work, x, y);
        stereo_cross(work, x, y);
    }
    for (int slot = 0; slot < work->slots; slot++)
        stereo_edges(work, slot, y);
}

static uint8_t match_cost(const stereo_work *work, size_t left, size_t right) {
    const uint32_t a = work->colour[STEREO_LEFT][left], b = work->colour[STEREO_RIGHT][right];
    int difference = 0;
    for (int shift = 0; shift < 24; shift += 8)
        difference += abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
    const int hamming =
        __builtin_popcountll(work->census[STEREO_LEFT][left] ^ work->census[STEREO_RIGHT][right]);
    return work->ad_cost[vlp_min(difference / 2, STEREO_TABLE_SIZE - 1)] +
           work->census_cost[hamming];
}

static void match(const stereo_work *work, int y, void *scratch) {
    (void)scratch;
    for (int x = 0; x < work->width; x++) {
        uint8_t *cost = work->cost + stereo_cell(work, (stereo_point){x, y});
        for (int level = 0; level < work->settings.levels; level++) {
            const int column = x - work->settings.min_disparity - level;
            cost[level] =
                stereo_is_column(work, column)
                    ? match_cost(work, stereo_pixel(work, x, y), stereo_pixel(work, column, y))
                    : work->outside_cost;
        }
    }
}

static void aggregate(const stereo_work *work, stereo_lines lines, void *scratch) {
    const int length = stereo_line_length(work, lines.axis);
    uint32_t *before = scratch; /* the sum of the costs before each position */
    for (int line = 0; line < lines.count; line++)
        for (int level = 0; level < work->settings.levels; level++) {
            uint8_t *cost = work->cost + level;
            before[0] = 0;
            for (int at = 0; at < length; at++)
                before[at + 1] =
                    before[at] + cost[stereo_cell(work, stereo_line_point(lines, line, at))];
            for (int at = 0; at < length; at++) {
                const stereo_point point = stereo_line_point(lines, line, at);
                const uint8_t *reach =
                    work->arms[stereo_pixel(work, point.x, point.y)].reach[lines.axis];
                const int sum = (int)(before[at + reach[1] + 1] - before[at - reach[0]]);
                cost[stereo_cell(work, point)] =
                    (uint8_t)((sum * stereo_reciprocal(reach[0] + reach[1] + 1) + (1 << 14)) >> 15);
            }
        }
}

/* Extends `path` to `point`. `later` is whichever of it and the path's last pixel comes later in
 * the image, since that one holds the edge between them. */
static void extend_path(const stereo_work *work, int axis, stereo_point point, stereo_point later,
                        uint16_t *path) {
    const int levels = work->settings.levels;
    const uint8_t *cost = work->cost + stereo_cell(work, point);
    const bool left_edge = work->left_edges[axis][stereo_pixel(work, later.x, later.y)];
    const uint8_t *right_edges =
        work->right_edges[axis] + stereo_first_slot(work, later.x, later.y);
    int least = STEREO_NO_PATH, below = STEREO_NO_PATH;
    for (int level = 0; level < levels; level++)
        least = vlp_min(least, path[level]);
    for (int level = 0; level < levels; level++) {
        const int edges = left_edge + (right_edges[level] != 0);
        const int same = path[level], above = level + 1 < levels ? path[level + 1] : STEREO_NO_PATH;
        const int step = vlp_min(below, above) + work->step_penalty[edges];
        const int jump = least + work->jump_penalty[edges];
        path[level] = (uint16_t)(cost[level] + vlp_min(same, vlp_min(step, jump)) - least);
        below = same;
    }
}

static void scan_line(const stereo_work *work, stereo_lines lines, int line, bool backwards,
                      uint16_t *path) {
    const int length = stereo_line_length(work, lines.axis), levels = work->settings.levels;
    const bool first = lines.axis == STEREO_DOWN && !backwards;
    memset(path, 0, (size_t)levels * sizeof *path);
    for (int step = 0; step < length; step++) {
        const int at = backwards ? length - 1 - step : step;
        const stereo_point point = stereo_line_point(lines, line, at);
        extend_path(work, lines.axis, point,
                    stereo_line_point(lines, line, vlp_min(at + backwards, length - 1)), path);
        uint16_t *sum = work->sum + stereo_cell(work, point);
        for (int level = 0; level < levels; level++)
            sum[level] = (uint16_t)(path[level] + (first ? 0 : sum[level]));
    }
}

static void scan(const stereo_work *work, stereo_lines lines, void *scratch) {
    for (int line = 0; line < lines.count; line++) {
        scan_line(work, lines, line, false, scratch);
        scan_line(work, lines, line, true, scratch);
    }
}

static void choose(const stereo_work *work, int y) {
    memset(work->right_best + stereo_first_slot(work, work->width - 1, y), 0xFF,
           (size_t)work->slots * sizeof *work->right_best);
    for (int x = 0; x < work->width; x++) {
        const uint16_t *sum = work->sum + stereo_cell(work, (stereo_point){x, y});
        uint32_t *right = work->right_best + stereo_first_slot(work, x, y), left = UINT32_MAX;
        for (int level = 0; level < work->settings.levels; level++) {
            const uint32_t candidate = (uint32_t)sum[level] << 16 | (uint32_t)level;
            left = candidate < left ? candidate : left;
            right[level] = candidate < right[level] ? candidate : right[level];
        }
        work->left_best[stereo_pixel(work, x, y)] = left;
    }
}

static void vote(const stereo_work *work, int y) {
    for (int x = 0; x < work->width; x++)
        stereo_vote(work, x, y);
}

const stereo_kernels STEREO_REFERENCE = {describe, match, aggregate, scan, choose, vote};
