/* Updates that many elements of a kernel may make at once. They are on integers, so their order
 * does not change the result. Read it only after the kernel has ended. */
#ifndef VOXLOUPE_KERNEL_ATOMIC_H
#define VOXLOUPE_KERNEL_ATOMIC_H

#include <voxloupe/kernel/portable.h>

VLP_FUNCTION void vlp_atomic_add(VLP_GLOBAL int32_t *to, int32_t value) {
#if defined(__OPENCL_VERSION__)
    atomic_add(to, value);
#elif defined(__CUDACC__)
    atomicAdd(to, value);
#else
    __atomic_fetch_add(to, value, __ATOMIC_RELAXED);
#endif
}

/* The sum wraps, so it may be read as signed. */
VLP_FUNCTION void vlp_atomic_add_wide(VLP_GLOBAL uint64_t *to, uint64_t value) {
#if defined(__OPENCL_VERSION__)
    /* OpenCL 1.2 promises only 32 bits. Whoever wraps the low word carries into the high one. */
    VLP_GLOBAL uint32_t *words = (VLP_GLOBAL uint32_t *)to;
    const uint32_t low = (uint32_t)value;
    const uint32_t high = (uint32_t)(value >> 32) + (atomic_add(words, low) + low < low);
    if (high)
        atomic_add(words + 1, high);
#elif defined(__CUDACC__)
    atomicAdd((unsigned long long *)to, value);
#else
    __atomic_fetch_add(to, value, __ATOMIC_RELAXED);
#endif
}

VLP_FUNCTION void vlp_atomic_or(VLP_GLOBAL uint32_t *to, uint32_t bits) {
#if defined(__OPENCL_VERSION__)
    atomic_or(to, bits);
#elif defined(__CUDACC__)
    atomicOr(to, bits);
#else
    /* Looking first spares the threads from passing the cache line back and forth. */
    if (~__atomic_load_n(to, __ATOMIC_RELAXED) & bits)
        __atomic_fetch_or(to, bits, __ATOMIC_RELAXED);
#endif
}

#endif
