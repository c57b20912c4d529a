/* What a surveyor adds to bare photographs. Errors name the file. */
#pragma once

#include "scene/io/views/reading/private.h"

#define VLP_CONTROL_FILE "gcp_list.txt"

/* Lines of a photograph's name and its camera's x, y and z in metres. */
bool vlp_positions_read(vlp_view_reading *reading, const char *path, GError **error);
/* OpenDroneMap's list. It anchors the set, unless none of its photographs sees a point. */
bool vlp_control_read(vlp_view_reading *reading, const char *path, GError **error);
