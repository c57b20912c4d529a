/* What bundle adjustment works on. Every error is counted in standard deviations. */
#pragma once

#include "../geometry/projection.h"

/* A measured place. Its weights are the inverses of standard deviations, or 0. */
typedef struct place_prior {
    double place[3], weights[3];
} place_prior;

typedef struct bundle_lens {
    vlp_camera camera, expected;
    /* The inverse standard deviation of each term about `expected`, or 0 to hold the term. */
    double weights[LENS_TERMS];
} bundle_lens;

typedef struct bundle_view {
    camera_pose pose;
    place_prior prior; /* of its centre */
    int32_t lens;
} bundle_view;

typedef struct bundle_sighting {
    int32_t view;
    float x, y, weight;
} bundle_sighting;

/* The first `free_views` views may move, and they alone may have lenses with free terms. Nothing
 * else need be held: damping keeps a free frame where it is. */
typedef struct bundle {
    int lens_count, view_count, free_views, point_count;
    bundle_lens *lenses;
    bundle_view *views;
    double (*points)[3];
    int32_t *starts;            /* of each point's sightings, and their end */
    bundle_sighting *sightings; /* a point's are in rising order of views */
    int control_count;          /* the first so many points have been surveyed */
    const place_prior *control;
    double loss_scale; /* of Cauchy's loss on sightings */
} bundle;
