/* Offers the AVX2 kernels. This file is built without AVX2, so it may run on any processor. */
#include "adcensus.h"

#ifdef __x86_64__
#include "avx2/kernels.h"

const stereo_kernels *stereo_avx2_kernels(void) {
    static const stereo_kernels kernels = {stereo_avx2_describe,  stereo_avx2_match,
                                           stereo_avx2_aggregate, stereo_avx2_scan,
                                           stereo_avx2_choose,    stereo_avx2_vote};
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}
#else
const stereo_kernels *stereo_avx2_kernels(void) {
    return NULL;
}
#endif
