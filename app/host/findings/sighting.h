/* Where photographs show the rows of a table. */
#pragma once

#include "scene/cameras/views.h"
#include "scene/table.h"

/* In the pixels of a view as it is stored. */
typedef struct vlp_patch {
    double least[2], most[2];
} vlp_patch;

/* The view that the row names as its best, or else that of those it lists in which its box is most
 * prominent; or -1. */
int64_t vlp_row_best_view(const vlp_table *table, size_t row, const vlp_views *views);
/* False if the row does not list that view, or its box lies outside the picture. */
bool vlp_row_patch(const vlp_table *table, size_t row, const vlp_view *view, vlp_patch *patch);
/* The view of another set that shows the row's box much as a camera does, and where; or -1. */
int64_t vlp_row_like_view(const vlp_table *table, size_t row, const vlp_camera *like,
                          const vlp_views *views, vlp_patch *patch);
/* The patch with enough about it to tell where it is, within the picture. `aspect` is its width
 * over its height. */
vlp_patch vlp_patch_surroundings(vlp_patch patch, const vlp_camera *camera, double aspect);
