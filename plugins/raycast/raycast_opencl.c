#include "raycast.h"

enum { TILE = 8 };

cl_int raycast_opencl(cl_command_queue queue, cl_kernel kernel, const raycast_frame *frame,
                      const raycast_memory *memory) {
    const void *const buffers[] = {memory->grids, memory->trees, memory->cells,
                                   memory->image, memory->depth, memory->visibility};
    cl_int code = clSetKernelArg(kernel, 0, sizeof *frame, frame);
    for (cl_uint index = 0; code == CL_SUCCESS && index < sizeof buffers / sizeof *buffers; index++)
        code = clSetKernelArg(kernel, index + 1, sizeof *buffers, &buffers[index]);
    if (code != CL_SUCCESS)
        return code;
    const size_t tile[2] = {TILE, TILE};
    const size_t all[2] = {((size_t)frame->width + TILE - 1) / TILE * TILE,
                           ((size_t)frame->height + TILE - 1) / TILE * TILE};
    return clEnqueueNDRangeKernel(queue, kernel, 2, NULL, all, tile, 0, NULL, NULL);
}
