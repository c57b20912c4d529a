/* The guided median, the plain one and the smoothing. */
#include "../stages/finish.h"
#include "../stages/subpixel.h"
#include "vectors.h"

enum { WORDS = 16, NUMBERS = 8 };

/* The largest difference over the channels, for 16 pixels, as words in the order that packing
 * gives. */
static inline __m256i colour_distances(const __m256i centres[2], const uint32_t *others) {
    __m256i most[2];
    for (size_t half = 0; half < 2; half++) {
        const __m256i bytes = byte_distance(centres[half], load(others + NUMBERS * half));
        most[half] = _mm256_max_epu8(_mm256_max_epu8(bytes, _mm256_srli_epi32(bytes, 8)),
                                     _mm256_srli_epi32(bytes, 16)) &
                     _mm256_set1_epi32(255);
    }
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(most[0], most[1]), 0xD8);
}

/* The rows of the windows of 16 pixels, each from the first window's left side. */
typedef struct guide_rows {
    const uint32_t *colour[STEREO_GUIDE_SIDE];
    const uint16_t *map[STEREO_GUIDE_SIDE];
} guide_rows;

static __m256i guided_levels(const guide_rows *rows) {
    const uint32_t *own = rows->colour[STEREO_GUIDE_SIDE / 2] + STEREO_GUIDE_REACH;
    const __m256i centres[2] = {load(own), load(own + NUMBERS)};
    const __m256i level_bits = _mm256_set1_epi16(STEREO_LEVEL_BITS), one = _mm256_set1_epi16(1);
    __m256i levels[STEREO_GUIDE_TAPS], weights[STEREO_GUIDE_TAPS];
    __m256i low = level_bits, high = _mm256_setzero_si256(), total = high;
    for (int row = 0, tap = 0; row < STEREO_GUIDE_SIDE; row++) {
        for (int column = 0; column <= 2 * STEREO_GUIDE_REACH; column += 2, tap++) {
            const __m256i flagged = load(rows->map[row] + column);
            const __m256i likeness =
                _mm256_subs_epu16(_mm256_set1_epi16(STEREO_GUIDE_COLOUR),
                                  colour_distances(centres, rows->colour[row] + column));
            const __m256i weight =
                _mm256_add_epi16(_mm256_srli_epi16(_mm256_mullo_epi16(likeness, likeness), 4), one);
            weights[tap] = _mm256_add_epi16(
                weight, _mm256_andnot_si256(_mm256_srai_epi16(flagged, 15), weight));
            levels[tap] = flagged & level_bits;
            low = _mm256_min_epi16(low, levels[tap]);
            high = _mm256_max_epi16(high, levels[tap]);
            total = _mm256_add_epi16(total, weights[tap]);
        }
    }
    while (!_mm256_testz_si256(low ^ high, level_bits)) {
        const __m256i middle = _mm256_srli_epi16(_mm256_add_epi16(low, high), 1);
        __m256i above = _mm256_setzero_si256();
        for (int tap = 0; tap < STEREO_GUIDE_TAPS; tap++)
            above = _mm256_add_epi16(above, weights[tap] & _mm256_cmpgt_epi16(levels[tap], middle));
        const __m256i higher = _mm256_cmpgt_epi16(_mm256_add_epi16(above, above), total);
        low = _mm256_blendv_epi8(low, _mm256_add_epi16(middle, one), higher);
        high = _mm256_blendv_epi8(middle, high, higher);
    }
    return low | _mm256_andnot_si256(level_bits,
                                     load(rows->map[STEREO_GUIDE_SIDE / 2] + STEREO_GUIDE_REACH));
}

static void guide_inside(const stereo_work *work, int x, int y) {
    guide_rows rows;
    for (int row = 0; row < STEREO_GUIDE_SIDE; row++) {
        const size_t first = stereo_guide_tap(work, x, y, row * STEREO_GUIDE_SIDE);
        rows.colour[row] = work->colour[STEREO_LEFT] + first;
        rows.map[row] = work->map + first;
    }
    store(work->next_map + stereo_pixel(work, x, y), guided_levels(&rows));
}

/* The portable stage is 20 times slower, which a small image would feel. So this works on a copy
 * that repeats the image's side. */
