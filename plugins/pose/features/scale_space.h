/* The Gaussian levels of a batch of grey pictures, and their extrema. */
#pragma once

#include "stages/shared.h"

#include <voxloupe/machine.h>

/* Lays out the octaves of a grey picture. There is none if it is tiny. */
sift_constants scale_space_plan(int width, int height, int zoom);

/* Whether the blur needs `half_blurred`, as large as the first level of each picture. */
bool scale_space_blurs_in_two(vlp_run *run);

/* From `grey` to `levels` and `cells`. */
void scale_space_search(vlp_machine *machine, vlp_stage stage, const sift_constants *plan,
                        const sift_memory *memory, int pictures);
