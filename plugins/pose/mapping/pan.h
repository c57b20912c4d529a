/* Telling a camera that moved from one that only turned. */
#pragma once

#include "../geometry/motion.h"
#include "../model/model.h"

/* The rays of up to `most` of a pair's matches under these two lenses. Gives their number. */
int sample_rays(const sparse_model *model, const verified_pair *pair, const vlp_camera *first,
                const vlp_camera *second, int most, ray_match *rays);

typedef struct pan_fit {
    /* What the best turn leaves of the matches' motion, under the best lens that is likely, as a
     * share of the picture's side. Under a wrong lens a pan would look like motion past a plane. */
    double parallax;
    bool is_pan; /* that is about as little as a plane would leave */
} pan_fit;

pan_fit pan_of_pair(const sparse_model *model, const verified_pair *pair);
