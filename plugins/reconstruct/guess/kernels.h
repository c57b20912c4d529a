/* The module that guesses the depth that matching left unknown. guess.c gives the order of its
 * kernels. */
#pragma once

#include "stages/costs.h"
#include "stages/paths.h"
#include "stages/tiles.h"

#define GUESS_KERNELS(X)                                                                           \
    X(guess_blur)                                                                                  \
    X(guess_anchor)                                                                                \
    X(guess_costs) X(guess_paths) X(guess_feed_back) X(guess_choose) X(guess_smooth) X(guess_spread)

GUESS_KERNELS(VLP_KERNEL_DECLARE)
