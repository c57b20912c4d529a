/* Device memory for the suites that call CUDA code directly. */
#ifndef TESTS_SUPPORT_CUDA_MEMORY_H
#define TESTS_SUPPORT_CUDA_MEMORY_H

#include "tests/support/check.h"

#include <cuda_runtime_api.h>

/* Poisoned, and NULL for no bytes. */
static inline void *device_allocate(size_t bytes) {
    void *memory = NULL;
    REQUIRE(!bytes || (cudaMalloc(&memory, bytes) == cudaSuccess &&
                       cudaMemset(memory, 0xA5, bytes) == cudaSuccess),
            "%zu bytes", bytes);
    return memory;
}

/* In either direction. */
static inline void device_copy(void *to, const void *from, size_t bytes) {
    assert_int_equal(bytes ? cudaMemcpy(to, from, bytes, cudaMemcpyDefault) : cudaSuccess,
                     cudaSuccess);
}

#endif
