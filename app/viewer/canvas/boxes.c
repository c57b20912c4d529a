/* Draws a table's boxes as a camera sees them: over a scene, or through a photograph's lens. */
#include "app/host/findings/notes.h"
#include "app/viewer/base/format.h"
#include "app/viewer/canvas/canvas.h"
#include "scene/cameras/camera.h"

#include <voxloupe/lens.h>

/* More would only hide the picture. The current row is drawn in any case. */
enum { MOST_BOXES = 500, MOST_TAGS = 50 };
enum { CORNERS = 8, CURVE_STEPS = 24, SHADOW = 0x101216 };
static const double WIDEST_FISHEYE = 1.45; /* radians off the axis */

typedef struct projection {
    const vlp_camera *camera;
    vlp_rect place;   /* of its picture in the window */
    double reach;     /* the tangent up to which rays are drawn */
    float line_width; /* in the window's units */
    const char *name; /* of its photograph, or NULL for the scene's own camera */
} projection;

/* Bit `axis` of a corner's number is set on the greater side. */
typedef struct seen_box {
    double corners[CORNERS][3]; /* in the camera's frame */
    bool faces_eye[3][2];
} seen_box;

static projection projection_of(const vlp_canvas *canvas, const vlp_camera *camera, vlp_rect place,
                                const char *name) {
    const double lens = vlp_lens_reach(camera),
                 beyond_picture =
                     2 * hypot(camera->width / camera->fx, camera->height / camera->fy);
    const double reach =
        camera->lens == VLP_FISHEYE ? tan(fmin(lens, WIDEST_FISHEYE)) : fmin(lens, beyond_picture);
    return (projection){camera, place, reach, canvas->window.zoom, name};
}

static vlp_point project(const projection *eye, double x, double y) {
    double pixel[2];
    vlp_lens_project(eye->camera, x, y, pixel);
    return (vlp_point){eye->place.x + eye->place.width * (float)(pixel[0] / eye->camera->width),
                       eye->place.y + eye->place.height * (float)(pixel[1] / eye->camera->height)};
}

static bool project_corner(const projection *eye, const double corner[3], vlp_point *point) {
    const bool seen = hypot(corner[0], corner[1]) < eye->reach * corner[2];
    if (seen)
        *point = project(eye, corner[0] / corner[2], corner[1] / corner[2]);
    return seen;
}

