/* The cost volume and its aggregation. */
#include "stages.cuh"

namespace {

constexpr int THREADS = 128;
constexpr int MATCH_RUN = 16; /* pixels a thread */

struct Feature {
    uint64_t census;
    uint32_t colour;
};

__device__ Feature feature_at(const stereo_work &work, int side, int x, int y) {
    const size_t pixel = stereo_pixel(&work, stereo_clamp_column(&work, x), y);
    return {__ldg(work.census[side] + pixel), __ldg(work.colour[side] + pixel)};
}

/* A thread takes four levels along a run of pixels, so each step needs one new right pixel. */
__global__ void __launch_bounds__(THREADS) match(const __grid_constant__ stereo_work work) {
    __shared__ uint8_t ad_cost[STEREO_TABLE_SIZE], census_cost[STEREO_TABLE_SIZE];
    if (threadIdx.x < STEREO_TABLE_SIZE) {
        ad_cost[threadIdx.x] = work.ad_cost[threadIdx.x];
        census_cost[threadIdx.x] = work.census_cost[threadIdx.x];
    }
    __syncthreads();
    const int index = blockIdx.x * THREADS + threadIdx.x, quads = work.stride / 4;
    const int level = index % quads * 4, start = index / quads * MATCH_RUN, y = blockIdx.y;
    const int first_match = start - work.settings.min_disparity - level;
    Feature right[4];
    for (int offset = 1; offset < 4; offset++)
        right[offset - 1] = feature_at(work, STEREO_RIGHT, first_match - offset, y);
    uint8_t *cost = work.cost + stereo_pixel(&work, start, y) * work.stride + level;
#pragma unroll
    for (int step = 0; step < MATCH_RUN; step++, cost += work.stride) {
        const Feature left = feature_at(work, STEREO_LEFT, start + step, y);
        for (int offset = 3; offset > 0; offset--)
            right[offset] = right[offset - 1];
        right[0] = feature_at(work, STEREO_RIGHT, first_match + step, y);
        uint32_t costs = 0;
        for (int offset = 0; offset < 4; offset++) {
            const uint32_t half = __vsadu4(left.colour, right[offset].colour) / 2;
            const uint32_t inside = ad_cost[min(half, STEREO_TABLE_SIZE - 1)] +
                                    census_cost[__popcll(left.census ^ right[offset].census)];
            costs +=
                (stereo_is_column(&work, first_match + step - offset) ? inside : work.outside_cost)
                << 8 * offset;
        }
        if (start + step < work.width)
            *reinterpret_cast<uint32_t *>(cost) = costs;
    }
}

/* Sums of four costs: those at even levels in one word, those at odd levels in the other. */
struct QuadSum {
    uint32_t even = 0, odd = 0;

    __device__ void add(uint32_t costs) {
        even += costs & 0x00FF00FFU;
        odd += __byte_perm(costs, 0, 0x4341);
    }

    __device__ uint32_t mean(uint32_t reciprocal) const {
        const auto scaled = [=](uint32_t sum) { return sum * (2 * reciprocal) + (1U << 15); };
        return __byte_perm(__byte_perm(scaled(even & 0xFFFF), scaled(odd & 0xFFFF), 0x62),
                           __byte_perm(scaled(even >> 16), scaled(odd >> 16), 0x62), 0x5410);
    }
};

/* A thread takes 16 levels of a pixel. A block's pixels lie along the axis and so share their
 * reads through the L1 cache, which with short arms beats keeping running sums. */
constexpr int AVERAGE_GROUPS = 8, AVERAGE_PIXELS = 32;

template <int AXIS>
__global__ void __launch_bounds__(AVERAGE_GROUPS *AVERAGE_PIXELS)
    average(const __grid_constant__ stereo_work work, const uint4 *__restrict__ from,
            uint4 *__restrict__ to) {
    const int groups = work.stride / 16, group = blockIdx.z * AVERAGE_GROUPS + threadIdx.x;
    const int x = AXIS == STEREO_ACROSS ? blockIdx.x * AVERAGE_PIXELS + threadIdx.y : blockIdx.x;
    const int y = AXIS == STEREO_ACROSS ? blockIdx.y : blockIdx.y * AVERAGE_PIXELS + threadIdx.y;
    if (group >= groups || x >= work.width || y >= work.height)
        return;
    const size_t pixel = stereo_pixel(&work, x, y);
    const stereo_arms arms = work.arms[pixel];
    const int back = arms.reach[AXIS][0], count = back + arms.reach[AXIS][1] + 1;
    const ptrdiff_t step = AXIS == STEREO_ACROSS ? groups : (ptrdiff_t)groups * work.width;
    const uint4 *costs = from + pixel * groups + group - back * step;
    QuadSum sums[4];
#pragma unroll 4
    for (int index = 0; index < count; index++, costs += step) {
        const uint4 loaded = *costs;
        sums[0].add(loaded.x);
        sums[1].add(loaded.y);
        sums[2].add(loaded.z);
        sums[3].add(loaded.w);
    }
    const uint32_t reciprocal = stereo_reciprocal(count);
    to[pixel * groups + group] = {sums[0].mean(reciprocal), sums[1].mean(reciprocal),
                                  sums[2].mean(reciprocal), sums[3].mean(reciprocal)};
}

} // namespace

void stereo_cuda_match(const stereo_work &work, cudaStream_t stream) {
    const int threads = groups_of(MATCH_RUN, work.width) * (work.stride / 4);
    match<<<dim3(groups_of(THREADS, threads), work.height), THREADS, 0, stream>>>(work);
}

void stereo_cuda_aggregate(const stereo_work &work, cudaStream_t stream) {
    uint4 *const volumes[2] = {reinterpret_cast<uint4 *>(work.cost),
                               reinterpret_cast<uint4 *>(work.sum)};
    const dim3 block(AVERAGE_GROUPS, AVERAGE_PIXELS);
    const int depth = groups_of(AVERAGE_GROUPS * 16, work.stride);
    const dim3 across(groups_of(AVERAGE_PIXELS, work.width), work.height, depth);
    const dim3 down(work.width, groups_of(AVERAGE_PIXELS, work.height), depth);
    for (int pass = 0; pass < 2 * work.settings.iterations; pass++) {
        uint4 *from = volumes[pass % 2], *to = volumes[1 - pass % 2];
        if (stereo_pass_axis(pass) == STEREO_ACROSS)
            average<STEREO_ACROSS><<<across, block, 0, stream>>>(work, from, to);
        else
            average<STEREO_DOWN><<<down, block, 0, stream>>>(work, from, to);
    }
}
