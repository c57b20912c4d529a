/* The tree that learning starts from: fine where depth maps show a surface, and coarse and almost
 * clear in all other space that a view sees, so that what matching missed can still grow. */
#pragma once

#include "../guess/guess.h"
#include "field.h"

/* Points on the matched surfaces, which give the field its size. */
typedef struct field_outline {
    const vlp_vec *points;
    size_t count;
} field_outline;

/* The tree has at most `most_leaves`. */
radiance_field field_start(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                           const guesses *guessed, field_outline outline, int32_t most_leaves,
                           const scope *made);
