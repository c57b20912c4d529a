/* A view's mask, and how much of the view is marked. */
#ifndef CHANGE_VERDICT_KERNELS_H
#define CHANGE_VERDICT_KERNELS_H

#include <voxloupe/kernel/atomic.h>
#include <voxloupe/kernel/module.h>

enum { VERDICT_STRIP = 16 };
enum { VERDICT_MARKED, VERDICT_UNKNOWN, VERDICT_COUNTS };
/* Counters are spread over this many places, so that few elements wait for one. */
enum { VERDICT_LANES = 256 };

#define VERDICT_BUFFERS(X)                                                                         \
    X(const float, probability)                                                                    \
    X(uint8_t, mask) /* or NULL */                                                                 \
    X(uint64_t, counts)

#define VERDICT_KERNELS(X) X(verdict_mark)

typedef struct verdict_constants {
    int32_t width, height;
    float threshold;
} verdict_constants;

typedef struct verdict_memory {
    VERDICT_BUFFERS(VLP_BUFFER_FIELD)
} verdict_memory;

/* One column of a strip of rows. */
VLP_FUNCTION void verdict_mark(const verdict_constants *view, const verdict_memory *memory, int x,
                               int strip, int z) {
    (void)z;
    uint32_t counts[VERDICT_COUNTS] = {0, 0};
    for (int y = strip * VERDICT_STRIP; y < vlp_min((strip + 1) * VERDICT_STRIP, view->height);
         y++) {
        const size_t pixel = (size_t)y * (size_t)view->width + (size_t)x;
        const float probability = memory->probability[pixel];
        counts[VERDICT_MARKED] += probability > view->threshold;
        counts[VERDICT_UNKNOWN] += probability != probability;
        if (memory->mask)
            memory->mask[pixel] = probability > view->threshold ? 255 : 0;
    }
    for (int count = 0; count < VERDICT_COUNTS; count++)
        if (counts[count])
            vlp_atomic_add_wide(&memory->counts[count * VERDICT_LANES + x % VERDICT_LANES],
                                counts[count]);
}

VERDICT_KERNELS(VLP_KERNEL_DECLARE)

#endif
