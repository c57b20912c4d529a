/* Turns any array into the bytes that the transform reads. */
#ifndef EDT_MASK_H
#define EDT_MASK_H

#include <voxloupe/parallel.h>

/* Writes 0 for each element with no colour further from 0 than `threshold`, and 1 for the others.
 * In an image with clear pixels, alpha decides instead. False if it was cancelled. */
bool edt_mask_of(const vlp_array *array, double threshold, const vlp_team *team, vlp_stage stage,
                 uint8_t *mask);

#endif
