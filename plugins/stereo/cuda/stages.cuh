/* The stages that work on volumes. Each queues its kernels, and fills the levels that pad too. */
#ifndef STEREO_CUDA_STAGES_CUH
#define STEREO_CUDA_STAGES_CUH

#include "pipeline.h"

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFFU;

void stereo_cuda_match(const stereo_work &work, cudaStream_t stream);
/* Uses the memory of the sums. */
void stereo_cuda_aggregate(const stereo_work &work, cudaStream_t stream);
void stereo_cuda_scan(const stereo_work &work, cudaStream_t stream);
void stereo_cuda_choose(const stereo_work &work, cudaStream_t stream);

__host__ __device__ constexpr int groups_of(int size, int count) {
    return (count + size - 1) / size;
}

__device__ __forceinline__ uint32_t warp_min(uint32_t value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(ALL_LANES, value);
#else
    for (int distance = WARP / 2; distance; distance /= 2)
        value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
#endif
}

#endif
