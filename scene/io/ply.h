/* Point clouds as binary PLY. Errors name the file. */
#ifndef VLP_SCENE_IO_PLY_H
#define VLP_SCENE_IO_PLY_H

#include "scene/array.h"
#include "scene/io/staging.h"

/* The arrays are the parts of VLP_POINTS; `colours` may be NULL. */
bool vlp_ply_write_points(vlp_staging *staging, const char *path, const vlp_array *positions,
                          const vlp_array *colours, GError **error);

#endif
