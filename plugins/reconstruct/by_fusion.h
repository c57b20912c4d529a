/* The default method of `reconstruct`: it finds each view's depth, and fuses that into a
 * scene. */
#pragma once

#include "pass.h"

vlp_status reconstruct_by_fusion(vlp_run *run, int quality);

/* Matches coarsely, only to find a box (as --box gives it) that holds the surfaces that the views
 * agree on, and the size of a typical pixel on them. */
vlp_status find_region(vlp_run *run, double box[6], double *footprint);
