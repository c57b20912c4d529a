/* The kernels that learn a radiance field. */
#pragma once

#include "stages/corners.h"
#include "stages/gradients.h"
#include "stages/loss.h"
#include "stages/update.h"

/* clang-format off */
#define RADIANCE_KERNELS(X) \
    X(radiance_inspect) X(radiance_extend_floors) \
    X(radiance_claim_corners) X(radiance_find_owners) X(radiance_inherit) \
    X(radiance_cast) X(radiance_compare) X(radiance_spread) \
    X(radiance_step_corners) X(radiance_step_slopes) X(radiance_step_background) \
    X(radiance_step_gains) X(radiance_centre_gains) X(radiance_record)
/* clang-format on */

RADIANCE_KERNELS(VLP_KERNEL_DECLARE)
