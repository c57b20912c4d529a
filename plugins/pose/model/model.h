/* A reconstruction while it grows: lenses, the views that are posed, and points with their tracks.
 * Errors are in pixels times the node's weight. */
#pragma once

#include "../adjust/bundle.h"
#include "../geometry/similarity.h"
#include "match_graph.h"

/* Why a view has no pose. */
typedef enum omission {
    OMITTED_FEW_POINTS,   /* it sees too few of the model's points */
    OMITTED_NO_AGREEMENT, /* no one pose explains enough of them */
    OMITTED_AMBIGUOUS,    /* two poses do */
    OMITTED_UNSTEADY,     /* they leave the pose loose */
    OMITTED_CONTRADICTED, /* most of its matches with posed views deny the pose */
    OMITTED_MISPLACED,    /* few points hold it, and its GPS position denies the pose */
    OMITTED_DAMAGED,
    OMITTED_NO_FEATURES,
    OMITTED_NO_MATCHES,
    OMITTED_ELSEWHERE, /* it matches only views of another group */
    OMISSIONS
} omission;

typedef struct model_lens {
    vlp_camera camera;   /* its pose means nothing */
    vlp_camera expected; /* as it was stated or guessed; `unknown` says how far to trust that */
    int32_t family;      /* the first lens of this device; the others are its other zooms */
    int32_t posed;       /* how many posed views use it */
} model_lens;

typedef struct model_view {
    const vlp_camera *given;
    camera_pose pose;
    place_prior prior;
    int32_t lens;
    bool is_posed;
    bool is_bridged; /* pairs posed it, as they do the first two; it may be in no longer track */
    omission omitted;
} model_view;

/* A place in the list is empty while its count is 0. */
typedef struct model_point {
    double place[3];
    int32_t head, count; /* of its nodes, of which each view has at most one */
} model_point;

/* Surveyed points, which are seen by hand and not through the graph. */
typedef struct model_control {
    int count;
    double (*places)[3];
    place_prior *priors;
    int32_t *starts;
    bundle_sighting *sightings; /* of posed views */
} model_control;

typedef struct sparse_model {
    workshop *shop;
    match_graph graph;
    int view_count;
    int fixed_count; /* the first so many views came posed, and stay as they are */
    int posed_count; /* of the others */
    model_view *views;
    int lens_count;
    model_lens *lenses;
    int point_count; /* no later place is in use */
    int next_point;  /* where the search for an empty place goes on */
    model_point *points;
    model_control control;
    double tolerance; /* the greatest error of a node in a track */
    double noise;     /* the standard deviation of an error along one axis */

    /* Work space. The flags are clear between calls. */
    int32_t *proposals;   /* for each node */
    int64_t *view_stamps; /* for each view */
    int64_t stamp;
    uint8_t *point_flags;
} sparse_model;

/* Some views, by their numbers. */
typedef struct view_group {
    const int32_t *list;
    int count;
} view_group;

/* Views of one device and size share a lens. The first `fixed_count` take their cameras as they
 * are. */
sparse_model model_make(workshop *shop, const view_list *views, const correspondences *found,
                        int fixed_count);

static inline const vlp_camera *lens_of_view(const sparse_model *model, int view) {
    return &model->lenses[model->views[view].lens].camera;
}

/* The square of a node's error if its point were at `place`. It is infinite behind the camera. */
static inline double node_error(const sparse_model *model, const graph_node *node,
                                const double place[3]) {
    double pixel[2];
    if (!project_point(lens_of_view(model, node->view), &model->views[node->view].pose, place,
                       pixel, NULL))
        return INFINITY;
    const double x = pixel[0] - node->x, y = pixel[1] - node->y;
    return (x * x + y * y) * node->weight * node->weight;
}

/* A node's unit ray in the world, if its view had this lens and pose. */
void node_ray(const graph_node *node, const vlp_camera *lens, const camera_pose *pose,
              double ray[3]);

/* Lists the posed views from `first` on, in the workshop's memory. */
view_group model_posed_views(const sparse_model *model, int first);

void model_pose_view(sparse_model *model, int view, const camera_pose *pose);
/* Takes a view's pose away, and its nodes from their points. */
void model_drop_view(sparse_model *model, int view);
/* Removes all points, and with `model_forget` the poses and all that was learned of the lenses. */
void model_clear_points(sparse_model *model);
void model_forget(sparse_model *model);

bool point_is_seen_by(const sparse_model *model, int32_t point, int view);

/* How many of a view's points have at least so many nodes. */
int points_of_view(const sparse_model *model, int view, int shortest);

/* Copies the views and lenses, for which `to` has room. */
void model_copy_cameras(sparse_model *to, const sparse_model *from);
/* A model with just that room. */
sparse_model model_for_cameras(const sparse_model *model);

/* An empty point, which must be given two nodes before the next is asked for. */
int32_t model_new_point(sparse_model *model, const double place[3]);
void model_attach(sparse_model *model, int32_t node, int32_t point);
/* These two may run on several threads, each with points of its own. `link` is the point's head or
 * the `next` of one of its nodes, and the node that it names is taken out. */
void model_detach(const sparse_model *model, model_point *point, int32_t *link);
void model_empty_point(const sparse_model *model, model_point *point);
/* Gives the nodes of `from` to `into`. False, and no change, if a view sees both. */
bool model_join_points(sparse_model *model, int32_t from, int32_t into);

/* The views' priors move too, and those of the control points do not. */
void model_move(sparse_model *model, const similarity *move);
