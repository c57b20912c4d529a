/* The errors as colours. The bands are those of the error rates, so pictures can be compared. */
#ifndef COMPARE_PICTURE_H
#define COMPARE_PICTURE_H

#include "score.h"

#include <stdint.h>

void compare_paint(const compare_maps *maps, uint8_t *rgb);

#endif
