/* The kernels in AVX2. */
#ifndef SUPERPIXELS_AVX2_KERNELS_H
#define SUPERPIXELS_AVX2_KERNELS_H

#include "../pipeline.h"

extern const sp_kernels SP_AVX2;

void sp_avx2_relabel(const sp_work *work, const sp_state *state, int y, int first, int end);

#endif
