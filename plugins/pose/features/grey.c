#include "grey.h"

#include <voxloupe/kernel/photograph.h>

static float within_white(float value) {
    return value > 0 ? vlp_minf(value, 1) : 0;
}

static void grey_row_of_any(const vlp_array *photograph, int shrink, int y, int width,
                            uint16_t *row) {
    const vlp_photograph format = vlp_photograph_of(&photograph->shape);
    for (int x = 0; x < width; x++) {
        float sum = 0;
        for (int down = y * shrink; down < (y + 1) * shrink; down++)
            for (int across = x * shrink; across < (x + 1) * shrink; across++) {
                const size_t pixel = (size_t)(down * photograph->shape.extent[1] + across);
                if (vlp_photograph_known(format, photograph->data, pixel))
                    sum += within_white(vlp_photograph_grey(format, photograph->data, pixel));
            }
        row[x] = (uint16_t)(int)(sum * 65535 / (float)(shrink * shrink));
    }
}

void grey_row(const vlp_array *photograph, int shrink, int y, int width, uint16_t *row) {
    const vlp_shape *shape = &photograph->shape;
    if (shrink > 1 || shape->type != VLP_U8 || shape->channels != 3) {
        grey_row_of_any(photograph, shrink, y, width, row);
        return;
    }
    /* The weights of vlp_grey_of, which here add up to 65535 / 255. */
    const uint8_t *rgb = (const uint8_t *)photograph->data + y * shape->extent[1] * 3;
    for (int x = 0; x < width; x++, rgb += 3)
        row[x] = (uint16_t)(77 * rgb[0] + 151 * rgb[1] + 29 * rgb[2]);
}

static size_t pixel_at(const vlp_array *photograph, float x, float y) {
    const int64_t *extent = photograph->shape.extent;
    return (size_t)(vlp_clamp((int)y, 0, (int)extent[0] - 1) * extent[1] +
                    vlp_clamp((int)x, 0, (int)extent[1] - 1));
}

bool is_near_mask(const vlp_array *photograph, float x, float y, float reach) {
    const vlp_photograph format = vlp_photograph_of(&photograph->shape);
    for (int down = -1; format.channels % 2 == 0 && down <= 1; down++)
        for (int across = -1; across <= 1; across++)
            if (!vlp_photograph_known(
                    format, photograph->data,
                    pixel_at(photograph, x + (float)across * reach, y + (float)down * reach)))
                return true;
    return false;
}

void colour_at(const vlp_array *photograph, float x, float y, uint8_t colour[3]) {
    const vlp_photograph format = vlp_photograph_of(&photograph->shape);
    const size_t pixel = pixel_at(photograph, x, y);
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (uint8_t)lrintf(
            255 * within_white(vlp_photograph_colour(format, photograph->data, pixel, channel)));
}
