/* From verified pairs to the largest model that they give. */
#pragma once

#include "growth.h"

typedef enum mapping_outcome {
    MAPPED,
    NO_OVERLAP,  /* no two views match, or none matches the fixed ones */
    NO_PARALLAX, /* the camera only turned */
    NO_START     /* pairs match, but none leads to a model */
} mapping_outcome;

typedef struct mapping_result {
    mapping_outcome outcome;
    lens_freedom freedom; /* with which the last adjustment ran */
    int next_group;       /* the size of the largest group that matches no posed view */
    int32_t denied_pair;  /* a strong pair that the poses deny, or NONE */
} mapping_result;

/* Each view is left posed, or with the reason why not. Check the workshop afterwards. */
mapping_result model_map(sparse_model *model, vlp_stage stage, growth_options options);
