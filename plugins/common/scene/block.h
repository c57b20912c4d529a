/* One block of a scene on the CPU, and what its cells hold. Algorithms ask these functions, so
 * that they need not know how a scene stores its cells. */
#pragma once

#include <voxloupe/appearance.h>
#include <voxloupe/kernel/radiance.h>
#include <voxloupe/leaves.h>

/* A part that was not asked for, or that the scene lacks, is NULL. */
typedef struct scene_block {
    const vlp_block *geometry;
    const vlp_tree *trees;
    const float *alpha;
    size_t cell_count; /* the length of `alpha`, or 0 if that was not read */
    const void *records;
    vlp_appearance appearance;    /* of `records` */
    bool is_learned, has_guesses; /* as in scene_reader */
    const uint16_t *weights;
    size_t weight_fields; /* for each cell, of which the last is its weight of observations */
    const int8_t *slopes;
} scene_block;

/* Per world unit, and finite. A density that is NaN or negative counts as empty. */
static inline float scene_cell_density(const scene_block *block, size_t cell) {
    return block->alpha[cell] > 0 ? vlp_minf(block->alpha[cell], VLP_MOST_ALPHA) : 0;
}

/* Without weights, every cell counts as observed. */
static inline bool scene_cell_is_observed(const scene_block *block, size_t cell) {
    return !block->weights || block->weights[(cell + 1) * block->weight_fields - 1];
}

/* Whether what the cell holds was not measured, as in a plain floor or far surroundings. */
static inline bool scene_cell_is_guessed(const scene_block *block, size_t cell) {
    return block->has_guesses && !scene_cell_is_observed(block, cell);
}

/* The density for comparing with photographs. It leaves out guesses, which may lie far from what
 * they show. */
static inline float scene_cell_fitted_density(const scene_block *block, size_t cell) {
    return scene_cell_is_guessed(block, cell) ? 0 : scene_cell_density(block, cell);
}

/* The mean colour, nominally from 0 to 1. Without records, every cell is white. */
static inline void scene_cell_colour(const scene_block *block, size_t cell, float rgb[3]) {
    vlp_appearance_mean(block->appearance, block->records, cell, rgb);
}

/* How a learned cell's red, green or blue grows with one component of a ray's direction. */
static inline int scene_cell_slope(const scene_block *block, size_t cell, size_t channel,
                                   size_t axis) {
    return block->slopes ? block->slopes[VLP_SLOPE_CHANNELS * cell + 3 * channel + axis] : 0;
}
