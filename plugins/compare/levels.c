#include "levels.h"

#include <math.h>

compare_levels compare_levels_survey(const float *map, size_t count) {
    compare_levels levels = {0};
    for (size_t pixel = 0; pixel < count; pixel++) {
        const float level = map[pixel];
        if (!isfinite(level)) {
            levels.has_unknown = true;
        } else if (level != 0) {
            levels.graded |= level < 0 || (levels.most > 0 && level != levels.most);
            levels.least = fminf(levels.least, level);
            levels.most = fmaxf(levels.most, level);
        }
    }
    return levels;
}

bool compare_is_soft_mask(const float *map, size_t count) {
    size_t black = 0, white = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        black += map[pixel] < COMPARE_DARKEST_GREY;
        white += map[pixel] >= COMPARE_DARKEST_WHITE;
    }
    const size_t grey = count - black - white;
    return black > grey && white > grey;
}

static double alpha_at(const vlp_array *image, size_t pixel) {
    return vlp_array_get(image, (pixel + 1) * (size_t)image->shape.channels - 1);
}

void compare_apply_alpha(const vlp_array *image, float *flattened) {
    if (image->shape.channels % 2)
        return;
    const size_t count = vlp_shape_count(&image->shape) / (size_t)image->shape.channels;
    double faintest = INFINITY, fullest = 0;
    bool only_black = true;
    for (size_t pixel = 0; pixel < count; pixel++) {
        const double alpha = alpha_at(image, pixel);
        faintest = fmin(faintest, alpha);
        fullest = fmax(fullest, alpha);
        only_black &= alpha == 0 || flattened[pixel] == 0;
    }
    for (size_t pixel = 0; faintest == 0 && pixel < count; pixel++) {
        const double alpha = alpha_at(image, pixel);
        flattened[pixel] = (float)(only_black ? alpha : flattened[pixel] * alpha / fullest);
    }
}

void compare_binarise(float *map, size_t count, float cut) {
    for (size_t pixel = 0; pixel < count; pixel++)
        map[pixel] = isfinite(map[pixel]) ? (float)(map[pixel] > cut) : NAN;
}
