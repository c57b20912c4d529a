/* A set of photographs, posed or bare. It holds cameras and paths; pixels are read on demand. */
#pragma once

#include "scene/cameras/datum.h"
#include "scene/cameras/marks.h"

typedef struct vlp_view {
    char *name; /* the image's file name, after any folders that its set gives it */
    char *path; /* NULL for a camera with no photograph, which may still have a depth image */
    uint32_t checksum; /* of that file when a scene learnt from it; else 0 */
    vlp_camera camera;
    char *depth_path;   /* NULL if it has no depth image */
    double depth_scale; /* world units for each unit of that image */
    /* Of width 0 if the depth image is registered to the photograph. Else a pinhole, as is
     * `camera`. */
    vlp_camera depth_camera;
    char *mask_path;    /* NULL if it has no mask; else zeros there hide the photograph's pixels */
    bool mask_inverted; /* it is the mask's other pixels that hide them */
    uint32_t record;    /* its place among the images of its set's `model` */
} vlp_view;

typedef struct vlp_views {
    GArray *list;        /* of vlp_view */
    GPtrArray *warnings; /* of text, from reading */
    GPtrArray *files;    /* of paths: its other files, such as the images of views left out */
    const char *format;  /* these three are set if it was read from camera files */
    char *source;        /* the file or folder that holds the cameras */
    size_t missing;      /* cameras left out for want of their photograph */
    vlp_datum datum;     /* of its poses or, if it is bare, of its positions and control */
    char *model;         /* the COLMAP file that may hold its tie points, or NULL */
    vlp_marks control;   /* of a bare set; with no data if it has none */
} vlp_views;

vlp_views *vlp_views_new(void);
void vlp_views_free(vlp_views *views);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_views, vlp_views_free)

void vlp_views_add(vlp_views *views, const char *name, const char *path, const vlp_camera *camera);

/* Adds a copy, with absolute paths. */
void vlp_views_append(vlp_views *views, const vlp_view *original);
/* The same for each of `more`. One that shows an earlier view's photograph takes its
 * place. */
void vlp_views_merge(vlp_views *views, const vlp_views *more);

static inline const vlp_view *vlp_views_at(const vlp_views *views, size_t index) {
    return &g_array_index(views->list, vlp_view, index);
}

static inline vlp_view *vlp_views_edit(vlp_views *views, size_t index) {
    return &g_array_index(views->list, vlp_view, index);
}

/* Whether it is photographs with no poses. `views` may be NULL. */
static inline bool vlp_views_are_bare(const vlp_views *views) {
    return views && views->list->len && vlp_views_at(views, 0)->camera.unknown & VLP_UNKNOWN_POSE;
}

/* The photograph, or else the depth image, or NULL. */
static inline const char *vlp_view_picture(const vlp_view *view) {
    return view->path ? view->path : view->depth_path;
}

/* A key that tells a view with no file from others. */
char *vlp_view_name_and_pose(const vlp_view *view);
/* That of a bare photograph. `focal` is in pixels, or 0 if it is not known. */
vlp_camera vlp_bare_camera(int32_t width, int32_t height, double focal);

size_t vlp_views_count_depths(const vlp_views *views);
size_t vlp_views_count_masks(const vlp_views *views);
/* Sets the `device` of posed views, alike where they differ only in pose. */
void vlp_views_number_lenses(vlp_views *views);

/* What the user asks of a set. */
typedef struct vlp_view_filter {
    const char *only, *except; /* globs on image names, with or without their folders; or NULL */
    double depth_scale;        /* for every depth image, or 0 to leave it to the files */
    double disparity_scale;    /* steps in a pixel, for every integer disparity; or 0 likewise */
    const char *masks;         /* a folder of masks for the photographs, or NULL */
    bool masks_shared;         /* with other sets, so that it may hold none for this one */
    /* The rest concerns bare photographs. */
    const char *positions, *control; /* files, or NULL */
    bool ignores_cameras; /* a folder is taken for its photographs, even if it has some */
} vlp_view_filter;

/* The copy owns its text, and its paths are absolute. Only a copy may be cleared. */
vlp_view_filter vlp_view_filter_copy(vlp_view_filter filter);
/* This one keeps its paths as they were typed. */
vlp_view_filter vlp_view_filter_copy_typed(vlp_view_filter filter);
void vlp_view_filter_clear(vlp_view_filter *filter);
/* Takes the positions and the control from a copy. */
void vlp_view_filter_drop_survey(vlp_view_filter *filter);
bool vlp_view_filter_passes(vlp_view_filter filter, const char *name);
