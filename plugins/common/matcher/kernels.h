/* The matcher's kernel module: the stages before and after the cost volume. */
#pragma once

#include "avx2/variants.h"
#include "cuda/variants.h"
#include "stages/fill.h"
#include "stages/finish.h"
#include "stages/outliers.h"
#include "stages/probe.h"

/* The AVX2 variants rely on getting whole rows. */
#define STEREO_KERNELS(X)                                                                          \
    X(stereo_unpack, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_unpack))                     \
    X(stereo_blur, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_blur))                         \
    X(stereo_lean_census, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_lean_census))           \
    X(stereo_describe)                                                                             \
    X(stereo_describe_lean)                                                                        \
    X(stereo_join_islands, .rows = 4)                                                              \
    X(stereo_count_islands, .rows = 4)                                                             \
    X(stereo_drop_islands, .rows = 4)                                                              \
    X(stereo_probe, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_probe))                                  \
    X(stereo_vote, .rows = 4)                                                                      \
    X(stereo_interpolate, .rows = 4)                                                               \
    X(stereo_fill_row, .rows = 4, .tuned_cuda = VLP_IF_CUDA(stereo_cuda_fill_rows))                \
    X(stereo_guide, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_guide))                       \
    X(stereo_adjust_edge, .rows = 4)                                                               \
    X(stereo_update_fine, .rows = 4)                                                               \
    X(stereo_median, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_median))                     \
    X(stereo_finish, .rows = 4, .tuned_avx2 = VLP_IF_AVX2(stereo_avx2_finish))

STEREO_KERNELS(VLP_KERNEL_DECLARE)
