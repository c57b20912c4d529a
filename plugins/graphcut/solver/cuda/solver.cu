#include "solver.h"

size_t gc_cuda_scratch_bytes(const gc_grid *grid) {
    return 64 + 8 * (size_t)grid->tile_count;
}

cudaError_t gc_solve_cuda(const gc_grid *, const vlp_team *, vlp_stage, void *, cudaStream_t,
                          int64_t *) {
    return cudaErrorNotSupported;
}
