/* Chooses which of a picture's extrema become keypoints: the strong ones, but from all over it. */
#pragma once

#include "stages/shared.h"

typedef struct candidate {
    uint32_t seed;
    uint16_t region, grade;
} candidate;

/* `cells` are the picture's own, and `candidates` is working memory with as many elements. It fills
 * plan->picture_seeds `seeds`, of which at most `most` are not 0, and gives how many are not. */
int select_seeds(const sift_constants *plan, const uint32_t *cells, candidate *candidates, int most,
                 uint32_t *seeds);
