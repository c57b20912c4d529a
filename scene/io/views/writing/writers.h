/* The formats in which sets of views are written. Errors name the file. */
#pragma once

#include "scene/cameras/views.h"
#include "scene/io/staging.h"

/* `ties` have been checked, or have no data. */
bool vlp_colmap_write(vlp_staging *staging, const char *folder, const vlp_views *views,
                      const vlp_marks *ties, GError **error);
bool vlp_transforms_write(vlp_staging *staging, const char *path, const vlp_views *views,
                          GError **error);
/* Whether the view has a depth image that a transforms.json can describe. */
bool vlp_transforms_holds_depth(const vlp_view *view);
