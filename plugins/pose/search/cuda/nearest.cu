/* A thread keeps a few queries in registers, and its block passes the targets through shared
 * memory, from which one load serves a whole warp. DP4A makes four products at once. */
#include "../kernels.h"

enum {
    THREADS = 128,
    OWN = 4, /* queries of a thread */
    TILE = 128,
    QUADS = DESCRIPTOR_SIZE / sizeof(int4)
};

static __device__ __forceinline__ int dot_of_bytes(int a, int b, int sum) {
#if __CUDA_ARCH__ >= 610
    return __dp4a(a, b, sum);
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += (int)(signed char)(a >> shift) * (int)(signed char)(b >> shift);
    return sum;
#endif
}

static __device__ __forceinline__ int4 load_numbers(const uint8_t *descriptors, size_t quad) {
    const int4 stored = ((const int4 *)descriptors)[quad];
    const int zeros = (int)(DESCRIPTOR_ZERO * 0x01010101U);
    return make_int4(stored.x ^ zeros, stored.y ^ zeros, stored.z ^ zeros, stored.w ^ zeros);
}

static __global__ void __launch_bounds__(THREADS) find_nearest(const search_memory memory) {
    __shared__ int4 tile[TILE * QUADS];
    const search_job job = memory.jobs[blockIdx.y];
    const int first = blockIdx.x * THREADS * OWN;
    if (first >= job.query_count)
        return;
    int4 queries[OWN][QUADS];
    int32_t best[OWN], second[OWN];
#pragma unroll
    for (int own = 0; own < OWN; own++) {
        const int query = min(first + own * THREADS + (int)threadIdx.x, job.query_count - 1);
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++)
            queries[own][quad] =
                load_numbers(memory.queries, (size_t)(job.first_query + query) * QUADS + quad);
        best[own] = second[own] = SEARCH_NO_KEY;
    }
    for (int start = 0; start < job.target_count; start += TILE) {
        const int count = min((int)TILE, job.target_count - start);
        __syncthreads();
        for (int quad = threadIdx.x; quad < count * QUADS; quad += THREADS)
            tile[quad] =
                load_numbers(memory.targets, (size_t)(job.first_target + start) * QUADS + quad);
        __syncthreads();
#pragma unroll 2
        for (int target = 0; target < count; target++) {
            int dots[OWN] = {0};
#pragma unroll
            for (int quad = 0; quad < QUADS; quad++) {
                const int4 other = tile[target * QUADS + quad];
#pragma unroll
                for (int own = 0; own < OWN; own++) {
                    const int4 query = queries[own][quad];
                    dots[own] = dot_of_bytes(query.x, other.x, dots[own]);
                    dots[own] = dot_of_bytes(query.y, other.y, dots[own]);
                    dots[own] = dot_of_bytes(query.z, other.z, dots[own]);
                    dots[own] = dot_of_bytes(query.w, other.w, dots[own]);
                }
            }
#pragma unroll
            for (int own = 0; own < OWN; own++)
                search_keep(dots[own] * SEARCH_MOST_TARGETS + start + target, &best[own],
                            &second[own]);
        }
    }
#pragma unroll
    for (int own = 0; own < OWN; own++) {
        const int query = first + own * THREADS + threadIdx.x;
        if (query < job.query_count)
            memory.answers[job.first_answer + query] = search_pack(best[own], second[own]);
    }
}

extern "C" void search_cuda_nearest(const void *, const void *memory, vlp_extent extent,
                                    void *stream) {
    const dim3 blocks((extent.y * SEARCH_ROW - 1) / (THREADS * OWN) + 1, extent.z);
    find_nearest<<<blocks, THREADS, 0, (cudaStream_t)stream>>>(*(const search_memory *)memory);
}
