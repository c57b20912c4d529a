#include "prepare.h"

#include <math.h>

void compare_flatten(const vlp_array *image, float *numbers) {
    const size_t channels = (size_t)image->shape.channels, colours = channels < 3 ? 1 : 3;
    const size_t count = vlp_shape_count(&image->shape) / channels;
    for (size_t pixel = 0; pixel < count; pixel++) {
        numbers[pixel] = NAN;
        for (size_t colour = 0; colour < colours; colour++)
            numbers[pixel] =
                fmaxf(numbers[pixel], (float)vlp_array_get(image, pixel * channels + colour));
    }
}

bool compare_is_grey(const vlp_array *image, const float *flattened) {
    const size_t channels = (size_t)image->shape.channels, count = vlp_shape_count(&image->shape);
    for (size_t index = 0; channels >= 3 && index < count; index++)
        if (index % channels < 3 &&
            (float)vlp_array_get(image, index) < flattened[index / channels])
            return false;
    return true;
}

void compare_decode(float *map, size_t count, float scale, bool zero_is_unknown) {
    for (size_t pixel = 0; pixel < count; pixel++) {
        const bool known = isfinite(map[pixel]) && !(zero_is_unknown && map[pixel] == 0);
        map[pixel] = known ? map[pixel] / scale : NAN;
    }
}

/* Of two levels above black the dimmer marks occlusions. More than two are labels of regions. */
static float dimmest_scored(const float *mask, size_t count) {
    float dimmest = INFINITY, brightest = 0;
    for (size_t pixel = 0; pixel < count; pixel++)
        if (mask[pixel] > 0) {
            dimmest = fminf(dimmest, mask[pixel]);
            brightest = fmaxf(brightest, mask[pixel]);
        }
    for (size_t pixel = 0; pixel < count; pixel++)
        if (mask[pixel] > dimmest && mask[pixel] < brightest)
            return dimmest;
    return fmaxf(dimmest, brightest);
}

void compare_apply_mask(const float *mask, size_t count, float *truth) {
    const float level = dimmest_scored(mask, count);
    for (size_t pixel = 0; pixel < count; pixel++)
        truth[pixel] = mask[pixel] >= level ? truth[pixel] : NAN;
}

void compare_fill_row(float *row, size_t width) {
    for (size_t start = 0, end = 0; start < width; start = ++end) {
        while (end < width && isnan(row[end]))
            end++;
        const float filling = fminf(start ? row[start - 1] : NAN, end < width ? row[end] : NAN);
        for (size_t x = start; x < end; x++)
            row[x] = filling;
    }
}
