#include "raycast.h"

namespace {

/* A warp covers 8 × 4 pixels, so that its rays stay together. */
constexpr int TILE_WIDTH = 8, TILE_HEIGHT = 16;

template <bool IN_COLOUR, bool WITH_DEPTH>
__global__ void __launch_bounds__(TILE_WIDTH *TILE_HEIGHT)
    cast(const raycast_frame frame, const raycast_memory memory) {
    const int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
    const int y = blockIdx.y * TILE_HEIGHT + threadIdx.y;
    if (x < frame.width && y < frame.height)
        raycast_pixel(&frame, &memory, x, y, IN_COLOUR, WITH_DEPTH);
}

} // namespace

cudaError_t raycast_cuda(cudaStream_t stream, const raycast_frame *frame,
                         const raycast_memory *memory) {
    const auto grey = memory->depth ? cast<false, true> : cast<false, false>;
    const auto colour = memory->depth ? cast<true, true> : cast<true, false>;
    const auto kernel = frame->channels == 3 ? colour : grey;
    const dim3 tiles((frame->width + TILE_WIDTH - 1) / TILE_WIDTH,
                     (frame->height + TILE_HEIGHT - 1) / TILE_HEIGHT);
    kernel<<<tiles, dim3(TILE_WIDTH, TILE_HEIGHT), 0, stream>>>(*frame, *memory);
    return cudaGetLastError();
}
