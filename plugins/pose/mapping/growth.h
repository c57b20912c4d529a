/* Growing a model by batches of views, the best supported first. */
#pragma once

#include "../model/refinement.h"

typedef struct growth_options {
    int most_views;       /* it stops once so many are posed */
    int most_failures;    /* or once so many trials have failed, if that is not 0 */
    bool keeps_zooms;     /* lenses that were told apart stay so */
    lens_freedom freedom; /* the most that is allowed */
    /* Called after each batch, if it is not NULL. */
    void (*on_batch)(const sparse_model *model, const void *listener);
    const void *listener;
} growth_options;

/* The model has points already. It is left wholly adjusted. */
void model_grow(sparse_model *model, const growth_options *options);

/* Fits the points to the cameras, and then completes, makes and joins tracks everywhere. */
void model_retriangulate(sparse_model *model);
