/* Draws a table's boxes as a camera sees them: over a scene, or through a photograph's lens. */
#include "app/host/findings/notes.h"
#include "app/viewer/base/format.h"
#include "app/viewer/canvas/projection.h"
#include "scene/cameras/camera.h"

/* More would only hide the picture. The current row is drawn in any case. */
enum { MOST_BOXES = 500, MOST_TAGS = 50 };
enum { CORNERS = 8, SHADOW = 0x101216 };

/* Bit `axis` of a corner's number is set on the greater side. */
typedef struct seen_box {
    double corners[CORNERS][3]; /* in the camera's frame */
    bool faces_eye[3][2];
} seen_box;

/* Draws the near edges, or else the far ones, which lie between two faces that are turned away. */
static void draw_edges(const vlp_projection *eye, const seen_box *box, bool near, uint32_t colour,
                       float opacity, float width) {
    for (int corner = 0; corner < CORNERS; corner++)
        for (int axis = 0; axis < 3; axis++) {
            const int one = (axis + 1) % 3, other = (axis + 2) % 3;
            const bool is_near = box->faces_eye[one][corner >> one & 1] ||
                                 box->faces_eye[other][corner >> other & 1];
            if (!(corner >> axis & 1) && is_near == near)
                vlp_projection_line(eye, box->corners[corner], box->corners[corner | 1 << axis],
                                    colour, opacity, width);
        }
}

static void draw_faces(const vlp_projection *eye, const seen_box *box, uint32_t colour) {
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, first = face % 2 << axis, one = 1 << (axis + 1) % 3,
                  other = 1 << (axis + 2) % 3;
        const int corners[] = {first, first | one, first | one | other, first | other};
        vlp_point points[4];
        bool whole = box->faces_eye[axis][face % 2];
        for (int index = 0; whole && index < 4; index++)
            whole = vlp_projection_place(eye, box->corners[corners[index]], &points[index]);
        if (whole)
            vlp_ui_mark_face(points, colour, 0.12F + 0.04F * (float)axis);
    }
}

static bool see_box(const vlp_projection *eye, const vlp_table *table, size_t row, seen_box *seen) {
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

static void draw_box(const vlp_projection *eye, const vlp_table *table, size_t row, bool current) {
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
static void draw_tag(const vlp_projection *eye, vlp_rect shown, const vlp_table *table, size_t row,
                     bool in_full) {
    seen_box box;
    if (!see_box(eye, table, row, &box))
        return;
    vlp_point foot = {0, INFINITY}, point;
    for (int corner = 0; corner < CORNERS; corner++)
        if (vlp_projection_place(eye, box.corners[corner], &point) && point.y < foot.y &&
            point.x > shown.x && point.x < shown.x + shown.width && point.y > shown.y &&
            point.y < shown.y + shown.height)
            foot = point;
    g_autofree char *title = in_full ? vlp_row_title(table, row) : g_strdup_printf("%zu", row + 1);
    if (isfinite(foot.y))
        vlp_ui_mark_tag(foot, vlp_row_colour(table, row), title);
}

static void draw_table(const vlp_canvas *canvas, const vlp_projection *eye,
                       const vlp_layer *layer) {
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
    const vlp_projection seen = vlp_projection_in_3d(canvas, eye);
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer->visible && layer->value->table && layer->base &&
            (layer->base->visible ||
             vlp_graph_depends(canvas->document->graph, focus->link.node, layer->base->link.node)))
            draw_table(canvas, &seen, layer);
}

void vlp_boxes_draw_on_photograph(const vlp_canvas *canvas, const vlp_layer *views,
                                  vlp_rect place) {
    const vlp_projection seen = vlp_projection_of_photograph(canvas, views, place);
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer->visible && layer->value->table &&
            vlp_layers_views_of_table(&canvas->document->layers, layer) == views)
            draw_table(canvas, &seen, layer);
}
