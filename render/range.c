#include "render/range.h"

#include <float.h>

enum { FEWEST_SAMPLES = 20, MOST_INTERVALS = 20 };

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

vlp_range vlp_range_without_outliers(GArray *sample) {
    const size_t count = sample->len;
    if (count < FEWEST_SAMPLES)
        return VLP_EMPTY_RANGE;
    g_array_sort(sample, compare_floats);
    const float *numbers = &g_array_index(sample, float, 0), *last = numbers + count - 1;
    const float low_tenth = numbers[count / 10], high_tenth = *(last - count / 10);
    const float fence = high_tenth > low_tenth ? (high_tenth - low_tenth) / 2 : INFINITY;
    return (vlp_range){fmaxf(numbers[count / 100], low_tenth - fence),
                       fminf(*(last - count / 100), high_tenth + fence)};
}

vlp_range vlp_range_opened(vlp_range range) {
    if (range.high < range.low)
        return (vlp_range){0, 1};
    if (range.high == range.low)
        range.high += fmaxf(1, fabsf(range.low));
    return range;
}

float vlp_range_round_interval(vlp_range range) {
    const double least = fmax(((double)range.high - range.low) / MOST_INTERVALS, FLT_MIN);
    const double power = pow(10, floor(log10(least))), digit = least / power;
    return (float)(power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10));
}
