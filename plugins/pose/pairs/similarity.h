/* How alike the pictures of a set look, by their features alone. */
#pragma once

#include "../features/features.h"
#include "../search/nearest.h"

/* A symmetric table in scratch on the CPU, with a row for each view; the greater, the more alike.
 * The set has a feature at least, and `descriptors` are its own, on the run's backend. Gives NULL
 * after a failure. */
int16_t *measure_similarities(searcher *search, vlp_stage stage, const feature_set *set,
                              const uint8_t *descriptors);
