/* A keypoint's orientations and descriptors. A descriptor is RootSIFT (Arandjelović and Zisserman
 * 2012), cut to the smoother half of its cosine transform: that matches as well, twice as fast. */
#pragma once

#include "descriptor.h"
#include "extrema.h"
#include "patch.h"

enum { ORIENTATION_BINS = 36, SIFT_SQUARES = 4, SIFT_DIRECTIONS = 8 };

VLP_FUNCTION void sift_count_directions(const patch_gradients *gradients, float *histogram) {
    float counts[ORIENTATION_BINS + 2];
    for (int bin = 0; bin < ORIENTATION_BINS + 2; bin++)
        counts[bin] = 0;
    /* Down the columns, since neighbours share a bin and would wait for one another. */
    for (int x = 0; x < PATCH_SIDE - 1; x++)
        for (int index = x; index < PATCH_GRADIENTS; index += PATCH_SIDE) {
            const float at = gradients->turns[index] * ORIENTATION_BINS;
            const int bin = (int)at;
            const float above = gradients->size[index] * (at - (float)bin);
            counts[bin] += gradients->size[index] - above;
            counts[bin + 1] += above;
        }
    counts[0] += counts[ORIENTATION_BINS];
    float ring[ORIENTATION_BINS + 8];
    for (int bin = 0; bin < ORIENTATION_BINS + 8; bin++)
        ring[bin] = counts[(bin + ORIENTATION_BINS - 4) % ORIENTATION_BINS];
    for (int bin = 0; bin < ORIENTATION_BINS; bin++) {
        const float *at = ring + bin + 4;
        histogram[bin] = 10 * at[0] + 9 * (at[-1] + at[1]) + 6 * (at[-2] + at[2]) +
                         3 * (at[-3] + at[3]) + (at[-4] + at[4]);
    }
}

/* The highest peak of the gradients' directions, and the next if it comes close. */
VLP_FUNCTION void sift_orient(const patch_gradients *gradients, sift_point *point) {
    float histogram[ORIENTATION_BINS], heights[SIFT_ORIENTATIONS] = {0, 0};
    sift_count_directions(gradients, histogram);
    for (int bin = 0; bin < ORIENTATION_BINS; bin++) {
        const float height = histogram[bin], after = histogram[(bin + 1) % ORIENTATION_BINS];
        const float before = histogram[(bin + ORIENTATION_BINS - 1) % ORIENTATION_BINS];
        if (!(height > before && height >= after && height > heights[1]))
            continue;
        const float offset = 0.5F * (after - before) / ((height - before) + (height - after));
        const float turns = ((float)bin + offset) * (1.0F / ORIENTATION_BINS);
        const bool is_highest = height > heights[0];
        heights[1] = is_highest ? heights[0] : height;
        point->turns[1] = is_highest ? point->turns[0] : turns;
        heights[0] = is_highest ? height : heights[0];
        point->turns[0] = is_highest ? turns : point->turns[0];
    }
    point->count = (heights[0] > 0) + (heights[1] > 0.8F * heights[0]);
}

/* The weight of six gradients in a line, `stride` apart, for the square amid them. */
VLP_FUNCTION float sift_pool(const float *first, int stride) {
    return (first[0] + first[5 * stride]) + 3 * (first[stride] + first[4 * stride]) +
           5 * (first[2 * stride] + first[3 * stride]);
}

/* The roots of SIFT's histogram, by row, column and direction. */
VLP_FUNCTION void sift_histogram(const patch_gradients *gradients, float *roots) {
    for (int direction = 0; direction < SIFT_DIRECTIONS; direction++) {
        float shares[PATCH_GRADIENTS], rows[SIFT_SQUARES * PATCH_SIDE];
        for (int index = 0; index < PATCH_GRADIENTS; index++) {
            const float off = vlp_abs(gradients->turns[index] * SIFT_DIRECTIONS - (float)direction);
            shares[index] =
                gradients->size[index] * vlp_maxf(vlp_abs(off - SIFT_DIRECTIONS / 2.0F) - 3, 0);
        }
        for (int row = 0; row < SIFT_SQUARES; row++)
            for (int x = 0; x < PATCH_SIDE; x++)
                rows[row * PATCH_SIDE + x] =
                    sift_pool(shares + 3 * row * PATCH_SIDE + x, PATCH_SIDE);
        for (int square = 0; square < SIFT_SQUARES * SIFT_SQUARES; square++)
            roots[square * SIFT_DIRECTIONS + direction] =
                sift_pool(rows + square / SIFT_SQUARES * PATCH_SIDE + square % SIFT_SQUARES * 3, 1);
    }
    for (int index = 0; index < SIFT_SQUARES * SIFT_SQUARES * SIFT_DIRECTIONS; index++)
        roots[index] = vlp_sqrt(roots[index]);
}

