#include "plugin_solver.h"

#include "solver/cpu/solver.h"
#ifdef VLP_WITH_CUDA
#include "solver/cuda/solver.h"

#include <voxloupe/cuda.h>
#endif

static size_t row_bytes(const gc_grid *grid) {
    return ((size_t)grid->tile_count + 1) * gc_tile_bytes(grid->stencil);
}

static size_t link_bytes(const gc_grid *grid) {
    return ((size_t)grid->tile_count * sizeof(gc_tile) + 63) / 64 * 64;
}

static size_t solver_bytes(const gc_grid *grid, vlp_backend backend) {
    const size_t bytes = row_bytes(grid) + link_bytes(grid);
#ifdef VLP_WITH_CUDA
    if (backend == VLP_CUDA)
        return bytes + gc_cuda_scratch_bytes(grid);
#endif
    (void)backend;
    return bytes + gc_cpu_scratch_bytes(grid);
}

/* Rounded up to a tenth. */
static double mebibytes_above(size_t bytes) {
    return ceil(10 * ldexp((double)bytes, -20)) / 10;
}

vlp_status gc_grid_allocate(vlp_run *run, gc_grid *grid, double tile_count, size_t other_bytes,
                            const char *subject, const char *cure) {
    const double nodes = tile_count * GC_TILE_NODES;
    if (tile_count > GC_MOST_TILES)
        return vlp_fail(run, "%s: its graph has %.3g nodes, and the solver takes under 2^32; %s",
                        subject, nodes, cure);
    grid->tile_count = (int32_t)tile_count;
    const size_t bytes = solver_bytes(grid, run->backend);
    const size_t left = run->host->memory_left(run, run->backend);
    if (bytes + other_bytes > left)
        return vlp_fail(run,
                        "%s: its graph of %.0f nodes needs %.1f MiB, which is %.1f more than the "
                        "memory limit (--max-memory) leaves; %s",
                        subject, nodes, mebibytes_above(bytes + other_bytes),
                        mebibytes_above(bytes + other_bytes - left), cure);
    grid->rows = run->host->scratch(run, bytes, run->backend);
    if (!grid->rows)
        return VLP_FAILED;
    grid->tiles = (gc_tile *)(grid->rows + row_bytes(grid));
    return VLP_OK;
}

void gc_grid_release(vlp_run *run, gc_grid *grid) {
    run->host->release(run, grid->rows);
    grid->rows = NULL;
    grid->tiles = NULL;
}

vlp_status gc_solve(vlp_run *run, const gc_grid *grid, vlp_stage stage, int64_t *deficit) {
    const vlp_team team = vlp_team_of(run);
    void *scratch = (char *)grid->tiles + link_bytes(grid);
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA &&
        vlp_cuda_check(run, gc_solve_cuda(grid, &team, stage, scratch, vlp_cuda_stream(run),
                                          deficit)) != VLP_OK)
        return VLP_FAILED;
#endif
    if (run->backend == VLP_CPU)
        *deficit = gc_solve_cpu(grid, gc_best_visits(), &team, stage, scratch);
    return *deficit < 0 ? VLP_CANCELLED : VLP_OK;
}

vlp_status gc_certify(vlp_run *run, int64_t flow, int64_t energy) {
    if (flow == energy)
        return VLP_OK;
    return vlp_fail(run,
                    "the flow is %lld but the cut costs %lld, so the result is not proved optimal. "
                    "This is a fault in Voxloupe or the hardware; please report it.",
                    (long long)flow, (long long)energy);
}
