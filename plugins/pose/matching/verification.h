/* Keeps the matches of two views that agree with one epipolar geometry. */
#pragma once

#include "putative.h"

#include <voxloupe/kernel/optics.h>

/* What verification needs of a view's camera. */
typedef struct view_lens {
    const vlp_camera *camera;
    vlp_optics optics; /* at the origin, and not turned */
    float unit;        /* the pixels in half the diagonal */
    bool is_posed;
} view_lens;

view_lens view_lens_of(const vlp_camera *camera, bool is_posed);

/* The bytes of working memory for so many matches. */
size_t verification_memory(int most_matches);

/* Fills in a pair whose views are set, and whose `matches` has room for `count`. False if too few
 * agree. */
bool verify_pair(const view_lens *first, const view_lens *second, const putative_match *matches,
                 int count, void *memory, verified_pair *pair);
