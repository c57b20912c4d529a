/* The cost volume, 32 levels at a time. */
#include "vectors.h"

/* A pixel is a plane for each byte of its colour, and then of its census or its lean features. */
enum { COLOURS = 3, CENSUS_BYTES = 8, LEAN_BYTES = 4, MOST_PLANES = COLOURS + CENSUS_BYTES };

VLP_FUNCTION uint8_t plane_byte(const stereo_work *work, bool lean, int side, size_t pixel,
                                size_t plane) {
    if (plane < COLOURS)
        return ((const uint8_t *)(work->colour[side] + pixel))[plane];
    const void *bytes =
        lean ? (void *)(work->features[side] + pixel) : (void *)(work->census[side] + pixel);
    return ((const uint8_t *)bytes)[plane - COLOURS];
}

/* Spreads a row of the right image into planes by slot. One more marks the slots outside it. */
VLP_FUNCTION void spread_row(const stereo_work *work, bool lean, int y, size_t count,
                             uint8_t *planes) {
    const size_t slots = (size_t)work->slots;
    const stereo_span shown = work->row_spans[STEREO_RIGHT][y];
    for (size_t slot = 0; slot < slots; slot++) {
        const int column = stereo_slot_column(work, (int)slot);
        const size_t pixel = stereo_clamped_pixel(work, column, y);
        for (size_t plane = 0; plane < count; plane++)
            planes[plane * slots + slot] = plane_byte(work, lean, STEREO_RIGHT, pixel, plane);
        planes[count * slots + slot] = stereo_within(shown, column) ? 0 : UINT8_MAX;
    }
}

/* Each quarter is stored as its difference from the one before, so that lookups add up. */
static void split_table(const uint8_t table[STEREO_TABLE_SIZE], __m256i quarters[4]) {
    for (size_t quarter = 0; quarter < 4; quarter++)
        quarters[quarter] =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table + 16 * quarter)));
    for (int quarter = 3; quarter > 0; quarter--)
        quarters[quarter] = _mm256_sub_epi8(quarters[quarter], quarters[quarter - 1]);
}

/* A shuffle gives 0 for a negative index, which leaves out the quarters above the right one. */
static inline __m256i look_up(const __m256i quarters[4], __m256i index) {
    __m256i value = _mm256_shuffle_epi8(quarters[0], index);
    for (int quarter = 1; quarter < 4; quarter++) {
        index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
        value = _mm256_add_epi8(value, _mm256_shuffle_epi8(quarters[quarter], index));
    }
    return value;
}

/* Adds three bit planes into one of ones and one of twos, which leaves fewer to count. */
static inline void add_planes(__m256i a, __m256i b, __m256i c, __m256i *ones, __m256i *twos) {
    *ones = a ^ b ^ c;
    *twos = (a & b) | ((a ^ b) & c);
}

static inline __m256i hamming(const __m256i differing[CENSUS_BYTES]) {
    __m256i ones[3], twos[4], fours;
    add_planes(differing[0], differing[1], differing[2], &ones[0], &twos[0]);
    add_planes(differing[3], differing[4], differing[5], &ones[1], &twos[1]);
    add_planes(ones[0], ones[1], differing[6], &ones[2], &twos[2]);
    add_planes(twos[0], twos[1], twos[2], &twos[3], &fours);
    __m256i count = count_bits(fours);
    count = _mm256_add_epi8(_mm256_add_epi8(count, count), count_bits(twos[3]));
    count = _mm256_add_epi8(_mm256_add_epi8(count, count), count_bits(ones[2]));
    return _mm256_add_epi8(count, count_bits(differing[7]));
}

VLP_FUNCTION __m256i lean_cost(const __m256i *left, const __m256i *right, __m256i difference) {
    __m256i ones, twos;
    add_planes(left[0] ^ right[0], left[1] ^ right[1], left[2] ^ right[2], &ones, &twos);
    const __m256i gradient = _mm256_min_epu8(byte_distance(left[3], right[3]),
                                             _mm256_set1_epi8(STEREO_LEAN_GRADIENT_CAP));
    const __m256i eighths =
        _mm256_add_epi8(_mm256_min_epu8(difference, _mm256_set1_epi8(STEREO_LEAN_COLOUR_CAP)),
                        _mm256_add_epi8(gradient, gradient));
    twos = count_bits(twos);
    return _mm256_add_epi8(_mm256_add_epi8(count_bits(ones), _mm256_add_epi8(twos, twos)),
                           _mm256_srli_epi16(eighths, 3) & _mm256_set1_epi8(31));
}

typedef struct tables {
    __m256i ad[4], census[4];
} tables;

VLP_FUNCTION __m256i published_cost(const tables *costs, const __m256i *left, const __m256i *right,
                                    __m256i difference) {
    __m256i differing[CENSUS_BYTES];
    for (int plane = 0; plane < CENSUS_BYTES; plane++)
        differing[plane] = left[plane] ^ right[plane];
    const __m256i capped = _mm256_min_epu8(difference, _mm256_set1_epi8(127));
    const __m256i half = _mm256_srli_epi16(capped, 1) & _mm256_set1_epi8(63);
    return _mm256_add_epi8(look_up(costs->ad, half), look_up(costs->census, hamming(differing)));
}

VLP_FUNCTION void match_row(const stereo_work *given, bool lean, int y, uint8_t *planes) {
    const stereo_work work = *given;
    const size_t slots = (size_t)work.slots, count = COLOURS + (lean ? LEAN_BYTES : CENSUS_BYTES);
    const __m256i outside = _mm256_set1_epi8((char)work.outside_cost);
    tables costs;
    split_table(work.ad_cost, costs.ad);
    split_table(work.census_cost, costs.census);
    spread_row(&work, lean, y, count, planes);
    for (int x = 0; x < work.width; x++) {
        __m256i left[MOST_PLANES], right[MOST_PLANES];
        for (size_t plane = 0; plane < count; plane++)
            left[plane] = _mm256_set1_epi8(
                (char)plane_byte(&work, lean, STEREO_LEFT, stereo_pixel(&work, x, y), plane));
        const uint8_t *matches = planes + (work.width - 1 - x);
        uint8_t *cost = work.cost + stereo_cell(&work, (stereo_point){x, y});
        for (size_t level = 0; level < (size_t)work.stride; level += 32) {
            __m256i difference = _mm256_setzero_si256();
            for (size_t plane = 0; plane < count; plane++)
                right[plane] = load(matches + plane * slots + level);
            for (size_t plane = 0; plane < COLOURS; plane++)
                difference = _mm256_adds_epu8(difference, byte_distance(left[plane], right[plane]));
            const __m256i inside =
                lean ? lean_cost(left + COLOURS, right + COLOURS, difference)
                     : published_cost(&costs, left + COLOURS, right + COLOURS, difference);
            store(cost + level,
                  _mm256_blendv_epi8(inside, outside, load(matches + count * slots + level)));
        }
    }
}

void stereo_avx2_match(const stereo_work *work, int y, void *scratch) {
    if (work->settings.lean)
        match_row(work, true, y, scratch);
    else
        match_row(work, false, y, scratch);
}
