/* A ray functor: the length of each pixel's ray that lies in dense cells. This one source compiles
 * as C, CUDA and OpenCL C. */
#include <voxloupe/kernel/module.h>
#include <voxloupe/kernel/optics.h>
#include <voxloupe/kernel/walk.h>

#define X_RAY_BUFFERS(X)                                                                           \
    X(const vlp_grid, grid) X(const vlp_tree, trees) X(const float, alpha) X(float, thickness)
#define X_RAY_KERNELS(X) X(x_ray_clear) X(x_ray_add_block)

typedef struct x_ray_constants {
    vlp_optics optics;
    float least_alpha;
} x_ray_constants;

typedef struct x_ray_memory {
    X_RAY_BUFFERS(VLP_BUFFER_FIELD)
} x_ray_memory;

/* The functor: what one leaf along the ray adds. */
VLP_FUNCTION float x_ray_visit(const x_ray_constants *constants, const x_ray_memory *memory,
                               vlp_segment segment) {
    return memory->alpha[segment.leaf.cell] > constants->least_alpha ? segment.length : 0;
}

VLP_FUNCTION void x_ray_clear(const x_ray_constants *constants, const x_ray_memory *memory, int x,
                              int y, int z) {
    (void)z;
    memory->thickness[(size_t)y * constants->optics.width + x] = 0;
}

VLP_FUNCTION void x_ray_add_block(const x_ray_constants *constants, const x_ray_memory *memory,
                                  int x, int y, int z) {
    (void)z;
    const vlp_ray ray = vlp_optics_ray(&constants->optics, (float)x + 0.5F, (float)y + 0.5F);
    vlp_walk walk;
    if (!vlp_walk_enter(&walk, &ray, 0, memory->grid, 1))
        return;
    float sum = 0;
    for (vlp_segment segment; vlp_walk_next(&walk, memory->trees, &segment);)
        sum += x_ray_visit(constants, memory, segment);
    memory->thickness[(size_t)y * constants->optics.width + x] += sum;
}

X_RAY_KERNELS(VLP_KERNEL_DECLARE)
