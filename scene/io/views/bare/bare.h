/* A folder of photographs with no cameras. Each gets what its EXIF says. */
#pragma once

#include "scene/io/views/reading/private.h"

/* The paths of the photographs in the folder or in its images/. With `deep`, and if there are none,
 * those of the folders in it. */
GPtrArray *vlp_bare_list(const char *folder, bool deep);
bool vlp_bare_read(vlp_view_reading *reading, const char *folder, GError **error);
