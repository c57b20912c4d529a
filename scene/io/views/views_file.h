/* Sets of views in files, recognised by content; docs/views.md has the formats. Errors name the
 * file. */
#pragma once

#include "scene/io/views/reading/parts.h"

/* Whether the path is a folder, or is named as camera files are. */
bool vlp_views_are_likely(const char *path);
/* Whether the folder has cameras in one of the formats. */
bool vlp_views_are_in(const char *folder);
/* Reads the cameras and the images' headers. The set that it gives is not empty. */
vlp_views *vlp_views_read(const char *path, vlp_view_filter filter, GError **error);
/* The same, but a folder of photographs with no cameras gives a bare set. */
vlp_views *vlp_views_or_photographs_read(const char *path, vlp_view_filter filter, GError **error);
/* Whether the set's files have tie points to read. */
bool vlp_views_have_ties(const vlp_views *views);
/* Clear them even after an error. */
bool vlp_views_read_ties(const vlp_views *views, vlp_marks *ties, GError **error);
