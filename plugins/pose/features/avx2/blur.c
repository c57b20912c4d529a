#include "../stages/blur.h"
#include "variants.h"

#include <immintrin.h>

/* A row is blurred in runs, so that what lies between the passes stays in the nearest cache. */
enum { LANES = 8, VECTORS = 4, BLOCK = LANES * VECTORS, RUN = 2048 };

/* The lines that a tap weighs, before and after the middle one. */
typedef struct tap_lines {
    const float *before[SIFT_MOST_RADIUS + 1], *after[SIFT_MOST_RADIUS + 1];
} tap_lines;

static void blur_lines(const sift_constants *constants, const tap_lines *lines, int count,
                       float *result) {
    /* The last block overlaps the one before it. */
    for (int next = 0; next < count; next += BLOCK) {
        const int x = vlp_min(next, count - BLOCK);
        __m256 sums[VECTORS], weight = _mm256_set1_ps(constants->taps[0]);
        for (int part = 0; part < VECTORS; part++)
            sums[part] = _mm256_mul_ps(weight, _mm256_loadu_ps(lines->after[0] + x + part * LANES));
        for (int tap = 1; tap <= constants->radius; tap++) {
            const float *before = lines->before[tap] + x, *after = lines->after[tap] + x;
            weight = _mm256_set1_ps(constants->taps[tap]);
            for (int part = 0; part < VECTORS; part++) {
                const __m256 both = _mm256_add_ps(_mm256_loadu_ps(before + part * LANES),
                                                  _mm256_loadu_ps(after + part * LANES));
                sums[part] = _mm256_add_ps(sums[part], _mm256_mul_ps(weight, both));
            }
        }
        for (int part = 0; part < VECTORS; part++)
            _mm256_storeu_ps(result + x + part * LANES, sums[part]);
    }
}

_Static_assert(SIFT_LEAST_SIDE - BLOCK >= 0, "a row holds a block");

static void blur_run(const sift_constants *constants, const float *from, float *to, int y,
                     int start, int end) {
    const sift_octave shape = constants->octaves[constants->octave];
    const int radius = constants->radius;
    const int left = vlp_max(start - radius, 0), right = vlp_min(end + radius, shape.width);
    _Alignas(32) float padded[RUN + 2 * BLOCK];
    float *middle = padded + BLOCK; /* is the column `start` */
    tap_lines lines;
    lines.after[0] = from + y * shape.width + left;
    for (int tap = 1; tap <= radius; tap++) {
        lines.before[tap] = from + vlp_max(y - tap, 0) * shape.width + left;
        lines.after[tap] = from + vlp_min(y + tap, shape.height - 1) * shape.width + left;
    }
    blur_lines(constants, &lines, right - left, middle + (left - start));
    for (int x = start - radius; x < left; x++)
        middle[x - start] = middle[left - start];
    for (int x = right; x < end + radius; x++)
        middle[x - start] = middle[right - 1 - start];
    for (int tap = 0; tap <= radius; tap++) {
        lines.before[tap] = middle - tap;
        lines.after[tap] = middle + tap;
    }
    blur_lines(constants, &lines, end - start, to + y * shape.width + start);
}

void sift_avx2_blur(const void *shared, const void *memory, vlp_extent from, vlp_extent to) {
    const sift_constants *constants = shared;
    const float *source =
        sift_level(constants, memory, from.z, constants->octave, constants->from_level);
    float *result = sift_level(constants, memory, from.z, constants->octave, constants->to_level);
    for (int start = 0; start < to.x; start += RUN)
        for (int y = from.y; y < to.y; y++)
            blur_run(constants, source, result, y, vlp_min(start, to.x - BLOCK),
                     vlp_min(start + RUN, to.x));
}
