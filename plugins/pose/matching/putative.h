/* From nearest descriptors to matches that are worth verifying. */
#pragma once

#include "../features/features.h"
#include "verified_pair.h"

typedef struct putative_match {
    keypoint_match keypoints;
    float from[2], to[2]; /* their pixels */
    float along[2];       /* where the features' turn and change of scale take a step along x */
    /* Trusted matches move like two of their neighbours, and are nearly all right. The others are
     * right if they also fit the geometry. */
    bool is_trusted, is_distinct;
} putative_match;

/* The bytes of working memory for views of so many features. */
size_t putative_memory(int most_features);

/* `answers` has one for each feature of the view `first`, among those of `second`. Gives the number
 * of matches, for which there must be room for one a keypoint. */
int find_putative_matches(const feature_set *set, int first, int second, const uint32_t *answers,
                          void *memory, putative_match *matches);
