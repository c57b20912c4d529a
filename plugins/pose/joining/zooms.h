/* Photographs of one size with no EXIF are taken to share a lens, until they show other zooms. */
#pragma once

#include "../model/refinement.h"

/* The lens for a view that was posed with a focal length of its own: one of its device that has
 * about that length, or else a new one. */
int32_t lens_of_zoom(sparse_model *model, int32_t own, const vlp_camera *found);

/* Gives a view its device's first lens back if its own zoom has turned out to be the same. */
void zooms_unite(sparse_model *model);

/* Zooms that differ only a little go unnoticed as views join, and bend the model. So this tries a
 * focal length for each view, and keeps them if they fit far better. Gives whether it did. */
bool zooms_separate(sparse_model *model, lens_freedom freedom);
