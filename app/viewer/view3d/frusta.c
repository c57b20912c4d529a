/* The cameras that a scene remembers, and those of the open sets of views. */
#include "app/viewer/model/document/selection.h"
#include "app/viewer/view3d/view3d.h"
#include "scene/matrix.h"

enum { PICKING_REACH = 14, FEW_CAMERAS = 20, FADING = 0x30 };
static const double SIZE = 0.06; /* a frustum's length, in radii of the scene */
static const double SPREAD_SHARE = 0.1;
/* In those lengths. A camera nearer to the eye would only draw lines across the picture. */
static const double CLEARANCE = 10;
/* The eye is among the cameras if one is this far from the orbit's target, in its own distances. */
static const double AMONG = 0.7;
/* Of the picture's shorter side, where the cameras are not themselves the subject. */
static const double LARGEST_ICON = 0.014;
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

/* Cameras that stand close together are drawn smaller, or they would hide what they look at. */
static double frustum_length(const vlp_view3d *view3d, const vlp_layer *focus,
                             const GPtrArray *sets) {
    const vlp_orbit whole = vlp_orbit_around(focus->bounds.least, focus->bounds.most);
    const double away = vlp_distance(view3d->eye.camera.centre, whole.target);
    /* A set's bounds hold its cameras too, which get smaller as they get many. */
    const double crowding =
        focus->value->views ? sqrt(1 + (double)focus->value->count / FEW_CAMERAS) : 1;
    const double usual = SIZE * CLAMP(away / 2, whole.radius / 4, whole.radius) / crowding;
    double spread = 0;
    for (guint set = 0; set < sets->len; set++) {
        const vlp_views *views = ((const vlp_value *)sets->pdata[set])->views;
        for (size_t item = 1; item < views->list->len; item++)
            spread = fmax(spread, vlp_distance(vlp_views_at(views, 0)->camera.centre,
                                               vlp_views_at(views, item)->camera.centre));
    }
    const double length = spread > 0 ? CLAMP(SPREAD_SHARE * spread, usual / 5, usual) : usual;
    return focus->value->views
               ? length
               : fmin(length, LARGEST_ICON * view3d->eye.distance / focus->orbit.focal);
}

/* How near to the eye a camera is still drawn. An eye that stands among them sees only those beyond
 * the subject. */
static double clearance_of(const vlp_view3d *view3d, const vlp_layer *focus, const vlp_views *views,
                           double length) {
    const double distance = view3d->eye.distance;
    bool is_among = false;
    for (size_t item = 0; item < views->list->len; item++)
        is_among |= vlp_distance(vlp_views_at(views, item)->camera.centre, focus->orbit.target) >
                    AMONG * distance;
    return fmax(CLEARANCE * length, is_among && !focus->value->views ? distance : 0);
}

static bool is_at_eye(const vlp_view3d *view3d, const vlp_camera *camera, double clearance) {
    return vlp_distance(camera->centre, view3d->eye.camera.centre) < clearance;
}

GPtrArray *vlp_frusta_sets(const vlp_document *document) {
    const vlp_layer *scene = vlp_document_main_scene(document),
                    *focus = vlp_document_focus(document);
    const vlp_layer *source = scene ? vlp_layers_find(&document->layers, scene->source) : NULL;
    vlp_value *remembered = scene ? scene->value->remembered : NULL;
    /* The set that a scene was just made from already has a layer, with its own tick. One
     * in 3D is hidden for its points' sake. */
    const bool has_own =
        remembered && !(source && source->value->views && (source->visible || !source->in_3d) &&
                        source->value->count == remembered->count);
    GPtrArray *sets = g_ptr_array_new();
    if (has_own && !scene->hides_cameras)
        g_ptr_array_add(sets, remembered);
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        const bool hidden =
            !layer->visible || (layer == source && !has_own && scene->hides_cameras);
        if (vlp_layer_is_posed(layer) && !hidden &&
            (scene || layer->in_3d ||
             vlp_graph_depends(document->graph, focus->link.node, layer->link.node)))
            g_ptr_array_add(sets, layer->value);
    }
    return sets;
}

void vlp_frusta_draw(const vlp_view3d *view3d, const vlp_layer *focus) {
    g_autoptr(GPtrArray) sets = vlp_frusta_sets(view3d->document);
    const double length = frustum_length(view3d, focus, sets);
    for (guint set = 0; !view3d->through.views && set < sets->len; set++) {
        const vlp_views *views = ((const vlp_value *)sets->pdata[set])->views;
        g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double[3]));
        const double clearance = clearance_of(view3d, focus, views, length);
        for (size_t item = 0; item < views->list->len; item++)
            if (!is_at_eye(view3d, &vlp_views_at(views, item)->camera, clearance))
                append_frustum(&vlp_views_at(views, item)->camera, length, ends);
        vlp_view3d_pass_lines(&view3d->pass, &view3d->eye, ends,
                              COLOURS[set % G_N_ELEMENTS(COLOURS)] -
                                  (focus->value->views ? 0 : FADING));
    }
}

typedef struct pick {
    vlp_value *views;
    int64_t view;
    vlp_point place;
    float miss;
} pick;

/* A frustum is picked by its middle. */
static void try_set(const vlp_view3d *view3d, const vlp_layer *focus, vlp_value *views,
                    double length, const vlp_pointer *pointer, pick *best) {
    const double clearance = clearance_of(view3d, focus, views->views, length);
    for (int64_t item = 0; item < views->count; item++) {
        const vlp_camera *camera = &vlp_views_at(views->views, (size_t)item)->camera;
        double middle[3];
        vlp_point_along(camera->centre, camera->rotation + 6, 0.6 * length, middle);
        vlp_point place;
        if (is_at_eye(view3d, camera, clearance) || !vlp_view3d_project(view3d, middle, &place))
            continue;
        const float miss = hypotf(place.x - pointer->x, place.y - pointer->y);
        if (miss < best->miss)
            *best = (pick){views, item, place, miss};
    }
}

bool vlp_frusta_point(vlp_view3d *view3d, const vlp_layer *focus, const vlp_pointer *pointer) {
    if (!pointer->over || pointer->dragging || pointer->dragging_other || view3d->through.views)
        return false;
    g_autoptr(GPtrArray) sets = vlp_frusta_sets(view3d->document);
    const float reach = PICKING_REACH * view3d->canvas->window.zoom;
    const double length = frustum_length(view3d, focus, sets);
    pick best = {.miss = reach};
    for (guint set = 0; set < sets->len; set++)
        try_set(view3d, focus, sets->pdata[set], length, pointer, &best);
    if (!best.views)
        return false;
    g_autofree char *name =
        g_filename_display_name(vlp_views_at(best.views->views, (size_t)best.view)->name);
    g_autofree char *offer = g_strconcat("Look through ", name, NULL);
    vlp_ui_mark_ring(best.place, reach, 0xFFFFFF);
    vlp_ui_mark_tag((vlp_point){best.place.x, best.place.y - reach}, COLOURS[0] >> 8, offer);
    if (pointer->clicked)
        vlp_through_camera_enter(view3d, best.views, best.view);
    return true;
}
