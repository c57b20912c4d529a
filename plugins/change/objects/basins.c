/* A watershed that keeps the peaks of enough persistence. */
#include "basins.h"

#include <common/util/union_find.h>
#include <voxloupe/kernel/vector.h>

enum { LEVELS = 1024 };
/* Two peaks are one thing if the neck between them has this share of the lower. */
static const float LEAST_NECK = 0.65F;

static int depth_of(float value) {
    return vlp_max((int)((1 - value) * (LEVELS - 1)), 0);
}

/* Lists the pixels above `least` from the highest down, and gives their number. */
static int32_t sort_pixels(const float *values, int32_t count, float least, int32_t *order) {
    int32_t starts[LEVELS + 1] = {0};
    for (int32_t pixel = 0; pixel < count; pixel++)
        if (values[pixel] > least)
            starts[depth_of(values[pixel]) + 1]++;
    for (int level = 0; level < LEVELS; level++)
        starts[level + 1] += starts[level];
    for (int32_t pixel = 0; pixel < count; pixel++)
        if (values[pixel] > least)
            order[starts[depth_of(values[pixel])]++] = pixel;
    return starts[LEVELS];
}

/* The pixel joins the first basin that it touches, and joins others to that unless it is a neck. */
static void add_pixel(const float *values, int width, int height, int32_t pixel, int32_t *peaks) {
    const int x = pixel % width, y = pixel / width;
    int32_t own = peaks[pixel] = pixel;
    for (int row = vlp_max(y - 1, 0); row <= vlp_min(y + 1, height - 1); row++)
        for (int column = vlp_max(x - 1, 0); column <= vlp_min(x + 1, width - 1); column++) {
            if (peaks[row * width + column] == NO_BASIN)
                continue;
            const int32_t other = union_find_root(peaks, row * width + column);
            const bool is_higher = values[other] >= values[own];
            const int32_t lower = is_higher ? own : other;
            if (values[pixel] >= LEAST_NECK * values[lower])
                own = peaks[lower] = is_higher ? other : own;
        }
}

void basins_find(const float *values, int width, int height, float least, int32_t *peaks,
                 int32_t *order) {
    for (int32_t pixel = 0; pixel < width * height; pixel++)
        peaks[pixel] = NO_BASIN;
    const int32_t count = sort_pixels(values, width * height, least, order);
    for (int32_t index = 0; index < count; index++)
        add_pixel(values, width, height, order[index], peaks);
    for (int32_t index = 0; index < count; index++)
        peaks[order[index]] = union_find_root(peaks, order[index]);
}
