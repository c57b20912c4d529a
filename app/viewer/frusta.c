/* Draws the cameras that a scene remembers, and those of the open sets of views. */
#include "app/viewer/state.h"

static const double SIZE = 0.06; /* a frustum's length, in radii of the scene */
/* In those lengths. A camera nearer to the eye would only draw lines across the picture. */
static const double CLEARANCE = 10;
static const uint32_t COLOURS[] = {0x7DB4FFC0, 0xFFC066C0, 0x8FE0A0C0};

static void corner_point(const vlp_camera *camera, int corner, double length, double point[3]) {
    const double down = ((corner / 2 ? camera->height : 0) - camera->cy) / camera->fy;
    const double column = corner == 1 || corner == 2 ? camera->width : 0;
    const double across = (column - camera->cx - camera->skew * down) / camera->fx;
    const double *axes = camera->rotation;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = camera->centre[axis] +
                      length * (across * axes[axis] + down * axes[3 + axis] + axes[6 + axis]);
}

static void append_frustum(const vlp_camera *camera, double length, GArray *ends) {
    for (int corner = 0; corner < 4; corner++) {
        double lines[4][3];
        memcpy(lines[0], camera->centre, sizeof lines[0]);
        corner_point(camera, corner, length, lines[1]);
        corner_point(camera, corner, length, lines[2]);
        corner_point(camera, (corner + 1) % 4, length, lines[3]);
        g_array_append_vals(ends, lines, 4);
    }
}

static bool is_at_eye(const vlp_camera *camera, const vlp_camera *eye, double length) {
    const double *a = camera->centre, *b = eye->centre;
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]) < CLEARANCE * length;
}

static void draw_set(const vlp_viewer *viewer, const vlp_views *views, size_t number,
                     const vlp_camera *eye) {
    const vlp_scene_view *view = &viewer->scene_view;
    const double length = SIZE * fmin(view->shown.orbit.radius, view->shown.orbit.distance / 2);
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double[3]));
    for (size_t item = 0; item < views->list->len; item++)
        if (!is_at_eye(&vlp_views_at(views, item)->camera, eye, length))
            append_frustum(&vlp_views_at(views, item)->camera, length, ends);
    vlp_painter_lines(&viewer->painter, eye, &view->depth, ends,
                      COLOURS[number % G_N_ELEMENTS(COLOURS)]);
}

void vlp_frusta_draw(const vlp_viewer *viewer, const vlp_layer *scene, const vlp_camera *eye) {
    /* The set that a scene was just made from already has a layer, with its own tick. */
    const vlp_layer *source = vlp_layers_find(&viewer->layers, scene->source);
    const vlp_value *remembered = scene->value->remembered;
    const bool has_own = remembered && !(source && source->value->views &&
                                         source->value->count == remembered->count);
    if (has_own && !scene->hides_cameras)
        draw_set(viewer, remembered->views, 0, eye);
    size_t sets = has_own;
    for (guint index = 0; index < viewer->layers.list->len; index++) {
        const vlp_layer *layer = vlp_layers_at(&viewer->layers, index);
        const bool hidden =
            !layer->visible || (layer == source && !has_own && scene->hides_cameras);
        if (layer->value->views && !hidden)
            draw_set(viewer, layer->value->views, sets, eye);
        sets += layer->value->views != NULL;
    }
}
