/* From the images' samples to colour, grey and the extent of black borders. Like the other stages
 * in this folder, it works a pixel at a time and compiles as C and as CUDA. */
#pragma once

#include "work.h"

/* Black that runs along this much of an image's side is a border, and not something black. */
enum { STEREO_BORDER_LENGTH = 16 };

/* A sample of any type, scaled to run from 0 to 65535. NaN is black. */
VLP_FUNCTION uint32_t stereo_sample(const vlp_array *image, size_t index) {
    const void *data = image->data;
    if (image->shape.type == VLP_U8)
        return 257U * ((const uint8_t *)data)[index];
    if (image->shape.type == VLP_U16)
        return ((const uint16_t *)data)[index];
    const float stored = ((const float *)data)[index];
    return stored > 0 ? (uint32_t)rintf(vlp_minf(stored * 65535, 65535)) : 0;
}

VLP_FUNCTION void stereo_add_pixel(const vlp_array *image, int x, int y, uint32_t rgb[3]) {
    const size_t channels = (size_t)image->shape.channels, step = channels >= 3;
    const size_t pixel = (size_t)y * (size_t)image->shape.extent[1] + (size_t)x;
    for (size_t channel = 0; channel < 3; channel++)
        rgb[channel] += stereo_sample(image, pixel * channels + channel * step);
}

/* At a pixel of the image itself, which may be larger than the work. */
VLP_FUNCTION bool stereo_is_transparent(const vlp_array *image, int x, int y) {
    const size_t channels = (size_t)image->shape.channels;
    const size_t pixel = (size_t)y * (size_t)image->shape.extent[1] + (size_t)x;
    return channels % 2 == 0 && stereo_sample(image, (pixel + 1) * channels - 1) < 0x8000;
}

/* The number of black pixels from (x, y) on, up to `most`. Transparent pixels count as black. */
VLP_FUNCTION int stereo_black_run(const vlp_array *image, int x, int y, int dx, int dy, int most) {
    const int64_t *extent = image->shape.extent;
    uint32_t rgb[3] = {0, 0, 0};
    int length = 0;
    for (; length < most && x >= 0 && y >= 0 && x < extent[1] && y < extent[0];
         length++, x += dx, y += dy) {
        if (!stereo_is_transparent(image, x, y))
            stereo_add_pixel(image, x, y, rgb);
        if (rgb[0] | rgb[1] | rgb[2])
            break;
    }
    return length;
}

/* How deep the border is, going in from a pixel on a side. */
VLP_FUNCTION int stereo_border(const vlp_array *image, int x, int y, int dx, int dy) {
    const int one_way = stereo_black_run(image, x, y, dy, dx, STEREO_BORDER_LENGTH);
    if (!one_way || one_way + stereo_black_run(image, x, y, -dy, -dx, STEREO_BORDER_LENGTH) <=
                        STEREO_BORDER_LENGTH)
        return 0;
    return stereo_black_run(image, x, y, dx, dy, INT32_MAX);
}

/* Sets one span. The indices below the width are columns; then come the rows, left and right in
 * turn. */
VLP_FUNCTION void stereo_find_borders(const stereo_work *work, int index) {
    const int line = index - work->width, side = line < 0 ? STEREO_LEFT : line % 2;
    const vlp_array *image = &work->images[side];
    const int width = (int)image->shape.extent[1], height = (int)image->shape.extent[0];
    const int shrink = work->shrink;
    if (line < 0) {
        const stereo_span rows = {stereo_border(image, index * shrink, 0, 0, 1),
                                  height - stereo_border(image, index * shrink, height - 1, 0, -1)};
        work->column_spans[index] = rows;
    } else {
        const int y = work->top + line / 2 * shrink;
        const stereo_span columns = {(stereo_border(image, 0, y, 1, 0) + shrink - 1) / shrink,
                                     (width - stereo_border(image, width - 1, y, -1, 0)) / shrink};
        work->row_spans[side][line / 2] = columns;
    }
}

VLP_FUNCTION bool stereo_hides(const stereo_work *work, int side, int x, int y) {
    return stereo_is_transparent(&work->images[side], x * work->shrink,
                                 work->top + y * work->shrink);
}

/* Whether the left image shows nothing at a pixel: it is transparent, or in a black border. */
VLP_FUNCTION bool stereo_is_blank(const stereo_work *work, int x, int y) {
    return !stereo_within(work->row_spans[STEREO_LEFT][y], x) ||
           !stereo_within(work->column_spans[x], work->top + y * work->shrink) ||
           stereo_hides(work, STEREO_LEFT, x, y);
}

/* `shrink` is the work's, as a constant where it can be. Its square times 65535 fits 32 bits. */
VLP_FUNCTION void stereo_unpack_square(const stereo_work *work, int x, int y, int shrink) {
    const size_t pixel = stereo_pixel(work, x, y);
    /* Unless both images have colour, both are matched as grey. */
    const bool in_colour = work->images[STEREO_LEFT].shape.channels >= 3 &&
                           work->images[STEREO_RIGHT].shape.channels >= 3;
    for (int side = 0; side < 2; side++) {
        uint32_t rgb[3] = {0, 0, 0}, colour = 0;
        for (int row = 0; row < shrink; row++)
            for (int column = 0; column < shrink; column++)
                stereo_add_pixel(&work->images[side], x * shrink + column,
                                 work->top + y * shrink + row, rgb);
        for (int channel = 0; channel < 3; channel++)
            rgb[channel] /= (uint32_t)(shrink * shrink);
        const uint32_t grey = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
        for (int channel = 0; channel < 3; channel++)
            colour |= ((in_colour ? rgb[channel] : grey) + 128) / 257 << 8 * channel;
        work->colour[side][pixel] = colour;
        work->grey[side][pixel] = (uint16_t)(grey >> 1);
    }
    if (work->seen)
        work->seen[pixel] = false;
}

/* For two more columns than there are pixels. Those two find the borders of both images' rows, and
 * the first row finds those of the columns. */
VLP_FUNCTION void stereo_unpack(const stereo_work *work, int x, int y, int z) {
    (void)z;
    if (x < work->width && work->shrink == 1)
        stereo_unpack_square(work, x, y, 1);
    else if (x < work->width && work->shrink == 4)
        stereo_unpack_square(work, x, y, 4);
    else if (x < work->width)
        stereo_unpack_square(work, x, y, work->shrink);
    if (x >= work->width || y == 0)
        stereo_find_borders(work, x + 2 * y);
}
