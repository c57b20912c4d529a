/* What views_file.c and the readers of the single formats share. */
#ifndef VLP_SCENE_IO_VIEWS_PRIVATE_H
#define VLP_SCENE_IO_VIEWS_PRIVATE_H

#include "scene/io/text.h"
#include "scene/io/views_file.h"
#include "scene/pose.h"

enum { VLP_MAX_CAMERA_SIDE = 1 << 20 };

/* Things that earn one warning between them. */
typedef struct vlp_tally {
    size_t count;
    char *first;
} vlp_tally;

void vlp_tally_add(vlp_tally *tally, const char *example);

typedef struct vlp_view_reading {
    vlp_views *views;
    vlp_view_filter filter;
    const char *lone; /* the file's name, if the user named one view's image or camera */
    size_t filtered;  /* out, by --only and --except */
    vlp_tally missing, unposed, resized, off_centre, missing_depths;
} vlp_view_reading;

void vlp_view_reading_clear(vlp_view_reading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_view_reading, vlp_view_reading_clear)

/* Whether the view passes the filter and its photograph exists. Counts those that do not. */
bool vlp_view_wanted(vlp_view_reading *reading, const char *name, const char *path);
/* Adds a copy. A camera of width 0 takes its image's size, and any other is scaled to it. */
bool vlp_view_take(vlp_view_reading *reading, const vlp_view *view, GError **error);
/* Turns the tallies into warnings, and refuses an empty set. */
bool vlp_view_reading_finish(vlp_view_reading *reading, GError **error);

/* Where an image lies that a camera file in `folder` lists, perhaps with Windows' separators. */
char *vlp_listed_path(const char *folder, const char *listed);
/* Its name as a view, which cannot lead an output path out of its folder. */
char *vlp_listed_name(const char *listed);
char *vlp_folder_parent(const char *folder);
/* Sets the camera's width and height from an image's header. */
bool vlp_camera_size_read(vlp_camera *camera, const char *image_path, GError **error);
bool vlp_camera_size_set(vlp_camera *camera, double width, double height, GError **error);

/* Each format says whether a path holds it, and reads it from there. */
bool vlp_colmap_is_in(const char *folder);
bool vlp_colmap_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_transforms_is_in(const char *path);
bool vlp_transforms_read(vlp_view_reading *reading, const char *path, GError **error);
bool vlp_middlebury_is_in(const char *path);
bool vlp_middlebury_read(vlp_view_reading *reading, const char *path, GError **error);
bool vlp_rgbd_is_in(const char *folder);
bool vlp_rgbd_read(vlp_view_reading *reading, const char *folder, GError **error);
bool vlp_cameras_beside_are_in(const char *folder);
bool vlp_cameras_beside_read(vlp_view_reading *reading, const char *folder, GError **error);

#endif
