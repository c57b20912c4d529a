/* Medians and other quantiles, by sorting in place. No number may be NaN. */
#pragma once

#include <stdlib.h>

static inline int rising_floats(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static inline int rising_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline void sort_floats(float *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, rising_floats);
}

/* The number that has a `share` of the others, from 0 to less than 1, below it. */
static inline float quantile_of_sorted(const float *sorted, size_t count, double share) {
    return sorted[(size_t)(share * (double)count)];
}

/* The median distance from the mean, in standard deviations, of a normal distribution. */
#define MEDIAN_DEVIATION 0.6745F

/* Of at least one number, which they sort. Of two middle ones they give the upper. */
static inline float median_of_floats(float *numbers, size_t count) {
    sort_floats(numbers, count);
    return numbers[count / 2];
}

static inline double median_of_doubles(double *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, rising_doubles);
    return numbers[count / 2];
}
