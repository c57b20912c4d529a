/* What one ray meets in a scene, found on the CPU with the traversal that `render` uses. */
#pragma once

#include "app/host/values/value.h"

/* The ray's way through one leaf. */
typedef struct vlp_crossing {
    double start, length; /* along the ray, in world units */
    double density;       /* per world unit; in a learned scene, at the middle of the way */
    double visibility;    /* the probability of getting as far as `start` */
    double side;          /* of the leaf */
    int level;            /* its depth in its tree */
    uint32_t cell;
    int64_t block;
} vlp_crossing;

/* About how far along the ray those stop that stop in it. */
static inline double vlp_crossing_stop(const vlp_crossing *crossing) {
    return crossing->start + fmin(crossing->length / 2, 1 / crossing->density);
}

/* The probability that the ray stops in it. */
static inline double vlp_crossing_share(const vlp_crossing *crossing) {
    return -crossing->visibility * expm1(-crossing->density * crossing->length);
}

typedef struct vlp_component {
    float colour[3]; /* the mean, as RGB from 0 to 1 */
    float deviation; /* of lightness */
    float weight;
} vlp_component;

/* After the first, only the components that have a weight are listed. */
typedef struct vlp_mixture {
    vlp_component of[3];
    int count;           /* 0 in a scene with no appearance */
    bool coloured;       /* else grey */
    double observations; /* their weight: 0 if the cell was never seen, NaN if none is kept */
} vlp_mixture;

typedef struct vlp_witness {
    int64_t view;
    double pixel[2];   /* where the point falls in it */
    double visibility; /* the probability that nothing hides the point */
} vlp_witness;

/* All of these may run on any thread, and read only the blocks that they need. */

/* Of vlp_crossing, in order, through the whole scene or the part in `clip`, which may be NULL.
 * `direction` has unit length. */
GArray *vlp_probe_ray(vlp_value *scene, const double origin[3], const double direction[3],
                      const vlp_box *clip, GError **error);
/* The index of the one in which the ray most likely stops, or -1 if it meets no density. */
int vlp_likeliest_crossing(const GArray *crossings);
bool vlp_probe_mixture(vlp_value *scene, const vlp_crossing *crossing, vlp_mixture *mixture,
                       GError **error);
/* Of vlp_witness, the most visible first: each view whose picture holds the point. What lies within
 * `margin` of the point does not hide it. */
GArray *vlp_probe_witnesses(vlp_value *scene, const vlp_views *views, const double point[3],
                            double margin, GError **error);
