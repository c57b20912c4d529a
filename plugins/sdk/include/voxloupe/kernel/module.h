/* Kernels that are written once and run on every backend. A module NAME is one header with
 *
 *     #define NAME_BUFFERS(X) X(const float, source) X(float, result)
 *     #define NAME_KERNELS(X) X(name_blur)
 *     typedef struct { int32_t radius; } name_constants;
 *     typedef struct { NAME_BUFFERS(VLP_BUFFER_FIELD) } name_memory;
 *     VLP_FUNCTION void name_blur(const name_constants *, const name_memory *, int x, int y, int z)
 *     NAME_KERNELS(VLP_KERNEL_DECLARE)
 *
 * CMake's voxloupe_add_kernels compiles it, and voxloupe/machine.h launches `name_blur_kernel`. */
#ifndef VOXLOUPE_KERNEL_MODULE_H
#define VOXLOUPE_KERNEL_MODULE_H

#include <voxloupe/kernel/portable.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type. */
#define VLP_BUFFER_FIELD(type, name) VLP_GLOBAL type *name;

typedef struct vlp_extent {
    int32_t x, y, z;
} vlp_extent;

#ifdef __OPENCL_VERSION__
#define VLP_KERNEL_DECLARE(name)
#else

/* Runs the elements from `from` up to `to`, in the one plane from.z. */
typedef void vlp_cpu_tile(const void *constants, const void *memory, vlp_extent from,
                          vlp_extent to);
typedef void vlp_cuda_launch(const void *constants, const void *memory, vlp_extent extent,
                             void *stream);

typedef struct vlp_kernel {
    const char *opencl_name, *opencl_source;
    size_t constant_bytes, buffer_count;
    vlp_cpu_tile *plain, *avx2;
    vlp_cuda_launch *cuda;
} vlp_kernel;

#define VLP_KERNEL_DECLARE(name) extern const vlp_kernel name##_kernel;
#endif

/* The elements that run together on a GPU: in a list, and on a grid. */
enum { VLP_GROUP = 128, VLP_GROUP_WIDTH = 8, VLP_GROUP_HEIGHT = VLP_GROUP / VLP_GROUP_WIDTH };

#endif
