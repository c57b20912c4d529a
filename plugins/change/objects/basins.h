/* Parts the marked pixels of a view at the necks between its peaks, so that things which only touch
 * stay apart. */
#pragma once

#include <stdint.h>

enum { NO_BASIN = -1 };

/* Gives each pixel above `least` the index of its peak, and the others NO_BASIN. The values reach
 * up to 1. `order` is scratch, one for each pixel. */
void basins_find(const float *values, int width, int height, float least, int32_t *peaks,
                 int32_t *order);
