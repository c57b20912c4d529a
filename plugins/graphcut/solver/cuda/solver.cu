/* One kernel runs the phases, with as many blocks as fit the device at once.
 *
 * Each block owns every n-th tile, and visits one whenever it is stirred. Nothing waits for a round
 * to end: a stage is over when no tile is stirred or at work. */
#include "solver.h"

#include "visit.cuh"

#include <cooperative_groups.h>

#include <algorithm>

namespace {

constexpr int WARP = 32, MOST_BLOCKS = 4096;
constexpr unsigned WHOLE_WARP = ~0U;
/* In clock cycles. Pushing lasts as long as this many searches, and the kernel returns now and then
 * so that it can be cancelled. */
constexpr long long PUSH_BUDGET = 4, LEAST_PUSH = 200000, LAUNCH_LENGTH = 100000000;

/* Outlives a launch. It starts as zeros. */
struct Control {
    unsigned long long deficit;
    gc_phase phase;
    int32_t pending;      /* the tiles that are stirred or at work */
    uint32_t findings[2]; /* by the parity of the phase */
    uint32_t overdue, solved;
};

struct Schedule {
    Control *control;
    uint32_t *stirred; /* by block, then by its tiles */
    uint8_t *findings; /* by tile */
    int share;         /* the most tiles that a block has */
};

/* What is derived from this cannot be hoisted out of a loop, where it would crowd the registers. */
__device__ int fresh_thread_index() {
    int index;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
    __builtin_assume(index >= 0 && index < GC_TILE_NODES);
    return index;
}

template <gc_stencil STENCIL> struct Block {
    using Visitor = tile_visitor<STENCIL>;
    const gc_grid &grid;
    const Schedule &plan;
    typename Visitor::memory &shared;
    int &chosen;

    __device__ int tile_count() const {
        return (grid.tile_count - blockIdx.x + gridDim.x - 1) / gridDim.x;
    }

    __device__ int tile_in(int slot) const {
        return slot * gridDim.x + blockIdx.x;
    }

    __device__ uint32_t *flag_of(int tile) const {
        return plan.stirred + tile % gridDim.x * plan.share + tile / gridDim.x;
    }

    /* The first warp waits for the next stirred tile in turn. -1 when the stage is over. */
    __device__ int await_slot(int last, long long deadline) const {
        const int count = tile_count();
        for (int first = last + 1;; first = (first + WARP) % count) {
            const int slot = (first + threadIdx.x) % count;
            const bool stirred = read_shared_word(plan.stirred + blockIdx.x * plan.share + slot);
            const int pending = read_shared_word(&plan.control->pending);
            if (__any_sync(WHOLE_WARP, !pending || clock64() > deadline))
                return -1;
            if (const unsigned votes = __ballot_sync(WHOLE_WARP, stirred))
                return __shfl_sync(WHOLE_WARP, slot, __ffs(votes) - 1);
        }
    }

    __device__ void claim(int slot) {
        if (slot >= 0 && threadIdx.x < LINK_COUNT)
            shared.links[threadIdx.x] = (&grid.tiles[tile_in(slot)].around[0][0])[threadIdx.x];
        if (threadIdx.x > 0)
            return;
        if (slot >= 0) {
            atomicExch(plan.stirred + blockIdx.x * plan.share + slot, 0);
            __threadfence();
        }
        chosen = slot;
        shared.stirred = shared.found = 0;
    }

    /* Counts tiles as pending before it stirs them, so that the count never touches zero early. */
    __device__ void stir_neighbours() {
        const uint32_t links = shared.stirred;
        if (threadIdx.x == 0 && links)
            atomicAdd(&plan.control->pending, __popc(links));
        __syncwarp();
        bool already = false;
        if (links >> threadIdx.x & 1) {
            __threadfence();
            already = atomicExch(flag_of(shared.links[threadIdx.x]), 1);
        }
        const int repeated = __popc(__ballot_sync(WHOLE_WARP, already));
        if (threadIdx.x == 0)
            atomicSub(&plan.control->pending, 1 + repeated);
        __syncwarp();
    }

    template <bool PUSHING> __device__ void visit_all(uint32_t horizon, long long deadline) {
        for (int slot = -1;;) {
            if (threadIdx.x < WARP)
                claim(slot = await_slot(slot, deadline));
            __syncthreads();
            if (chosen < 0)
                return;
            Visitor visitor(grid, shared, fresh_thread_index());
            if (PUSHING)
                visitor.push(horizon);
            else
                visitor.search(horizon);
            __syncthreads();
            if (!PUSHING && threadIdx.x == 0)
                plan.findings[tile_in(slot)] = shared.found;
            if (threadIdx.x < WARP)
                stir_neighbours();
        }
    }

    __device__ gc_row *own_row(int tile) const {
        return gc_row_of(&grid, STENCIL, tile, threadIdx.x / GC_LANES);
    }

    /* Starts a search from the tiles that have a deficit. */
    __device__ void forget(uint32_t least_gone) {
        int stirred = 0;
        for (int slot = 0; slot < tile_count(); slot++) {
            const int tile = tile_in(slot), lane = threadIdx.x % GC_LANES;
            bool deficit = false, left = false;
            if (plan.findings[tile] != GC_ALL_GONE) {
                gc_row *row = own_row(tile);
                deficit = read_shared_word(row->excess + lane) < 0;
                left = read_shared_word(row->height + lane) < least_gone;
                row->height[lane] = left ? GC_UNSEEN : GC_GONE;
            }
            deficit = __syncthreads_or(deficit);
            left = __syncthreads_or(left);
            stirred += deficit;
            if (threadIdx.x == 0) {
                *flag_of(tile) = deficit;
                plan.findings[tile] = left ? 0 : GC_ALL_GONE;
            }
        }
        if (threadIdx.x == 0 && stirred)
            atomicAdd(&plan.control->pending, stirred);
    }

    /* Starts the pushing from the tiles in which the search found excess. */
    __device__ void review(uint32_t *all) {
        for (int slot = threadIdx.x; slot < tile_count(); slot += blockDim.x) {
            const uint32_t findings = plan.findings[tile_in(slot)];
            *flag_of(tile_in(slot)) = findings & GC_HAS_EXCESS;
            if (findings & GC_HAS_EXCESS)
                atomicAdd(&plan.control->pending, 1);
            if (findings & ~read_shared_word(all))
                atomicOr(all, findings);
        }
    }

    __device__ void add_deficits() {
        unsigned long long sum = 0;
        for (int slot = 0; slot < tile_count(); slot++)
            if (plan.findings[tile_in(slot)] != GC_ALL_GONE)
                sum += max(
                    -read_shared_word(own_row(tile_in(slot))->excess + threadIdx.x % GC_LANES), 0);
        for (int reach = WARP / 2; reach > 0; reach /= 2)
            sum += __shfl_xor_sync(WHOLE_WARP, sum, reach);
        if (threadIdx.x % WARP == 0 && sum)
            atomicAdd(&plan.control->deficit, sum);
    }
};

template <gc_stencil STENCIL>
__global__ __launch_bounds__(GC_TILE_NODES,
                             2) void run_phases(const __grid_constant__ gc_grid grid,
                                                const __grid_constant__ Schedule plan,
                                                gc_phase phase) {
    __shared__ typename tile_visitor<STENCIL>::memory shared;
    __shared__ int chosen;
    Block<STENCIL> block{grid, plan, shared, chosen};
    const auto all = cooperative_groups::this_grid();
    Control *control = plan.control;
    const bool leader = all.thread_rank() == 0;
    const long long launched = clock64();
    shared.mail[threadIdx.x] = 0;
    do {
        const long long start = clock64();
        block.forget(phase.least_gone);
        all.sync();
        block.template visit_all<false>(phase.horizon, INT64_MAX);
        all.sync();
        block.review(&control->findings[phase.number % 2]);
        all.sync();
        const uint32_t findings = read_shared_word(&control->findings[phase.number % 2]);
        if (gc_is_solved(findings)) {
            block.add_deficits();
            if (leader)
                control->solved = true;
            return;
        }
        const long long now = clock64();
        block.template visit_all<true>(phase.horizon,
                                       now + PUSH_BUDGET * (now - start) + LEAST_PUSH);
        all.sync();
        phase = gc_next_phase(phase, findings);
        if (leader) {
            control->pending = control->findings[phase.number % 2] = 0;
            control->phase = phase;
            control->overdue = clock64() - launched > LAUNCH_LENGTH;
        }
        all.sync();
    } while (!read_shared_word(&control->overdue));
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

cudaError_t count_blocks(const void *kernel, int *blocks) {
    int device = 0, processors = 0, each = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (status == cudaSuccess)
        status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, GC_TILE_NODES, 0);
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
    const auto kernel = grid->stencil == GC_FLAT    ? run_phases<GC_FLAT>
                        : grid->stencil == GC_SOLID ? run_phases<GC_SOLID>
                                                    : run_phases<GC_GAZE>;
    int blocks = 0;
    cudaError_t status = count_blocks(reinterpret_cast<const void *>(kernel), &blocks);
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
        status = cudaLaunchCooperativeKernel(kernel, blocks, GC_TILE_NODES, arguments, 0, stream);
        if (status == cudaSuccess)
            status = cudaMemcpyAsync(&control, plan.control, sizeof control, cudaMemcpyDeviceToHost,
                                     stream);
        if (status == cudaSuccess)
            status = cudaStreamSynchronize(stream);
    }
    *deficit = int64_t(control.deficit);
    return status;
}
