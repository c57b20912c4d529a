/* Lets one source compile as C11, OpenCL C 1.2 and CUDA. Such code keeps to scalars, arrays and
 * structs of 32-bit fields, which all three lay out alike. Bits are counted in 32-bit words, and
 * zeros only in a word that is not 0. */
#ifndef VOXLOUPE_KERNEL_PORTABLE_H
#define VOXLOUPE_KERNEL_PORTABLE_H

#if defined(__OPENCL_VERSION__)

typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef int int32_t;
typedef long int64_t;
#define VLP_FUNCTION static inline
#define VLP_GLOBAL __global
#define vlp_popcount(bits) popcount((uint)(bits))
#define vlp_leading_zeros(bits) ((int)clz((uint)(bits)))
#define vlp_trailing_zeros(bits) (31 - vlp_leading_zeros((bits) & -(bits)))
#define vlp_exp(x) exp(x)
#define vlp_log(x) log(x)
#define vlp_sin(x) sin(x)
#define vlp_cos(x) cos(x)
#define vlp_atan2(y, x) atan2(y, x)
#define vlp_floor(x) floor(x)
#define vlp_sqrt(x) sqrt(x)
#define vlp_abs(x) fabs(x)
#define vlp_float_from_bits(bits) as_float(bits)
#define vlp_bits_of(value) as_uint(value)

#else

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define VLP_GLOBAL
#define vlp_log(x) logf(x)
#define vlp_sin(x) sinf(x)
#define vlp_cos(x) cosf(x)
#define vlp_atan2(y, x) atan2f(y, x)
#define vlp_floor(x) floorf(x)
#define vlp_sqrt(x) sqrtf(x)
#define vlp_abs(x) fabsf(x)

#if defined(__CUDACC__)
#define VLP_FUNCTION static __device__ __forceinline__
#define vlp_popcount(bits) __popc(bits)
#define vlp_leading_zeros(bits) __clz(bits)
#define vlp_trailing_zeros(bits) __clz(__brev(bits))
#define vlp_exp(x) __expf(x)
#else
#define VLP_FUNCTION static inline __attribute__((always_inline))
#define vlp_popcount(bits) __builtin_popcount(bits)
#define vlp_leading_zeros(bits) __builtin_clz(bits)
#define vlp_trailing_zeros(bits) __builtin_ctz(bits)
#define vlp_exp(x) expf(x)
#endif

VLP_FUNCTION float vlp_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* They rise with the value, unless it is negative. */
VLP_FUNCTION uint32_t vlp_bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif

#define VLP_UNKNOWN vlp_float_from_bits(0x7FC00000U)

VLP_FUNCTION int vlp_min(int a, int b) {
    return a < b ? a : b;
}

VLP_FUNCTION int vlp_max(int a, int b) {
    return a > b ? a : b;
}

VLP_FUNCTION int vlp_clamp(int value, int least, int most) {
    return vlp_min(vlp_max(value, least), most);
}

/* Neither takes NaN. */
VLP_FUNCTION float vlp_minf(float a, float b) {
#if defined(__CUDACC__)
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

VLP_FUNCTION float vlp_maxf(float a, float b) {
#if defined(__CUDACC__)
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

#endif
