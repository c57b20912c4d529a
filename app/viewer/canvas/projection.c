#include "app/viewer/canvas/projection.h"

#include <voxloupe/lens.h>

enum { CURVE_STEPS = 24 };
static const double WIDEST_FISHEYE = 1.45; /* radians off the axis */

static vlp_projection projection_of(const vlp_canvas *canvas, const vlp_camera *camera,
                                    vlp_rect place, const char *name) {
    const double lens = vlp_lens_reach(camera),
                 beyond_picture =
                     2 * hypot(camera->width / camera->fx, camera->height / camera->fy);
    const double reach =
        camera->lens == VLP_FISHEYE ? tan(fmin(lens, WIDEST_FISHEYE)) : fmin(lens, beyond_picture);
    return (vlp_projection){camera, place, reach, canvas->window.zoom, name};
}

vlp_projection vlp_projection_in_3d(const vlp_canvas *canvas, const vlp_camera *eye) {
    return projection_of(canvas, eye, canvas->painter.canvas, NULL);
}

vlp_projection vlp_projection_of_photograph(const vlp_canvas *canvas, const vlp_layer *set,
                                            vlp_rect place) {
    const vlp_view *view = vlp_views_at(set->value->views, (size_t)set->position[VLP_Z]);
    return projection_of(canvas, &view->camera, place, view->name);
}

static vlp_point project(const vlp_projection *eye, double x, double y) {
    double pixel[2];
    vlp_lens_project(eye->camera, x, y, pixel);
    return (vlp_point){eye->place.x + eye->place.width * (float)(pixel[0] / eye->camera->width),
                       eye->place.y + eye->place.height * (float)(pixel[1] / eye->camera->height)};
}

bool vlp_projection_place(const vlp_projection *eye, const double point[3], vlp_point *place) {
    const bool seen = hypot(point[0], point[1]) < eye->reach * point[2];
    if (seen)
        *place = project(eye, point[0] / point[2], point[1] / point[2]);
    return seen;
}

/* Gives the ends, at z = 1, of the part that lies in the pyramid of the reach. */
static bool clip(const vlp_projection *eye, const double from[3], const double to[3],
                 double ends[2][2]) {
    double span[2] = {0, 1};
    for (int side = 0; side < 4; side++) {
        const double sign = side % 2 ? 1 : -1, first = eye->reach * from[2] + sign * from[side / 2],
                     last = eye->reach * to[2] + sign * to[side / 2];
        if (first < 0 && last < 0)
            return false;
        if (first < 0)
            span[0] = fmax(span[0], first / (first - last));
        if (last < 0)
            span[1] = fmin(span[1], first / (first - last));
    }
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 2; axis++)
            ends[end][axis] = (from[axis] + span[end] * (to[axis] - from[axis])) /
                              (from[2] + span[end] * (to[2] - from[2]));
    return span[0] < span[1];
}

void vlp_projection_line(const vlp_projection *eye, const double from[3], const double to[3],
                         uint32_t colour, float opacity, float width) {
    double ends[2][2];
    if (!clip(eye, from, to, ends))
        return;
    const int steps = eye->name ? CURVE_STEPS : 1;
    vlp_point points[CURVE_STEPS + 1];
    int count = 0;
    for (int step = 0; step <= steps; step++) {
        const double x = ends[0][0] + (ends[1][0] - ends[0][0]) * step / steps,
                     y = ends[0][1] + (ends[1][1] - ends[0][1]) * step / steps;
        if (hypot(x, y) <= (eye->name ? 1 : 2) * eye->reach)
            points[count++] = project(eye, x, y);
    }
    vlp_ui_mark_line(points, count, colour, opacity, width * eye->line_width);
}
