/* The formats of sets of views. */
#pragma once

#include "scene/io/views/reading/private.h"

/* Each format says whether a path holds it, and reads it from there. */
bool vlp_colmap_is_in(const char *folder);
bool vlp_colmap_read(vlp_view_reading *reading, const char *folder, GError **error);
/* The paths of the models in a folder's numbered folders. */
GPtrArray *vlp_colmap_models_in(const char *folder);
/* Reads the one of those with the most images, which becomes the source. */
bool vlp_colmap_read_largest(vlp_view_reading *reading, const char *folder, GError **error);
/* The member that holds the datum, and marks a file that Voxloupe wrote. */
#define VLP_TRANSFORMS_KEY "voxloupe"
bool vlp_transforms_is_in(const char *path);
bool vlp_transforms_read(vlp_view_reading *reading, const char *path, GError **error);
bool vlp_middlebury_is_in(const char *path);
bool vlp_middlebury_read(vlp_view_reading *reading, const char *path, GError **error);
bool vlp_llff_read(vlp_view_reading *reading, const char *path, GError **error);
bool vlp_rgbd_is_in(const char *folder);
bool vlp_rgbd_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_scannet_is_in(const char *folder);
bool vlp_scannet_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_tum_is_in(const char *folder);
bool vlp_tum_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_replica_is_in(const char *folder);
bool vlp_replica_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_cameras_beside_are_in(const char *folder);
bool vlp_cameras_beside_read(vlp_view_reading *reading, const char *folder, GError **error);
/* A folder of camera files, whose images are in a folder beside it. */
bool vlp_camera_folder_is(const char *folder);
bool vlp_camera_folder_read(vlp_view_reading *reading, const char *folder, GError **error);
