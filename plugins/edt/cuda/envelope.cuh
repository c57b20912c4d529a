/* The lower envelopes of a tile of lines, with no stack. The winner never moves left as x grows,
 * so bisection finds it at the start of each segment. A warp then takes a segment, and all its
 * lanes try the candidates between the two bounds: one instruction an element, whatever the sites.
 * `Square` is int32_t or int64_t. */
#ifndef EDT_CUDA_ENVELOPE_CUH
#define EDT_CUDA_ENVELOPE_CUH

#include "../work.h"

constexpr int WARP = 32;
constexpr int QUAD = 4; /* candidates in one load, and the padding after a line's segments */
constexpr unsigned ALL_LANES = 0xFFFFFFFFU;
static_assert(EDT_SEGMENT == WARP, "a warp solves a segment");

template <typename Square> struct Tile {
    Square *lifted;  /* square(j) + weight j^2 */
    Square *results; /* the new squares, or else their winners */
    int *bounds;     /* the winner at each segment's start, and one more a line */
    Square weight;
    int shift; /* there are 1 << shift lines */
    int segments, pitch;
};

template <typename Square> struct alignas(16) Quad { Square of[QUAD]; };

/* A group of lanes finds the winner at the start of a segment, between those `step` away. */
template <typename Square>
__device__ __forceinline__ void bisect(const Tile<Square> &tile, int line, int segment, int step,
                                       int group) {
    const int member = threadIdx.x & (group - 1), x = segment * EDT_SEGMENT;
    int *bounds = tile.bounds + line * (tile.segments + 1);
    Square best = sizeof(Square) == 4 ? INT32_MAX : INT64_MAX;
    int winner = 0;
    if (segment < tile.segments) {
        const Square *lifted = tile.lifted + line * tile.pitch;
        /* No candidate farther off than x's own distance can win. The margin covers rounding. */
        const float own = __fdividef((float)(lifted[x] - tile.weight * x * x), (float)tile.weight);
        const int reach = (int)fminf(1.001F * own * rsqrtf(own + 1e-6F) + 1, EDT_MAX_SIDE);
        const int high = min(bounds[min(segment + step, tile.segments)], x + reach);
        const Square slope = 2 * tile.weight * x;
#pragma unroll 2
        for (int at = max(bounds[segment - step], x - reach) + member; at <= high; at += group) {
            const Square cost = lifted[at] - slope * at;
            winner = cost < best ? at : winner;
            best = min(best, cost);
        }
    }
    Square least = best;
    for (int distance = group / 2; distance; distance /= 2)
        least = min(least, __shfl_xor_sync(ALL_LANES, least, distance));
    winner = best == least ? winner : INT32_MAX;
    for (int distance = group / 2; distance; distance /= 2)
        winner = min(winner, __shfl_xor_sync(ALL_LANES, winner, distance));
    if (segment < tile.segments && member == 0)
        bounds[segment] = winner;
}

/* All threads of the block call this. It ends with a barrier. */
template <typename Square> __device__ __forceinline__ void find_bounds(const Tile<Square> &tile) {
    for (int level = 31 - __clz(tile.segments - 1); level >= 0; level--) {
        const int step = 1 << level;
        const int searches = (tile.segments - 1 + step) >> (level + 1) << tile.shift;
        const int group_shift = max(3, min(5, 31 - __clz(blockDim.x) - (32 - __clz(searches - 1))));
        const int warp_start = (threadIdx.x & ~(WARP - 1)) >> group_shift;
        for (int first = warp_start; first < searches; first += blockDim.x >> group_shift) {
            const int search = first + ((threadIdx.x & (WARP - 1)) >> group_shift);
            bisect(tile, search & ((1 << tile.shift) - 1), step * (2 * (search >> tile.shift) + 1),
                   step, 1 << group_shift);
        }
        __syncthreads();
    }
}

/* `best` is kept relative to the candidate in hand, so each costs one addition and one minimum. */
template <bool WINNERS, typename Square>
__device__ __forceinline__ void solve_segment(const Tile<Square> &tile, int line, int segment) {
    const int *bounds = tile.bounds + line * (tile.segments + 1) + segment;
    const int x = segment * EDT_SEGMENT + threadIdx.x % WARP, high = bounds[1];
    const Square *lifted = tile.lifted + line * tile.pitch;
    const Square slope = 2 * tile.weight * x;
    int at = bounds[0] & ~(QUAD - 1), winner = at;
    Square best = lifted[at];
#pragma unroll 1
    do {
#pragma unroll
        for (int half = 0; half < 2; half++, at += QUAD) {
            const Quad<Square> quad = *(const Quad<Square> *)(lifted + at);
#pragma unroll
            for (int place = 0; place < QUAD; place++) {
                winner = quad.of[place] < best + slope ? at + place : winner;
                best = min(best + slope, quad.of[place]);
            }
        }
    } while (at <= high);
    tile.results[line * tile.pitch + x] =
        WINNERS ? winner : best + tile.weight * x * (x - 2 * (at - 1));
}

template <bool WINNERS, typename Square>
__device__ __forceinline__ void solve_segments(const Tile<Square> &tile) {
    for (int task = threadIdx.x / WARP; task < tile.segments << tile.shift;
         task += blockDim.x / WARP)
        solve_segment<WINNERS>(tile, task & ((1 << tile.shift) - 1), task >> tile.shift);
}

#endif
