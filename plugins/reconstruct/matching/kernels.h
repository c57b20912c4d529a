/* The module of multi-view stereo. Kernels run over (x, y, view), at the level `level` unless
 * they say otherwise, and matching.c gives their order. */
#pragma once

#include "spots/fill.h"
#include "spots/prior.h"
#include "spots/vote.h"
#include "stages/check.h"
#include "stages/coarse_depth.h"
#include "stages/filter.h"
#include "stages/masks.h"
#include "stages/patchmatch.h"
#include "stages/pyramid.h"
#include "stages/sensor_depth.h"
#include "stages/tracks.h"

/* clang-format off */
#define MATCHING_KERNELS(X) \
    X(matching_downsample) X(matching_inherit) X(matching_patchmatch) X(matching_check) \
    X(matching_find_plain) X(matching_keep_open) X(matching_spread_plain) X(matching_filter) \
    X(matching_sweep) X(matching_choose_plane) X(matching_check_coarse) \
 X(matching_tint_spots) X(matching_seed_spots) X(matching_fit_prior) X(matching_vote) X(matching_fill) X(matching_restart) \
    X(matching_fill_coarse) X(matching_use_sensor) X(matching_count_hidden) X(matching_mask) \
    X(matching_export) X(matching_track) X(matching_turn_back)
/* clang-format on */

MATCHING_KERNELS(VLP_KERNEL_DECLARE)
