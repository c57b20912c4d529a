/* The kernels of SIFT, in the order in which they run. */
#pragma once

#include "stages/blur.h"
#include "stages/describe.h"
#include "stages/extrema.h"

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
#include "avx2/variants.h"
#endif

#define SIFT_KERNELS(X)                                                                            \
    X(sift_enlarge, .rows = 32)                                                                    \
    X(sift_blur_down, .rows = 32)                                                                  \
    X(sift_blur_across, .rows = 32)                                                                \
    X(sift_halve, .rows = 64)                                                                      \
    X(sift_find_extrema, .rows = 32, .tuned_avx2 = VLP_IF_AVX2(sift_avx2_find_extrema))            \
    X(sift_describe, .rows = 1)

SIFT_KERNELS(VLP_KERNEL_DECLARE)
