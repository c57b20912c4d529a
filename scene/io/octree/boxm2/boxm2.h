/* VXL's BOXM2 scenes and camera files; docs/files.md has the details. Errors name the file. */
#pragma once

#include "scene/cameras/views.h"
#include "scene/io/staging.h"
#include "scene/octree/octree.h"

/* The XML file that `path` is, or that the folder `path` holds. NULL if it seems to be no scene. */
char *vlp_boxm2_scene_find(const char *path);
/* Reads the XML. Blocks are read and validated on demand. */
vlp_scene *vlp_boxm2_scene_read(const char *path, GError **error);
/* The folder of its blocks' files, or NULL if the scene is of another format. */
const char *vlp_boxm2_block_folder(const vlp_scene *scene);
/* Whether a scene may be written at `path`. Block files are named by their ids alone, so two scenes
 * cannot share a folder. */
bool vlp_boxm2_folder_check(const char *path, GError **error);
/* Writes version 2: the XML at `path` and the blocks beside it. */
bool vlp_boxm2_scene_write(vlp_staging *staging, const char *path, const vlp_scene *scene,
                           GError **error);

bool vlp_boxm2_camera_write(vlp_staging *staging, const char *path, const vlp_camera *camera,
                            GError **error);
