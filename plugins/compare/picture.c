#include "picture.h"

/* Cold passes bad-2 and warm fails it, which needs no telling of red from green. */
static const uint32_t GRADES[COMPARE_THRESHOLDS + 1] = {0x24408E, 0x3F7FC4, 0x9CCBE8, 0xFFB347,
                                                        0xE0301E};
static const uint32_t HOLE = 0xFFFFFF, NOT_SCORED = 0x000000;

static uint32_t colour_at(const compare_maps *maps, size_t pixel) {
    if (isnan(maps->truth[pixel]))
        return NOT_SCORED;
    return isnan(maps->result[pixel]) ? HOLE : GRADES[compare_grade(compare_error(maps, pixel))];
}

void compare_paint(const compare_maps *maps, uint8_t *rgb) {
    for (size_t pixel = 0; pixel < maps->count; pixel++) {
        const uint32_t colour = colour_at(maps, pixel);
        for (size_t channel = 0; channel < 3; channel++)
            rgb[3 * pixel + channel] = (uint8_t)(colour >> (16 - 8 * channel));
    }
}