/* Gives the ends, at z = 1, of the part that lies in the pyramid of the reach. */
static bool clip(const projection *eye, const double from[3], const double to[3],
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

static void draw_edge(const projection *eye, const double from[3], const double to[3],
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

/* Draws the near edges, or else the far ones, which lie between two faces that are turned away. */
static void draw_edges(const projection *eye, const seen_box *box, bool near, uint32_t colour,
                       float opacity, float width) {
    for (int corner = 0; corner < CORNERS; corner++)
        for (int axis = 0; axis < 3; axis++) {
            const int one = (axis + 1) % 3, other = (axis + 2) % 3;
            const bool is_near = box->faces_eye[one][corner >> one & 1] ||
                                 box->faces_eye[other][corner >> other & 1];
            if (!(corner >> axis & 1) && is_near == near)
                draw_edge(eye, box->corners[corner], box->corners[corner | 1 << axis], colour,
                          opacity, width);
        }
}

static void draw_faces(const projection *eye, const seen_box *box, uint32_t colour) {
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, first = face % 2 << axis, one = 1 << (axis + 1) % 3,
                  other = 1 << (axis + 2) % 3;
        const int corners[] = {first, first | one, first | one | other, first | other};
        vlp_point points[4];
        bool whole = box->faces_eye[axis][face % 2];
        for (int index = 0; whole && index < 4; index++)
            whole = project_corner(eye, box->corners[corners[index]], &points[index]);
        if (whole)
            vlp_ui_mark_face(points, colour, 0.12F + 0.04F * (float)axis);
    }
}

static bool see_box(const projection *eye, const vlp_table *table, size_t row, seen_box *seen) {
    vlp_box box;
    if (!vlp_table_box(table, row, &box) ||
        (eye->name && !vlp_table_lists_view(table, row, eye->name)))
        return false;
    for (int corner = 0; corner < CORNERS; corner++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (corner >> axis & 1 ? box.most : box.least)[axis];
        vlp_camera_from_world(eye->camera, point, seen->corners[corner]);
    }
    for (int axis = 0; axis < 3; axis++) {
        seen->faces_eye[axis][0] = eye->camera->centre[axis] < box.least[axis];
        seen->faces_eye[axis][1] = eye->camera->centre[axis] > box.most[axis];
    }
    return true;
}

static void draw_box(const projection *eye, const vlp_table *table, size_t row, bool current) {
    seen_box box;
    if (!see_box(eye, table, row, &box))
        return;
    const uint32_t colour = vlp_row_colour(table, row);
    const float width = current ? 3.5F : 2;
    if (current && !eye->name)
        draw_faces(eye, &box, colour);
    draw_edges(eye, &box, false, colour, 0.45F, width / 1.5F);
    draw_edges(eye, &box, true, SHADOW, 0.4F, width + 2);
    draw_edges(eye, &box, true, colour, 1, width);
}

/* The tag goes on the box's highest corner, unless the box is out of sight. */
static void draw_tag(const projection *eye, vlp_rect shown, const vlp_table *table, size_t row,
                     bool in_full) {
    seen_box box;
    if (!see_box(eye, table, row, &box))
        return;
    vlp_point foot = {0, INFINITY}, point;
    for (int corner = 0; corner < CORNERS; corner++)
        if (project_corner(eye, box.corners[corner], &point) && point.y < foot.y &&
            point.x > shown.x && point.x < shown.x + shown.width && point.y > shown.y &&
            point.y < shown.y + shown.height)
            foot = point;
    g_autofree char *title = in_full ? vlp_row_title(table, row) : g_strdup_printf("%zu", row + 1);
    if (isfinite(foot.y))
        vlp_ui_mark_tag(foot, vlp_row_colour(table, row), title);
}

static void draw_table(const vlp_canvas *canvas, const projection *eye, const vlp_layer *layer) {
    const vlp_table *table = layer->value->table;
    const size_t count = MIN(vlp_table_row_count(table), MOST_BOXES), current = (size_t)layer->row;
    const vlp_rect shown = vlp_marks_begin(canvas, eye->place);
    for (size_t row = 0; row < count; row++)
        if (row != current && !vlp_table_note(table, row).is_dismissed)
            draw_box(eye, table, row, false);
    for (size_t row = MIN(count, MOST_TAGS); row-- > 0;)
        if (row != current && !vlp_table_note(table, row).is_dismissed)
            draw_tag(eye, shown, table, row, false);
    draw_box(eye, table, current, true);
    draw_tag(eye, shown, table, current, true);
    vlp_ui_marks_end();
}

/* What was made from the table's scene shares its frame. */
void vlp_boxes_draw_in_3d(const vlp_canvas *canvas, const vlp_camera *eye, const vlp_layer *focus) {
    const projection seen = projection_of(canvas, eye, canvas->painter.canvas, NULL);
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer->visible && layer->value->table && layer->base &&
            (layer->base->visible ||
             vlp_graph_depends(canvas->document->graph, focus->link.node, layer->base->link.node)))
            draw_table(canvas, &seen, layer);
}

void vlp_boxes_draw_on_photograph(const vlp_canvas *canvas, const vlp_layer *views,
                                  vlp_rect place) {
    const vlp_view *view = vlp_views_at(views->value->views, (size_t)views->position[VLP_Z]);
    const projection seen = projection_of(canvas, &view->camera, place, view->name);
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer->visible && layer->value->table &&
            vlp_layers_views_of_table(&canvas->document->layers, layer) == views)
            draw_table(canvas, &seen, layer);
}