/* Twice the orthonormal cosine transform of four numbers that lie `stride` apart. */
VLP_FUNCTION void sift_cosines(float *line, int stride) {
    const float outer = line[0] + line[3 * stride], inner = line[stride] + line[2 * stride];
    const float wide = line[0] - line[3 * stride], narrow = line[stride] - line[2 * stride];
    line[0] = outer + inner;
    line[stride] = 1.3065630F * wide + 0.5411961F * narrow;
    line[2 * stride] = outer - inner;
    line[3 * stride] = 0.5411961F * wide - 1.3065630F * narrow;
}

/* Twice the orthonormal Fourier transform of eight directions: the mean, then a cosine and a sine
 * for each of three harmonics, then the fourth. */
VLP_FUNCTION void sift_harmonics(const float *at, float *result) {
    const float diagonal = 0.70710678F;
    const float sums[4] = {at[0] + at[4], at[1] + at[5], at[2] + at[6], at[3] + at[7]};
    const float odd[4] = {at[0] - at[4], at[1] - at[5], at[2] - at[6], at[3] - at[7]};
    const float along = diagonal * (odd[1] - odd[3]), across = diagonal * (odd[1] + odd[3]);
    result[0] = diagonal * (sums[0] + sums[2] + sums[1] + sums[3]);
    result[1] = odd[0] + along;
    result[2] = across + odd[2];
    result[3] = sums[0] - sums[2];
    result[4] = sums[1] - sums[3];
    result[5] = odd[0] - along;
    result[6] = across - odd[2];
    result[7] = diagonal * (sums[0] + sums[2] - sums[1] - sums[3]);
}

VLP_FUNCTION void sift_compress(float *roots, float *vector) {
    const int row = SIFT_SQUARES * SIFT_DIRECTIONS;
    for (int index = 0; index < row; index++)
        sift_cosines(roots + index, row);
    for (int down = 0; down < SIFT_SQUARES; down++)
        for (int index = 0; index < SIFT_DIRECTIONS; index++)
            sift_cosines(roots + down * row + index, SIFT_DIRECTIONS);
    /* By the sum of the two frequencies in space: which harmonics are kept, and a gain that partly
     * makes up for the lesser spread of the finer terms. */
    const int firsts[5] = {1, 0, 0, 1, 1}, ends[5] = {8, 7, 7, 5, 3};
    const float gains[5] = {1, 1.15F, 1.45F, 1.65F, 1.9F};
    int kept = 0;
    float total = 0;
    for (int order = 0; order < 5; order++)
        for (int down = vlp_max(order - 3, 0); down <= vlp_min(order, 3); down++) {
            float terms[SIFT_DIRECTIONS];
            sift_harmonics(roots + down * row + (order - down) * SIFT_DIRECTIONS, terms);
            total = order ? total : terms[0];
            for (int term = firsts[order]; term < ends[order]; term++)
                vector[kept++] = terms[term] * gains[order] * (term > 4 ? 1.4F : 1);
        }
    /* What all descriptors have in common tells none apart: most gradients point along the
     * keypoint's orientation. */
    vector[0] -= 0.15F * total;
    vector[2] -= 0.28F * total;
}

/* 2 to a power from 0 to 4/3. */
VLP_FUNCTION float sift_power_of_two(float power) {
    return 1 + power * (0.6989F + power * (0.2135F + power * 0.0880F));
}

VLP_FUNCTION void sift_describe(const sift_constants *constants, const sift_memory *memory, int x,
                                int y, int picture) {
    const int index = picture * constants->picture_seeds + y * SIFT_ROW + x;
    if (!memory->seeds[index])
        return;
    const sift_site site = sift_site_of_seed(memory->seeds[index]);
    const sift_peak peak = sift_fit_peak(constants, memory, picture, site);
    const float level = (float)site.level + peak.level, scale = (float)(1 << site.octave);
    const float sigma = SIFT_SIGMA * sift_power_of_two(level * (1.0F / SIFT_STEPS));
    /* The level below the nearest is a little sharper, which tells more patches apart. */
    const patch_frame frame = {
        sift_level(constants, memory, picture, site.octave, (int)vlp_maxf(level - 0.5F, 0)),
        constants->octaves[site.octave].width, constants->octaves[site.octave].height,
        (float)site.x + peak.x, (float)site.y + peak.y};
    sift_point point = {frame.x * scale, frame.y * scale, sigma * scale, {0, 0}, 0};
    const float step = 1.15F * sigma;
    patch_gradients gradients;
    patch_measure(frame, 0.6F * sigma, 0, 60, &gradients);
    sift_orient(&gradients, &point);
    memory->points[index] = point;
    for (int which = 0; which < point.count; which++) {
        float axis[2], roots[SIFT_SQUARES * SIFT_SQUARES * SIFT_DIRECTIONS],
            vector[DESCRIPTOR_SIZE];
        patch_unit_vector(which ? point.turns[1] : point.turns[0], axis);
        patch_measure(frame, step * axis[0], step * axis[1], 250, &gradients);
        sift_histogram(&gradients, roots);
        sift_compress(roots, vector);
        descriptor_store(vector, memory->descriptors +
                                     (size_t)(index * SIFT_ORIENTATIONS + which) * DESCRIPTOR_SIZE);
    }
}
