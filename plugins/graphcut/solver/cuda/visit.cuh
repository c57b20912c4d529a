/* What a block of CUDA threads does in one tile, with a thread for each node.
 *
 * Neighbouring tiles may be at work meanwhile. Only a tile's own block writes its heights and inner
 * edges. Excess and the edges between tiles change by atomic additions, and what others add only
 * gives this block more than it thinks it has. */
#ifndef GRAPHCUT_SOLVER_CUDA_VISIT_CUH
#define GRAPHCUT_SOLVER_CUDA_VISIT_CUH

#include "../phases.h"

constexpr int PUSH_STEPS = 6, SEARCH_STEPS = 32;

/* The tiles of a gc_tile, as an array. */
enum { LINK_COUNT = 11, OWN_LINK = 4, FIRST_BESIDE = 9 };

template <typename T> __device__ __forceinline__ T read_shared_word(const T *word) {
    return *static_cast<const volatile T *>(word);
}

template <typename T> __device__ __forceinline__ void write_shared_word(T *word, T value) {
    *static_cast<volatile T *>(word) = value;
}

template <gc_stencil STENCIL> struct tile_visitor {
    static constexpr bool FLAT = STENCIL == GC_FLAT, NARROW = STENCIL == GC_GAZE;
    static constexpr int ARCS = FLAT ? 4 : NARROW ? 10 : 6;
    static constexpr int WIDTH = FLAT ? 64 : 8, DEPTH = FLAT ? 1 : 8, LAYERS = 8;
    /* With a border. A warp's four rows lie in different layers, and so in different banks. */
    static constexpr int Y_PITCH = FLAT ? 0 : WIDTH + 2, Z_PITCH = FLAT ? WIDTH + 2 : 104;
    static constexpr int BORDERED = Z_PITCH * (LAYERS + 2);

    struct memory {
        uint32_t heights[2][BORDERED];
        int32_t arriving[ARCS][GC_TILE_NODES]; /* by the arc that leads back */
        uint32_t mail[GC_TILE_NODES];          /* a bit for each of those that is new */
        int32_t links[LINK_COUNT];
        uint32_t stirred, found; /* a bit for each link, and what a search found */
    };

    struct place {
        int x, y, z;

        __device__ place along(int arc) const {
            const int way = arc % 2 ? -1 : 1, edge = arc / 2;
            return {x + way * gc_edge_step(edge, 0), y + way * gc_edge_step(edge, 1),
                    z + way * gc_edge_step(edge, 2)};
        }
        __device__ int link() const {
            if (x < 0 || x >= WIDTH)
                return FIRST_BESIDE + (x > 0);
            return OWN_LINK + (FLAT ? 0 : y >> 3) + 3 * (z >> 3);
        }
        __device__ int bordered() const {
            return x + 1 + (y + 1) * Y_PITCH + (z + 1) * Z_PITCH;
        }
        __device__ int thread() const {
            return FLAT ? x + WIDTH * z : x + WIDTH * (z + LAYERS * y);
        }
        __device__ int row() const {
            return (z & 7) * 8 + (FLAT ? x >> 3 & 7 : y & 7);
        }
        __device__ int lane() const {
            return x & 7;
        }
    };

    const gc_grid &grid;
    memory &shared;
    const place own;
    int32_t room[ARCS];

    __device__ tile_visitor(const gc_grid &network, memory &block, int thread)
        : grid(network),
          shared(block), own{thread % WIDTH, thread / (WIDTH * LAYERS), thread / WIDTH % LAYERS} {}

    __device__ gc_row *row_at(place node) const {
        return gc_row_of(&grid, STENCIL, shared.links[node.link()], node.row());
    }

    __device__ bool leaves(int arc) const {
        const place step = place{0, 0, 0}.along(arc);
        return (step.x && own.x == (step.x > 0 ? WIDTH - 1 : 0)) ||
               (step.y && own.y == (step.y > 0 ? DEPTH - 1 : 0)) ||
               (step.z && own.z == (step.z > 0 ? LAYERS - 1 : 0));
    }

    __device__ void load_rooms() {
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++) {
            const int edge = arc / 2;
            const place keeper = arc % 2 ? own.along(arc) : own;
            if (NARROW) {
                const int forwards =
                    read_shared_word(gc_narrow_arcs(row_at(keeper), edge) + keeper.lane());
                room[arc] = arc % 2 ? grid.span[edge] - forwards : forwards;
            } else {
                room[arc] =
                    read_shared_word(gc_wide_arcs(row_at(keeper), edge, arc % 2) + keeper.lane());
            }
        }
    }

    /* A thread each: the two sides in x, the two in z, then the two in y with their corners. */
    __device__ void load_border(int copies) {
        constexpr int X_SIDE = DEPTH * LAYERS, Z_SIDE = 64, Y_SIDE = FLAT ? 0 : 80;
        const int side = own.thread() & 1;
        int index = own.thread() >> 1;
        place node;
        if (index < X_SIDE)
            node = {side ? WIDTH : -1, index % DEPTH, index / DEPTH};
        else if ((index -= X_SIDE) < Z_SIDE)
            node = {index % WIDTH, index / WIDTH, side ? LAYERS : -1};
        else if ((index -= Z_SIDE) < Y_SIDE)
            node = {index % WIDTH, side ? DEPTH : -1, index / WIDTH - 1};
        else
            return;
        const uint32_t height = read_shared_word(row_at(node)->height + node.lane());
        for (int copy = 0; copy < copies; copy++)
            shared.heights[copy][node.bordered()] = height;
    }

    __device__ uint32_t height_along(int arc, int copy) const {
        return shared.heights[copy][own.along(arc).bordered()];
    }

    __device__ uint32_t lowest_neighbour(int copy) const {
        uint32_t lowest = GC_GONE;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++)
            lowest = min(lowest, room[arc] ? height_along(arc, copy) : GC_GONE);
        return lowest;
    }

    /* Stirs the other tiles that have a neighbour of this node with a height in this range. */
    __device__ uint32_t links_between(uint32_t least, uint32_t most) const {
        uint32_t links = 0;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++)
            if (leaves(arc) && (!NARROW || room[arc] < grid.span[arc / 2])) {
                const uint32_t height = height_along(arc, 0);
                links |= uint32_t{height >= least && height <= most} << own.along(arc).link();
            }
        return links;
    }

    __device__ void search(uint32_t horizon) {
        gc_row *row = row_at(own);
        const uint32_t before = read_shared_word(row->height + own.lane());
        const int32_t excess = read_shared_word(row->excess + own.lane());
        load_rooms();
        load_border(2);
        uint32_t height = excess < 0 ? 0 : before;
        shared.heights[0][own.bordered()] = height;
        __syncthreads();
        const bool fixed = height <= 1 || height == GC_GONE;
        bool moving = true;
        for (int step = 0; moving && step < SEARCH_STEPS; step++) {
            const uint32_t lowest = fixed ? GC_GONE : lowest_neighbour(step % 2);
            const bool lowered = lowest < horizon && lowest + 1 < height;
            height = lowered ? lowest + 1 : height;
            shared.heights[1 - step % 2][own.bordered()] = height;
            moving = __syncthreads_or(lowered);
        }
        uint32_t stirred = moving && threadIdx.x == 0 ? 1U << OWN_LINK : 0;
        if (height != before) {
            write_shared_word(row->height + own.lane(), height);
            stirred |= height < horizon ? links_between(height + 2, GC_UNSEEN) : 0;
        }
        if (stirred)
            atomicOr(&shared.stirred, stirred);
        const uint32_t found = (excess > 0 && height < GC_UNSEEN ? GC_HAS_EXCESS : 0) |
                               (height == horizon ? GC_AT_HORIZON : 0);
        if (found)
            atomicOr(&shared.found, found);
    }

    __device__ void add_to_edge(place keeper, int edge, int32_t forwards) const {
        if (NARROW) {
            /* Each half stays within its span, so no carry crosses between them. */
            auto *pair = reinterpret_cast<uint32_t *>(gc_narrow_arcs(row_at(keeper), edge));
            atomicSub(pair + keeper.lane() / 2, uint32_t(forwards) << 16 * (keeper.lane() % 2));
        } else {
            atomicSub(gc_wide_arcs(row_at(keeper), edge, false) + keeper.lane(), forwards);
            atomicAdd(gc_wide_arcs(row_at(keeper), edge, true) + keeper.lane(), forwards);
        }
    }

    /* Gives the lowest neighbour that can still be reached. */
    __device__ uint32_t discharge(int32_t &excess, uint32_t height, uint32_t horizon) {
        uint32_t heights[ARCS], lowest = GC_GONE;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++) {
            heights[arc] = room[arc] ? height_along(arc, 0) : GC_GONE;
            lowest = min(lowest, heights[arc]);
        }
        if (excess <= 0 || lowest >= horizon || (!0 && lowest >= height))
            return lowest;
        const uint32_t target = lowest;
        lowest = GC_GONE;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++) {
            if (heights[arc] == target && excess > 0) {
                const int32_t flow = min(excess, room[arc]);
                excess -= flow;
                room[arc] -= flow;
                if (!leaves(arc)) {
                    const int to = own.along(arc).thread();
                    shared.arriving[arc ^ 1][to] = flow;
                    atomicOr(&shared.mail[to], 1U << (arc ^ 1));
                }
            }
            lowest = min(lowest, room[arc] ? heights[arc] : GC_GONE);
        }
        return lowest;
    }

    __device__ bool receive(int32_t &excess) {
        const uint32_t mail = shared.mail[threadIdx.x];
        if (!mail)
            return false;
        shared.mail[threadIdx.x] = 0;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++)
            if (mail >> arc & 1) {
                const int32_t flow = shared.arriving[arc][threadIdx.x];
                room[arc] += flow;
                excess += flow;
            }
        return true;
    }

    /* `before` is the room as it was loaded. Gives the links across which flow went. */
    __device__ uint32_t store_flows(const int32_t (&before)[ARCS]) const {
        uint32_t links = 0;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++) {
            const int32_t flow = before[arc] - room[arc];
            const place next = own.along(arc);
            if (flow && (arc % 2 == 0 || leaves(arc)))
                add_to_edge(arc % 2 ? next : own, arc / 2, arc % 2 ? -flow : flow);
            if (flow && leaves(arc)) {
                atomicAdd(row_at(next)->excess + next.lane(), flow);
                links |= 1U << next.link();
            }
        }
        return links;
    }

    __device__ void push(uint32_t horizon) {
        gc_row *row = row_at(own);
        const uint32_t first_height = read_shared_word(row->height + own.lane());
        const int32_t first_excess = read_shared_word(row->excess + own.lane());
        load_rooms();
        load_border(1);
        int32_t first_room[ARCS], excess = first_excess;
#pragma unroll
        for (int arc = 0; arc < ARCS; arc++)
            first_room[arc] = room[arc];
        uint32_t height = first_height;
        shared.heights[0][own.bordered()] = height;
        __syncthreads();
        bool moving = true;
        for (int step = 0; moving && step < PUSH_STEPS; step++) {
            const uint32_t top = 0 ? GC_UNSEEN : GC_STUCK;
            const bool active = excess > 0 && height < top;
            const bool looks =
                (0 == 0 || (0 == 1 ? __any_sync(~0U, active && height < GC_STUCK) : active)) &&
                excess >= 0 && height < top;
            uint32_t next = height;
            if (looks) {
                const uint32_t lowest = discharge(excess, height, horizon);
                next = lowest < horizon ? lowest + 1 : GC_STUCK;
                if (!0)
                    next = max(next, height);
            }
            __syncthreads();
            /* Its sender is above this node, and is now a way down. */
            if (receive(excess) && height < GC_STUCK)
                next = min(next, height + 2);
            const bool moved = next != height;
            if (moved)
                shared.heights[0][own.bordered()] = height = next;
            moving = __syncthreads_or((3 & 1 && moved) || (excess > 0 && height < GC_STUCK));
        }
        uint32_t stirred = store_flows(first_room);
        if (moving && threadIdx.x == 0)
            stirred |= 1U << OWN_LINK;
        if (excess != first_excess)
            atomicAdd(row->excess + own.lane(), excess - first_excess);
        if (height != first_height) {
            write_shared_word(row->height + own.lane(), height);
            if (3 & 2 && height > first_height)
                stirred |= links_between(first_height + 1, min(height, horizon));
        }
        if (stirred)
            atomicOr(&shared.stirred, stirred);
    }
};

#endif
