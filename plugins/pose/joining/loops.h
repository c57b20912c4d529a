/* Closing loops. Where a long walk comes back on itself, the model has drifted, and its two ends
 * hold the same things as different points. */
#pragma once

#include "../model/refinement.h"

/* The gap that is put down to drift over a chain of so many pairs, in radians. A repeated pattern
 * is off by many times more for each pair. */
static inline double drift_over(int hops) {
    return fmin(0.005 * hops, 0.25);
}

/* Joins such points, if drift along the way between the views can explain the gap, and adjusts the
 * model as `plan` says but with a wider loss. False if there were none. */
bool loops_close(sparse_model *model, refinement plan);

/* The pairs that a model denies, though they are among their views' strongest. A wrong link
 * elsewhere has then most likely misplaced one side. */
typedef struct conflicts {
    double strength; /* of them all */
    int32_t worst;   /* the strongest of them, or NONE */
} conflicts;

conflicts loops_conflicts(sparse_model *model);
