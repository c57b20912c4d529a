/* A set of posed photographs. It holds cameras and paths; pixels are read on demand. */
#ifndef VLP_SCENE_VIEWS_H
#define VLP_SCENE_VIEWS_H

#include "scene/error.h"

#include <voxloupe/data.h>

typedef struct vlp_view {
    char *name; /* the image's file name */
    char *path; /* NULL for a camera with no photograph */
    vlp_camera camera;
} vlp_view;

typedef struct vlp_views {
    GArray *list;        /* of vlp_view */
    GPtrArray *warnings; /* of text, from reading */
} vlp_views;

vlp_views *vlp_views_new(void);
void vlp_views_free(vlp_views *views);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_views, vlp_views_free)

void vlp_views_add(vlp_views *views, const char *name, const char *path, const vlp_camera *camera);

/* Adds copies of `more`, with absolute paths. One that shows an earlier view's photograph takes its
 * place. */
void vlp_views_merge(vlp_views *views, const vlp_views *more);

static inline const vlp_view *vlp_views_at(const vlp_views *views, size_t index) {
    return &g_array_index(views->list, vlp_view, index);
}

/* Globs on image names; either may be NULL. */
typedef struct vlp_view_filter {
    const char *only, *except;
} vlp_view_filter;

bool vlp_view_filter_passes(vlp_view_filter filter, const char *name);

#endif
