/* Draws the cameras of the open sets of views in a scene. */
#include "app/viewer/state.h"

static const double SIZE = 0.06; /* a frustum's length, in radii of the scene */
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

void vlp_frusta_draw(const vlp_viewer *viewer, const vlp_camera *eye) {
    const vlp_scene_view *view = &viewer->scene_view;
    size_t sets = 0;
    for (guint index = 0; index < viewer->layers.list->len; index++) {
        const vlp_layer *layer = vlp_layers_at(&viewer->layers, index);
        const vlp_views *views = layer->value->views;
        if (!views)
            continue;
        const uint32_t colour = COLOURS[sets++ % G_N_ELEMENTS(COLOURS)];
        g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double[3]));
        for (size_t item = 0; layer->visible && item < views->list->len; item++)
            append_frustum(&vlp_views_at(views, item)->camera, SIZE * view->shown.orbit.radius,
                           ends);
        vlp_painter_lines(&viewer->painter, eye, &view->depth, ends, colour);
    }
}
