/* An extremum equals the greatest or least of its 27 neighbours, and those are found one axis at a
 * time. Only the few pixels that pass go to the portable code. */
#include "../stages/extrema.h"
#include "variants.h"

#include <immintrin.h>

enum { LANES = 8, RUN = 2048, DIFFERENCES = SIFT_LEVELS - 1 };

/* For each level that is searched, along a run and a pixel to either side of it. */
typedef struct column_extremes {
    float most[SIFT_STEPS][RUN + 2 * LANES], least[SIFT_STEPS][RUN + 2 * LANES];
} column_extremes;

/* Over three rows and three levels, for eight pixels. */
static inline void find_column_extremes(const float *at, int row, int plane, int x,
                                        column_extremes *extremes) {
    __m256 most[DIFFERENCES], least[DIFFERENCES], lower[3];
    for (int down = 0; down < 3; down++)
        lower[down] = _mm256_loadu_ps(at + x + (down - 1) * row);
    for (int level = 0; level < DIFFERENCES; level++) {
        __m256 values[3];
        for (int down = 0; down < 3; down++) {
            const __m256 upper = _mm256_loadu_ps(at + x + (level + 1) * plane + (down - 1) * row);
            values[down] = _mm256_sub_ps(upper, lower[down]);
            lower[down] = upper;
        }
        most[level] = _mm256_max_ps(_mm256_max_ps(values[0], values[1]), values[2]);
        least[level] = _mm256_min_ps(_mm256_min_ps(values[0], values[1]), values[2]);
    }
    for (int level = 0; level < SIFT_STEPS; level++) {
        const __m256 *high = most + level, *low = least + level;
        _mm256_storeu_ps(extremes->most[level] + x,
                         _mm256_max_ps(_mm256_max_ps(high[0], high[1]), high[2]));
        _mm256_storeu_ps(extremes->least[level] + x,
                         _mm256_min_ps(_mm256_min_ps(low[0], low[1]), low[2]));
    }
}

/* A bit for each of eight pixels. `most` and `least` start one to their left. */
static inline unsigned extreme_lanes(const float *at, int plane, const float *most,
                                     const float *least, float threshold) {
    const __m256 value = _mm256_sub_ps(_mm256_loadu_ps(at + plane), _mm256_loadu_ps(at));
    __m256 high = _mm256_set1_ps(threshold), low = _mm256_set1_ps(-threshold);
    for (int across = 0; across < 3; across++) {
        high = _mm256_max_ps(high, _mm256_loadu_ps(most + across));
        low = _mm256_min_ps(low, _mm256_loadu_ps(least + across));
    }
    return (unsigned)_mm256_movemask_ps(_mm256_or_ps(_mm256_cmp_ps(value, high, _CMP_GE_OQ),
                                                     _mm256_cmp_ps(value, low, _CMP_LE_OQ)));
}

/* Vectors may reach beyond the run's end, into the margin and the next row. */
static void search_run(const sift_constants *constants, const sift_memory *memory, int picture,
                       int start, int y, int count) {
    const int row = constants->octaves[constants->octave].width;
    const int plane = row * constants->octaves[constants->octave].height;
    const float *at =
        sift_level(constants, memory, picture, constants->octave, 0) + y * row + start;
    const float threshold = nextafterf(SIFT_PIXEL_SHARE * constants->least_strength, 1);
    _Alignas(32) column_extremes extremes;
    for (int x = 0; x < count + LANES + 1; x += LANES)
        find_column_extremes(at - 1, row, plane, x, &extremes);
    for (int level = 1; level <= SIFT_STEPS; level++)
        for (int x = 0; x < count; x += LANES)
            for (unsigned lanes =
                     extreme_lanes(at + level * plane + x, plane, extremes.most[level - 1] + x,
                                   extremes.least[level - 1] + x, threshold);
                 lanes; lanes &= lanes - 1) {
                const int found = x + __builtin_ctz(lanes);
                if (found < count)
                    sift_offer_extremum(constants, memory, picture,
                                        (sift_site){constants->octave, level, start + found, y});
            }
}

void sift_avx2_find_extrema(const void *constants, const void *memory, vlp_extent from,
                            vlp_extent to) {
    for (int start = from.x; start < to.x; start += RUN)
        for (int y = from.y; y < to.y; y++)
            search_run(constants, memory, from.z, start + SIFT_MARGIN, y + SIFT_MARGIN,
                       vlp_min(RUN, to.x - start));
}
