/* What the search takes from a photograph on the CPU: its grey, and what lies under a keypoint. */
#pragma once

#include <voxloupe/data.h>

/* Row `y` of the photograph, reduced by a whole factor to `width` pixels. Transparent pixels and
 * those that are no numbers are black. */
void grey_row(const vlp_array *photograph, int shrink, int y, int width, uint16_t *row);

/* Both take places in the photograph's own pixels. This says whether a mask comes within `reach`,
 * so that its edge may have made the keypoint. */
bool is_near_mask(const vlp_array *photograph, float x, float y, float reach);
void colour_at(const vlp_array *photograph, float x, float y, uint8_t colour[3]);
