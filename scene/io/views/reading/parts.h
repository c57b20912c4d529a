/* Reads the pictures of a view: its photograph, its depth image and its mask. */
#pragma once

#include "scene/array.h"
#include "scene/cameras/views.h"

/* Transparent where its mask hides it, and perhaps reduced as vlp_read_options says. Clear it even
 * after an error. */
bool vlp_view_photograph_read(const vlp_view *view, int least_side, size_t max_bytes,
                              vlp_array *array, GError **error);
/* VLP_F32 as the view's camera sees it, in world units. NaN where unknown: everywhere, if it has
 * none. */
bool vlp_view_depth_read(const vlp_view *view, size_t max_bytes, vlp_array *depth, GError **error);
/* The mask of a view that has one, in bytes and of any size. It is zero where the photograph is
 * hidden.
 */
bool vlp_view_mask_read(const vlp_view *view, size_t max_bytes, vlp_array *mask, GError **error);
