/* Brings the inputs to the form that is scored. */
#ifndef COMPARE_PREPARE_H
#define COMPARE_PREPARE_H

#include <voxloupe/data.h>

/* One number a pixel from U8, U16 or F32 samples: the brightest channel, alpha aside. */
void compare_flatten(const vlp_array *image, float *numbers);
bool compare_is_grey(const vlp_array *image, const float *flattened);
/* Divides by `scale`, and makes NaN of all that is unknown. */
void compare_decode(float *map, size_t count, float scale, bool zero_is_unknown);
/* Makes the truth unknown where the mask leaves it out. */
void compare_apply_mask(const float *mask, size_t count, float *truth);
/* Gives each hole the smaller of the values at its ends, which for disparity is the background. */
void compare_fill_row(float *row, size_t width);

#endif
