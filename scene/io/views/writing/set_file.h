/* Writes a set of views: as a transforms.json under a name that ends in .json, and else as a folder
 * with a COLMAP model. Neither holds the photographs. Errors name the file. */
#pragma once

#include "scene/cameras/views.h"
#include "scene/io/staging.h"

/* Cameras are costly to make again, so this refuses to replace any that Voxloupe did not write. */
bool vlp_set_path_check(const char *path, GError **error);
/* The files that would be written, ending with NULL. */
GStrv vlp_set_path_files(const char *path);
/* Whether that format has room for tie points. */
bool vlp_set_path_holds_ties(const char *path);
/* What of the set that format leaves out, as warnings. */
GPtrArray *vlp_set_losses(const char *path, const vlp_views *views);
/* Its lenses must be numbered. `ties` have been checked, or have no data. */
bool vlp_set_write(vlp_staging *staging, const char *path, const vlp_views *views,
                   const vlp_marks *ties, GError **error);