static void guide_at_side(const stereo_work *work, int x, int y) {
    enum { SPAN = WORDS + 2 * STEREO_GUIDE_REACH };
    uint32_t colour[STEREO_GUIDE_SIDE][SPAN];
    uint16_t map[STEREO_GUIDE_SIDE][SPAN], levels[WORDS];
    int columns[SPAN];
    for (int index = 0; index < SPAN; index++)
        columns[index] = stereo_clamp_column(work, x - STEREO_GUIDE_REACH + index);
    guide_rows rows;
    for (int row = 0; row < STEREO_GUIDE_SIDE; row++) {
        const size_t line = stereo_guide_tap(work, 0, y, row * STEREO_GUIDE_SIDE);
        for (int index = 0; index < SPAN; index++) {
            colour[row][index] = work->colour[STEREO_LEFT][line + (size_t)columns[index]];
            map[row][index] = work->map[line + (size_t)columns[index]];
        }
        rows.colour[row] = colour[row];
        rows.map[row] = map[row];
    }
    store(levels, guided_levels(&rows));
    memcpy(work->next_map + stereo_pixel(work, x, y), levels,
           (size_t)vlp_min(WORDS, work->width - x) * sizeof *levels);
}

void stereo_avx2_guide(const void *given, const void *memory, vlp_extent from, vlp_extent to) {
    (void)memory;
    const stereo_work *work = given;
    for (int y = from.y; y < to.y; y++)
        for (int x = 0; x < work->width; x += WORDS)
            if (x >= STEREO_GUIDE_REACH && x + WORDS + STEREO_GUIDE_REACH <= work->width)
                guide_inside(work, x, y);
            else
                guide_at_side(work, x, y);
}

static inline __m256i middle_of(__m256i a, __m256i b, __m256i c) {
    return _mm256_max_epi32(_mm256_min_epi32(a, b), _mm256_min_epi32(_mm256_max_epi32(a, b), c));
}

VLP_FUNCTION void median_run(const stereo_work *work, int x, int y) {
    __m256i low = _mm256_set1_epi32(INT32_MIN), high = _mm256_set1_epi32(INT32_MAX), middles[3];
    for (int dy = -1; dy <= 1; dy++) {
        const int32_t *row = work->fine + stereo_clamped_pixel(work, x, y + dy);
        const __m256i a = load(row - 1), b = load(row), c = load(row + 1);
        low = _mm256_max_epi32(low, _mm256_min_epi32(_mm256_min_epi32(a, b), c));
        high = _mm256_min_epi32(high, _mm256_max_epi32(_mm256_max_epi32(a, b), c));
        middles[dy + 1] = middle_of(a, b, c);
    }
    store(work->median + stereo_pixel(work, x, y),
          middle_of(low, middle_of(middles[0], middles[1], middles[2]), high));
}

void stereo_avx2_median(const void *work, const void *memory, vlp_extent from, vlp_extent to) {
    (void)memory;
    by_runs(work, from, to, NUMBERS, 1, median_run, stereo_median);
}

static inline __m256i smooth_run(const stereo_work *work, int x, int y, __m256i centre) {
    __m256i sum = _mm256_setzero_si256(), count = sum;
    for (int dy = -STEREO_SMOOTH_REACH; dy <= STEREO_SMOOTH_REACH; dy++) {
        const int32_t *row = work->median + stereo_clamped_pixel(work, x, y + dy);
        for (int dx = -STEREO_SMOOTH_REACH; dx <= STEREO_SMOOTH_REACH; dx++) {
            const __m256i difference = _mm256_sub_epi32(load(row + dx), centre);
            const __m256i same = _mm256_cmpgt_epi32(_mm256_set1_epi32(STEREO_SAME_SURFACE + 1),
                                                    _mm256_abs_epi32(difference));
            sum = _mm256_add_epi32(sum, difference & same);
            count = _mm256_sub_epi32(count, same);
        }
    }
    return _mm256_add_epi32(
        centre, _mm256_cvttps_epi32(_mm256_cvtepi32_ps(sum) / _mm256_cvtepi32_ps(count)));
}

VLP_FUNCTION void finish_run(const stereo_work *work, int x, int y) {
    int32_t fine[NUMBERS];
    const __m256i median = load(work->median + stereo_pixel(work, x, y));
    store(fine, stereo_smooths(work) ? smooth_run(work, x, y, median) : median);
    for (int index = 0; index < NUMBERS; index++)
        stereo_write(work, x + index, y, fine[index]);
}

void stereo_avx2_finish(const void *work, const void *memory, vlp_extent from, vlp_extent to) {
    (void)memory;
    const stereo_span kept = ((const stereo_work *)work)->kept;
    from.y = vlp_max(from.y, kept.first);
    to.y = vlp_min(to.y, kept.end);
    by_runs(work, from, to, NUMBERS, STEREO_SMOOTH_REACH, finish_run, stereo_finish);
}
