/* Turns any array into the bytes that the transform reads. */
#ifndef EDT_MASK_H
#define EDT_MASK_H

#include <voxloupe/parallel.h>

/* Writes 0 for each element that is black or transparent, and 1 for the others. An element is
 * black if no colour channel is further from 0 than `threshold`. False if it was cancelled. */
bool edt_mask_of(const vlp_array *array, double threshold, const vlp_team *team, vlp_stage stage,
                 uint8_t *mask);

#endif
