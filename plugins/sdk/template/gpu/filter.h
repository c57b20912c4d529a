/* An image filter that finds edges. This one source compiles as C, CUDA and OpenCL C. */
#include <voxloupe/kernel/module.h>
#include <voxloupe/kernel/photograph.h>

#define FILTER_BUFFERS(X) X(const uint8_t, image) X(float, result)
#define FILTER_KERNELS(X) X(filter_pixel)

/* Only 32-bit fields, which every backend lays out alike. */
typedef struct filter_constants {
    int32_t width, height;
    vlp_photograph format;
    float gain;
} filter_constants;

typedef struct filter_memory {
    FILTER_BUFFERS(VLP_BUFFER_FIELD)
} filter_memory;

/* From 0 to 1, whatever the image's type and channels. The border repeats outwards. */
VLP_FUNCTION float grey_at(const filter_constants *constants, const filter_memory *memory, int x,
                           int y) {
    const size_t row = (size_t)vlp_clamp(y, 0, constants->height - 1) * constants->width;
    return vlp_photograph_grey(constants->format, memory->image,
                               row + vlp_clamp(x, 0, constants->width - 1));
}

VLP_FUNCTION void filter_pixel(const filter_constants *constants, const filter_memory *memory,
                               int x, int y, int z) {
    (void)z;
    const float across =
        grey_at(constants, memory, x + 1, y) - grey_at(constants, memory, x - 1, y);
    const float down = grey_at(constants, memory, x, y + 1) - grey_at(constants, memory, x, y - 1);
    const float edge = constants->gain * vlp_sqrt(across * across + down * down);
    memory->result[(size_t)y * constants->width + x] = edge < 1 ? edge : 1;
}

FILTER_KERNELS(VLP_KERNEL_DECLARE)
