/* AD-Census on the CPU: a pipeline, and the kernels that it may be run with. */
#ifndef STEREO_ADCENSUS_H
#define STEREO_ADCENSUS_H

#include "work.h"

#include <voxloupe/parallel.h>

/* Columns go in bundles, so that each visit to a row of a volume uses a run of memory. */
enum { STEREO_BUNDLE = 8 };

/* Neighbouring rows (STEREO_ACROSS) or columns (STEREO_DOWN). */
typedef struct stereo_lines {
    int axis, first, count;
} stereo_lines;

typedef struct stereo_point {
    int x, y;
} stereo_point;

/* Every table gives the same values at the levels below `settings.levels`. `scratch` holds
 * stereo_scratch_bytes and is aligned to 64. */
typedef struct stereo_kernels {
    /* The census, crosses and edges of a row. */
    void (*describe)(const stereo_work *work, int y);
    void (*match)(const stereo_work *work, int y, void *scratch);
    /* Replaces each cost by the mean over the pixel's arms along the lines. */
    void (*aggregate)(const stereo_work *work, stereo_lines lines, void *scratch);
    /* Both paths along the lines. Those of the columns set the sums, those of the rows add. */
    void (*scan)(const stereo_work *work, stereo_lines lines, void *scratch);
    void (*choose)(const stereo_work *work, int y);
    /* One round of voting in a row. */
    void (*vote)(const stereo_work *work, int y);
} stereo_kernels;

extern const stereo_kernels STEREO_REFERENCE;
/* NULL where the processor has no AVX2. */
const stereo_kernels *stereo_avx2_kernels(void);

size_t stereo_scratch_bytes(const stereo_work *work);
/* `scratch` holds that many bytes for each of the team's threads. False if it was cancelled. */
bool stereo_match_cpu(const stereo_work *work, const stereo_kernels *kernels, const vlp_team *team,
                      void *scratch);

static inline int stereo_line_length(const stereo_work *work, int axis) {
    return axis == STEREO_ACROSS ? work->width : work->height;
}

static inline stereo_point stereo_line_point(stereo_lines lines, int line, int position) {
    return lines.axis == STEREO_ACROSS ? (stereo_point){position, lines.first + line}
                                       : (stereo_point){lines.first + line, position};
}

static inline size_t stereo_cell(const stereo_work *work, stereo_point point) {
    return stereo_pixel(work, point.x, point.y) * (size_t)work->stride;
}

/* A power of two that holds the running sums from the start of an arm to the end of the other. */
static inline int stereo_ring_size(const stereo_work *work) {
    int size = 2;
    while (size < 2 * work->settings.arm_length + 2)
        size *= 2;
    return size;
}

#endif
