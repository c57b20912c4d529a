/* The passes over every pixel, in AVX2. */
#pragma once

#include <voxloupe/kernel/module.h>

/* Both passes of a blur, with no picture between them. */
vlp_cpu_tile sift_avx2_blur;
vlp_cpu_tile sift_avx2_find_extrema;
