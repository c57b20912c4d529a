/* The minimum cut on CUDA, with the CPU's result. */
#ifndef GRAPHCUT_SOLVER_CUDA_SOLVER_H
#define GRAPHCUT_SOLVER_CUDA_SOLVER_H

#include "../grid.h"

#include <voxloupe/parallel.h>

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

size_t gc_cuda_scratch_bytes(const gc_grid *grid);
/* As gc_solve_cpu, for a grid and scratch on the device. It waits for the stream, and leaves
 * only the heights with a meaning. */
cudaError_t gc_solve_cuda(const gc_grid *grid, const vlp_team *team, vlp_stage stage, void *scratch,
                          cudaStream_t stream, int64_t *deficit);

#ifdef __cplusplus
}
#endif

#endif
