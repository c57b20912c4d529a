/* The cost volume and its aggregation, 32 levels at a time. */
#include "kernels.h"

enum { CENSUS_BYTES = 8, PLANES = CENSUS_BYTES + 3, PREFETCH_AHEAD = 4 };

/* Spreads a row of the right image into a plane for each byte of census and colour, by slot.
 * One more plane marks the slots outside it. */
static void spread_row(const stereo_work *work, int y, uint8_t *planes) {
    const size_t slots = (size_t)work->slots;
    const uint64_t *census = work->census[STEREO_RIGHT] + stereo_pixel(work, 0, y);
    const uint32_t *colour = work->colour[STEREO_RIGHT] + stereo_pixel(work, 0, y);
    for (size_t slot = 0; slot < slots; slot++) {
        const int column = stereo_slot_column(work, (int)slot),
                  x = stereo_clamp_column(work, column);
        planes[PLANES * slots + slot] = column == x ? 0 : UINT8_MAX;
        const uint64_t bits = census[x];
        const uint32_t rgb = colour[x];
        for (size_t plane = 0; plane < CENSUS_BYTES; plane++)
            planes[plane * slots + slot] = (uint8_t)(bits >> 8 * plane);
        for (size_t channel = 0; channel < 3; channel++)
            planes[(CENSUS_BYTES + channel) * slots + slot] = (uint8_t)(rgb >> 8 * channel);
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

static inline __m256i count_bits(__m256i bytes) {
    const __m256i counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(15);
    return _mm256_add_epi8(_mm256_shuffle_epi8(counts, bytes & nibble),
                           _mm256_shuffle_epi8(counts, _mm256_srli_epi16(bytes, 4) & nibble));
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

void stereo_avx2_match(const stereo_work *work, int y, void *scratch) {
    const size_t slots = (size_t)work->slots, stride = (size_t)work->stride;
    const __m256i outside = _mm256_set1_epi8((char)work->outside_cost);
    __m256i ad_cost[4], census_cost[4], left[PLANES];
    split_table(work->ad_cost, ad_cost);
    split_table(work->census_cost, census_cost);
    spread_row(work, y, scratch);
    for (int x = 0; x < work->width; x++) {
        const size_t pixel = stereo_pixel(work, x, y);
        const uint8_t *census = (const uint8_t *)&work->census[STEREO_LEFT][pixel];
        const uint8_t *colour = (const uint8_t *)&work->colour[STEREO_LEFT][pixel];
        for (int plane = 0; plane < PLANES; plane++)
            left[plane] = _mm256_set1_epi8(
                (char)(plane < CENSUS_BYTES ? census[plane] : colour[plane - CENSUS_BYTES]));
        const uint8_t *right = (const uint8_t *)scratch + (work->width - 1 - x);
        uint8_t *cost = work->cost + pixel * stride;
        for (size_t level = 0; level < stride; level += 32) {
            __m256i differing[CENSUS_BYTES], difference = _mm256_setzero_si256();
            for (size_t plane = 0; plane < CENSUS_BYTES; plane++)
                differing[plane] = left[plane] ^ load(right + plane * slots + level);
            for (size_t plane = CENSUS_BYTES; plane < PLANES; plane++)
                difference = _mm256_adds_epu8(
                    difference, byte_distance(left[plane], load(right + plane * slots + level)));
            const __m256i capped = _mm256_min_epu8(difference, _mm256_set1_epi8(127));
            const __m256i half = _mm256_srli_epi16(capped, 1) & _mm256_set1_epi8(63);
            const __m256i inside =
                _mm256_add_epi8(look_up(ad_cost, half), look_up(census_cost, hamming(differing)));
            store(cost + level,
                  _mm256_blendv_epi8(inside, outside, load(right + PLANES * slots + level)));
        }
    }
}

/* The running sums wrap at 16 bits, which their differences survive. They stay in the order in
 * which bytes unpack, since packing undoes it. */
static inline void accumulate(const uint8_t *cost, size_t count, size_t next,
                              const uint16_t *before, uint16_t *after) {
    for (size_t index = 0; index < count; index += 32) {
        const __m256i bytes = load(cost + index), zero = _mm256_setzero_si256();
        __builtin_prefetch(cost + index + next);
        store(after + index,
              _mm256_add_epi16(load(before + index), _mm256_unpacklo_epi8(bytes, zero)));
        store(after + index + 16,
              _mm256_add_epi16(load(before + index + 16), _mm256_unpackhi_epi8(bytes, zero)));
    }
}

static inline void average(const uint16_t *start, const uint16_t *end, size_t count,
                           __m256i reciprocal, uint8_t *cost) {
    for (size_t level = 0; level < count; level += 32) {
        const __m256i low = _mm256_sub_epi16(load(end + level), load(start + level));
        const __m256i high = _mm256_sub_epi16(load(end + level + 16), load(start + level + 16));
        store(cost + level, _mm256_packus_epi16(_mm256_mulhrs_epi16(low, reciprocal),
                                                _mm256_mulhrs_epi16(high, reciprocal)));
    }
}

/* The sums run an arm's length ahead of the means, so the costs can be replaced in place. */
void stereo_avx2_aggregate(const stereo_work *work, stereo_lines lines, void *scratch) {
    const int length = stereo_line_length(work, lines.axis), arm = work->settings.arm_length;
    const size_t stride = (size_t)work->stride, run = (size_t)lines.count * stride;
    const size_t ring = (size_t)stereo_ring_size(work) - 1;
    const size_t step = lines.axis == STEREO_ACROSS ? 1 : (size_t)work->width;
    const stereo_point start = stereo_line_point(lines, 0, 0);
    const stereo_arms *arms = work->arms + stereo_pixel(work, start.x, start.y);
    uint8_t *cost = work->cost + stereo_cell(work, start);
    int16_t reciprocals[2 * STEREO_MAX_ARM + 1];
    for (int others = 0; others <= 2 * arm; others++)
        reciprocals[others] = (int16_t)stereo_reciprocal(others + 1);
    uint16_t *before = memset(scratch, 0, run * sizeof *before);
    for (int ahead = 0; ahead < length + arm; ahead++) {
        if (ahead < length) {
            const size_t next = ahead + PREFETCH_AHEAD < length ? PREFETCH_AHEAD * step : 0;
            __builtin_prefetch(arms + (size_t)ahead * step);
            accumulate(cost + (size_t)ahead * step * stride, run, next * stride,
                       before + ((size_t)ahead & ring) * run,
                       before + ((size_t)(ahead + 1) & ring) * run);
        }
        for (size_t line = 0; ahead >= arm && line < (size_t)lines.count; line++) {
            const size_t at = (size_t)(ahead - arm), pixel = at * step + line;
            const uint8_t *reach = arms[pixel].reach[lines.axis];
            average(before + ((at - reach[0]) & ring) * run + line * stride,
                    before + ((at + reach[1] + 1) & ring) * run + line * stride, stride,
                    _mm256_set1_epi16(reciprocals[reach[0] + reach[1]]), cost + pixel * stride);
        }
    }
}
