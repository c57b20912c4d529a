/* Finds each query's nearest two targets by brute force. */
#pragma once

#include "answer.h"

#include <voxloupe/kernel/module.h>

enum { SEARCH_ROW = 128 }; /* queries along x in a launch, whose z is the job */

#define SEARCH_BUFFERS(X)                                                                          \
    X(const uint8_t, queries)                                                                      \
    X(const uint8_t, targets) X(const search_job, jobs) X(uint32_t, answers)

typedef struct search_constants {
    int32_t unused; /* the jobs say all, but C has no empty struct */
} search_constants;

typedef struct search_memory {
    SEARCH_BUFFERS(VLP_BUFFER_FIELD)
} search_memory;

#if defined(__CUDACC__)
extern "C" vlp_cuda_launch search_cuda_nearest;
#elif !defined(__OPENCL_VERSION__)
vlp_cpu_tile search_avx2_nearest;
vlp_cuda_launch search_cuda_nearest;
#endif

#define SEARCH_KERNELS(X)                                                                          \
    X(search_nearest, .rows = 2, .tuned_avx2 = VLP_IF_AVX2(search_avx2_nearest),                   \
      .tuned_cuda = VLP_IF_CUDA(search_cuda_nearest))

VLP_FUNCTION void search_keep(int32_t key, int32_t *best, int32_t *second) {
    *second = vlp_max(*second, vlp_min(*best, key));
    *best = vlp_max(*best, key);
}

VLP_FUNCTION void search_nearest(const search_constants *constants, const search_memory *memory,
                                 int x, int y, int z) {
    (void)constants;
    const search_job job = memory->jobs[z];
    const int query = y * SEARCH_ROW + x;
    if (query >= job.query_count)
        return;
    const VLP_GLOBAL uint8_t *own =
        memory->queries + (size_t)(job.first_query + query) * DESCRIPTOR_SIZE;
    short numbers[DESCRIPTOR_SIZE];
    int32_t offset = 0, best = SEARCH_NO_KEY, second = SEARCH_NO_KEY;
    for (int index = 0; index < DESCRIPTOR_SIZE; index++) {
        numbers[index] = (short)(own[index] - DESCRIPTOR_ZERO);
        offset -= numbers[index] * DESCRIPTOR_ZERO;
    }
    for (int target = 0; target < job.target_count; target++) {
        const VLP_GLOBAL uint8_t *other =
            memory->targets + (size_t)(job.first_target + target) * DESCRIPTOR_SIZE;
        int32_t dot = offset;
        for (int index = 0; index < DESCRIPTOR_SIZE; index++)
            dot += numbers[index] * (short)other[index];
        search_keep(dot * SEARCH_MOST_TARGETS + target, &best, &second);
    }
    memory->answers[job.first_answer + query] = search_pack(best, second);
}

SEARCH_KERNELS(VLP_KERNEL_DECLARE)
