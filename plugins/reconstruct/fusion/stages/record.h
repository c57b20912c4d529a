/* Packs each cell into what a scene stores of it: density, colour and deviation as YUV, and
 * weight. */
#pragma once

#include "exposure.h"

#include <voxloupe/kernel/colour.h>

/* A cell with less fill is stored as empty. */
#define LEAST_FILL 0.02F
/* Squared residuals are small, so they are summed times this. */
#define SQUARES_SCALE 16.0F

/* YUV without the 0.5 in u and v, so that it is linear and applies to residuals too. */
VLP_FUNCTION vlp_vec yuv_difference(vlp_vec rgb) {
    const float y = vlp_vec_dot(rgb, vlp_vec_of(0.299F, 0.587F, 0.114F));
    return vlp_vec_of(y, (rgb.z - y) / VLP_U_SPAN, (rgb.x - y) / VLP_V_SPAN);
}

/* Over the cells, after a measuring pass. */
VLP_FUNCTION void fusion_record(const fusion_constants *constants, const fusion_memory *memory,
                                int x, int y, int z) {
    (void)constants, (void)y, (void)z;
    const cell_value cell = memory->values[x];
    const cell_sums sums = memory->sums[x];
    const float weight = vlp_maxf((float)sums.weight / SUM_SCALE, 0),
                support = memory->histories[x].support;
    const bool is_dense = cell.fill > LEAST_FILL;
    /* A guess that learning has emptied is again what the views saw of it. */
    const float seen = support < 0 && !is_dense ? -1 - support : support;
    cell_record record = {
        0, {0, 128, 128}, {0, 0, 0}, (uint16_t)(seen > 0 ? vlp_minf(1 + seen, 65535) : 0)};
    if (is_dense) {
        const vlp_vec yuv = yuv_difference(cell.colour);
        const float means[3] = {yuv.x, yuv.y + 0.5F, yuv.z + 0.5F};
        record.optical_depth = optical_depth(cell.fill);
        for (int channel = 0; channel < 3; channel++) {
            /* One imagined ray, off by a tenth, keeps a cell that few rays met from being sure. */
            const float squares =
                vlp_maxf((float)sums.colour[channel], 0) / (SQUARES_SCALE * SUM_SCALE);
            record.means[channel] = to_byte(means[channel]);
            record.deviations[channel] =
                to_byte(vlp_maxf(vlp_sqrt((squares + 0.01F) / (weight + 1)), 0.01F));
        }
    }
    memory->records[x] = record;
}
