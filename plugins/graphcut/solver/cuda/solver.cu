/* One kernel runs the phases, with as many blocks as fit the device at once. */
#include "solver.h"

#include "block.cuh"

#include <cooperative_groups.h>

#include <algorithm>

namespace {

constexpr int MOST_BLOCKS = 4096;
/* Pushing may last this many times as long as the search before it. That makes the flow differ from
 * run to run, but never the cut. */
constexpr int PUSH_BUDGET = 3;
/* In clock cycles. The kernel returns now and then, so that it can be cancelled. */
constexpr long long LEAST_PUSH = 60000, LAUNCH_LENGTH = 100000000;

template <gc_stencil STENCIL>
__global__ __launch_bounds__(GC_TILE_NODES,
                             2) void run_phases(const __grid_constant__ gc_grid grid,
                                                const __grid_constant__ Schedule plan,
                                                gc_phase phase) {
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<typename Block<STENCIL>::Memory *>(memory);
    const Block<STENCIL> block{grid, plan, shared};
    const auto all = cooperative_groups::this_grid();
    Control *control = plan.control;
    const bool keeps_time = threadIdx.x == 0, leads = all.thread_rank() == 0;
    if (keeps_time) {
        shared.launched = clock64();
        shared.outcome = 0;
    }
    shared.roles[threadIdx.x] = Tile<STENCIL>::role_of(threadIdx.x);
    if (phase.number == 0) {
        block.rewrite_all();
        all.sync();
    }
    do {
        if (keeps_time)
            shared.phase_start = clock64();
        block.forget(phase.least_gone);
        all.sync();
        block.template visit_all<false>(phase.horizon, INT64_MAX);
        all.sync();
        block.review(&control->findings[phase.number % 2]);
        if (keeps_time)
            shared.deadline =
                clock64() + PUSH_BUDGET * (clock64() - shared.phase_start) + LEAST_PUSH;
        all.sync();
        const uint32_t findings = read_live(&control->findings[phase.number % 2]);
        if (gc_is_solved(findings)) {
            block.add_deficits();
            if (leads)
                control->solved = true;
            return;
        }
        block.template visit_all<true>(phase.horizon, shared.deadline);
        all.sync();
        phase = gc_next_phase(phase, findings);
        if (leads) {
            control->pending = control->findings[phase.number % 2] = 0;
            control->phase = phase;
            control->overdue = clock64() - shared.launched > LAUNCH_LENGTH;
        }
        all.sync();
    } while (!read_live(&control->overdue));
}

/* Also clears what the solver needs cleared. */
__global__ void link_cells(const gc_grid grid, const Schedule plan) {
    const size_t across = gc_cell_count(&grid, 0), down = gc_cell_count(&grid, 1);
    const size_t cells = across * down * gc_cell_count(&grid, 2);
    const size_t first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
    for (size_t cell = first; cell < cells; cell += step)
        gc_link_cell(&grid, cell % across, cell / across % down, cell / across / down);
    for (size_t tile = first; tile < size_t(grid.tile_count); tile += step)
        plan.findings[tile] = 0;
    auto *nowhere =
        reinterpret_cast<uint32_t *>(gc_row_of(&grid, grid.stencil, grid.tile_count, 0));
    for (size_t word = first; word < gc_tile_bytes(grid.stencil) / sizeof *nowhere; word += step)
        nowhere[word] = GC_GONE;
    if (first == 0)
        *plan.control = {};
}

struct Kernel {
    const void *function;
    size_t shared_bytes;
};

template <gc_stencil STENCIL> Kernel kernel_of() {
    return {reinterpret_cast<const void *>(run_phases<STENCIL>),
            sizeof(typename Block<STENCIL>::Memory)};
}

cudaError_t count_blocks(Kernel kernel, int *blocks) {
    int device = 0, processors = 0, each = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (status == cudaSuccess)
        status = cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      int(kernel.shared_bytes));
    if (status == cudaSuccess)
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel.function,
                                                               GC_TILE_NODES, kernel.shared_bytes);
    *blocks = std::clamp(processors * each, 1, MOST_BLOCKS);
    return status;
}

size_t flag_count(const gc_grid &grid) {
    return size_t(grid.tile_count) + std::min(grid.tile_count, MOST_BLOCKS);
}

} // namespace

size_t gc_cuda_scratch_bytes(const gc_grid *grid) {
    return sizeof(Control) + flag_count(*grid) * sizeof(uint32_t) + grid->tile_count;
}

cudaError_t gc_solve_cuda(const gc_grid *grid, const vlp_team *team, vlp_stage stage, void *scratch,
                          cudaStream_t stream, int64_t *deficit) {
    *deficit = 0;
    if (grid->tile_count == 0)
        return cudaSuccess;
    const Kernel kernel = grid->stencil == GC_FLAT    ? kernel_of<GC_FLAT>()
                          : grid->stencil == GC_SOLID ? kernel_of<GC_SOLID>()
                                                      : kernel_of<GC_GAZE>();
    int blocks = 0;
    cudaError_t status = count_blocks(kernel, &blocks);
    blocks = std::min(blocks, grid->tile_count);
    Schedule plan = {static_cast<Control *>(scratch)};
    plan.stirred = reinterpret_cast<uint32_t *>(plan.control + 1);
    plan.findings = reinterpret_cast<uint8_t *>(plan.stirred + flag_count(*grid));
    plan.share = (grid->tile_count - 1) / blocks + 1;
    link_cells<<<blocks, 128, 0, stream>>>(*grid, plan);
    Control control = {0, gc_first_phase()};
    void *arguments[] = {const_cast<gc_grid *>(grid), &plan, &control.phase};
    while (status == cudaSuccess && !control.solved) {
        const vlp_stage part = vlp_stage_part(stage, gc_phase_progress(control.phase.number), 1);
        if (team->progress && !team->progress(team->listener, part.from, part.name)) {
            *deficit = -1;
            return cudaStreamSynchronize(stream);
        }
        status = cudaLaunchCooperativeKernel(kernel.function, blocks, GC_TILE_NODES, arguments,
                                             kernel.shared_bytes, stream);
        if (status == cudaSuccess)
            status = cudaMemcpyAsync(&control, plan.control, sizeof control, cudaMemcpyDeviceToHost,
                                     stream);
        if (status == cudaSuccess)
            status = cudaStreamSynchronize(stream);
    }
    *deficit = int64_t(control.deficit);
    return status;
}
