/* The module that fuses depth maps into the cells of a scene. fusion.c gives the order of its
 * kernels. */
#pragma once

#include "stages/background.h"
#include "stages/cell_update.h"
#include "stages/frontier.h"
#include "stages/fuse.h"
#include "stages/obstacles.h"
#include "stages/ray_gradients.h"
#include "stages/refine.h"

/* clang-format off */
#define FUSION_KERNELS(X) \
    X(fusion_drop_islands) X(fusion_split) X(fusion_split_frontier) X(fusion_place) \
    X(fusion_sum_exposure) X(fusion_fuse) X(fusion_mark_obstacles) X(fusion_fill_obstacles) \
    X(fusion_free_frontier) X(fusion_sparse_rays) X(fusion_ray_gradients) X(fusion_update_cells) \
    X(fusion_record) X(fusion_correct_exposure) X(fusion_split_guess) \
    X(fusion_split_supports) X(fusion_sum_background)
/* clang-format on */

FUSION_KERNELS(VLP_KERNEL_DECLARE)
