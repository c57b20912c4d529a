/* Casts the rays of one view. `memory` lies on the backend that casts. */
#ifndef RAYCAST_RAYCAST_H
#define RAYCAST_RAYCAST_H

#include "pixel.h"

#include <voxloupe/parallel.h>

/* False if it was cancelled. */
bool raycast_cpu(const vlp_team *team, vlp_stage stage, const raycast_frame *frame,
                 const raycast_memory *memory);

#ifdef VLP_WITH_CUDA
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C"
#endif
    cudaError_t
    raycast_cuda(cudaStream_t stream, const raycast_frame *frame, const raycast_memory *memory);
#endif

#if defined(VLP_WITH_OPENCL) && !defined(__CUDACC__)
#include <CL/cl.h>

extern const char raycast_opencl_source[]; /* with the kernel "raycast" */
cl_int raycast_opencl(cl_command_queue queue, cl_kernel kernel, const raycast_frame *frame,
                      const raycast_memory *memory);
#endif

#endif
