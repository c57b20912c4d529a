/* The order of the stages on CUDA, and the kernels of those that work a pixel at a time. */
#include "../refine.h"
#include "stages.cuh"

namespace {

constexpr int TILE_WIDTH = 32, TILE_HEIGHT = 8;

using PixelStage = void (*)(const stereo_work *work, int x, int y);

template <PixelStage STAGE>
__global__ void __launch_bounds__(TILE_WIDTH *TILE_HEIGHT)
    each_pixel(const __grid_constant__ stereo_work work, int columns) {
    const int x = blockIdx.x * TILE_WIDTH + threadIdx.x, y = blockIdx.y * TILE_HEIGHT + threadIdx.y;
    if (x < columns && y < work.height)
        STAGE(&work, x, y);
}

template <PixelStage STAGE> void launch(const stereo_work &work, int columns, cudaStream_t stream) {
    const dim3 tiles(groups_of(TILE_WIDTH, columns), groups_of(TILE_HEIGHT, work.height));
    each_pixel<STAGE><<<tiles, dim3(TILE_WIDTH, TILE_HEIGHT), 0, stream>>>(work, columns);
}

__device__ __forceinline__ void describe(const stereo_work *work, int slot, int y) {
    if (slot < work->width) {
        stereo_census(work, slot, y);
        stereo_cross(work, slot, y);
    }
    stereo_edges(work, slot, y);
}

} // namespace

cudaError_t stereo_match_cuda(const stereo_work *given, cudaStream_t stream) {
    stereo_work work = *given;
    launch<stereo_unpack>(work, work.width, stream);
    launch<describe>(work, work.slots, stream);
    stereo_cuda_match(work, stream);
    stereo_cuda_aggregate(work, stream);
    stereo_cuda_scan(work, stream);
    stereo_cuda_choose(work, stream);
    launch<stereo_check>(work, work.width, stream);
    for (int round = 0; round < work.settings.vote_rounds; round++) {
        launch<stereo_vote>(work, work.width, stream);
        stereo_swap_maps(&work);
    }
    launch<stereo_interpolate>(work, work.width, stream);
    stereo_swap_maps(&work);
    launch<stereo_sharpen>(work, work.width, stream);
    launch<stereo_median>(work, work.width, stream);
    return cudaGetLastError();
}
