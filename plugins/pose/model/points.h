/* Fitting points to their tracks while the cameras stand still. */
#pragma once

#include "model.h"

/* A point whose rays all meet at less than this, in radians, has no depth to speak of. */
static const double LEAST_POINT_ANGLE = 0.0175;

/* Moves each point to its best place, and takes out the nodes that then miss it by more than the
 * tolerance. Points that are left with no depth go. */
void points_refit(sparse_model *model);
/* The same for the points that some views see. */
void points_refit_seen(sparse_model *model, view_group views);

/* Whether one place fits the tracks of both. */
bool points_fit_as_one(const sparse_model *model, const model_point *point,
                       const model_point *other);

/* The cosine of nearly the widest angle between two of a point's rays. */
double point_widest_cosine(const sparse_model *model, const model_point *point);

/* Sets the model's noise from the median error. */
void points_measure_noise(sparse_model *model);
