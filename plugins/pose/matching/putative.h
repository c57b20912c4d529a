/* From nearest descriptors to matches that are worth verifying. */
#pragma once

#include "../features/features.h"
#include "verified_pair.h"

typedef struct putative_match {
    float from[2], to[2]; /* the keypoints' pixels */
    keypoint_match keypoints;
    float along[2]; /* where the features' turn and change of scale take a step along x */
    /* Trusted matches move like two of their neighbours, and are nearly all right. Likely ones
     * move like one or look like no other, and are right if they also fit the geometry. */
    bool is_trusted, is_likely;
} putative_match;

/* Of two features, each counted within its view. It is neither trusted nor likely. */
putative_match match_of_features(const feature_set *set, int first, int query, int second,
                                 int target);

static inline float square_of(float x, float y) {
    return x * x + y * y;
}

/* By how much of its length a neighbour's offset, or its own turn and growth, may be off. */
#define COMPANY_SLACK 0.42F

static inline bool turns_alike(const putative_match *own, const putative_match *other) {
    return square_of(other->along[0] - own->along[0], other->along[1] - own->along[1]) <
           COMPANY_SLACK * COMPANY_SLACK * square_of(own->along[0], own->along[1]);
}

/* The bytes of working memory for views of so many features. */
size_t putative_memory(int most_features);

/* `answers` has one for each feature of the view `first`, among those of `second`. Gives the number
 * of matches, for which there must be room for one a keypoint. */
int find_putative_matches(const feature_set *set, int first, int second, const uint32_t *answers,
                          void *memory, putative_match *matches);
