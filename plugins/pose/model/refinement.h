/* Bundle adjustment of a model, or of part of it. */
#pragma once

#include "../adjust/adjust.h"
#include "model.h"

/* How much of a lens may move. Each frees more than the one before. */
typedef enum lens_freedom {
    FREES_NOTHING,
    FREES_FOCAL,
    FREES_K1,
    FREES_K2,
    FREES_MIDDLE, /* the principal point, and k3 */
    FREES_ALL     /* the aspect of the pixels, and the tangential terms */
} lens_freedom;

typedef struct refinement {
    view_group views;  /* those that move; a lens does only if all its views do */
    int points_a_view; /* each picks so many points, of long tracks, to stand for all */
    lens_freedom freedom;
    double loss_scale; /* the error beyond which a node counts less and less */
    adjust_effort effort;

} refinement;

/* The points that were not picked are left behind; see points_refit. Gives the cost, in variances
 * of the model's noise. */
double model_refine(sparse_model *model, const refinement *plan);
