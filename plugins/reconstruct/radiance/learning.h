/* Fits a field to the photographs by gradient descent, and between rounds of that splits the leaves
 * with most error and drops those that no ray stops in. The schedule follows Sun et al., "Sparse
 * Voxels Rasterization", 2025. */
#pragma once

#include "output.h"

typedef struct learning_plan {
    int32_t steps, rays; /* the latter in each step */
    int32_t batch_rays;  /* that are cast at once */
    double round_rays;   /* with fewer since the tree last changed, no ray may have met a leaf */
    int32_t most_leaves;
    float least_edge; /* of a leaf, in world units; or 0 for about a pixel's width */
} learning_plan;

/* Whoever watches is shown the field meanwhile, and may end it early. */
void field_learn(radiance_field *work, vlp_stage stage, learning_plan plan, const view_set *photos);

/* From 0.1 to 1. Few views can be fitted by floaters and by colours that change with the direction,
 * so the field must keep near its start. Many settle the shape, and priors only blur it. */
float learning_caution(int view_count);
