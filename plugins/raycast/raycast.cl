#include "pixel.h"

__kernel void raycast(raycast_frame frame, const __global vlp_grid *grids,
                      const __global vlp_tree *trees, const __global raycast_cell *cells,
                      __global float *image, __global float *depth, __global float *visibility) {
    const raycast_memory memory = {grids, trees, cells, image, depth, visibility};
    const int x = (int)get_global_id(0), y = (int)get_global_id(1);
    if (x < frame.width && y < frame.height)
        raycast_pixel(&frame, &memory, x, y, frame.channels == 3, depth != 0);
}
