/* The cameras, images and points of a COLMAP model, in text or binary. Errors name the file. */
#pragma once

#include "scene/cameras/views.h"

/* Adds each image under the name that the model gives it, with no path. */
bool vlp_colmap_model_read(const char *folder, bool binary, vlp_views *listed, GError **error);
/* The points of the set's `model`, as its views see them. Clear them even after an error. */
bool vlp_colmap_ties_read(const vlp_views *views, vlp_marks *ties, GError **error);
/* The simplest of COLMAP's usual models that holds the lens, but for its skew. Gives its number,
 * and how many `parameters` it has. */
uint32_t vlp_colmap_lens_of(const vlp_camera *camera, double parameters[12], size_t *count);
/* False unless the camera model of this name is read. */
bool vlp_colmap_lens_find(const char *name, vlp_lens_model *lens);
