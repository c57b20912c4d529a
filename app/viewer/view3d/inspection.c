/* Follows a picked ray through a scene, off the interface's thread. */
#include "app/viewer/view3d/view3d.h"
#include "scene/matrix.h"

enum { COLOUR = 0xFFD84A };
/* A surface is a few cells thick, and does not hide itself. */
static const double SURFACE_CELLS = 3;

typedef struct probing {
    vlp_task task;
    int serial;
    vlp_inspection found;
    vlp_clip clip;
} probing;

static void inspection_clear(vlp_inspection *inspection) {
    g_clear_pointer(&inspection->scene, vlp_value_unref);
    g_clear_pointer(&inspection->views, vlp_value_unref);
    g_clear_pointer(&inspection->crossings, g_array_unref);
    g_clear_pointer(&inspection->witnesses, g_array_unref);
}

void vlp_inspection_point(const vlp_inspection *inspection, double point[3]) {
    const vlp_crossing *cell =
        &g_array_index(inspection->crossings, vlp_crossing, inspection->cell);
    vlp_point_along(inspection->origin, inspection->direction, vlp_crossing_stop(cell), point);
}

static void probe(vlp_task *task) {
    probing *work = (probing *)task;
    vlp_inspection *found = &work->found;
    if (!found->crossings) {
        found->crossings = vlp_probe_ray(found->scene, found->origin, found->direction,
                                         work->clip.is_on ? &work->clip.box : NULL, &task->error);
        found->cell = found->crossings ? vlp_likeliest_crossing(found->crossings) : -1;
    }
    if (found->cell < 0)
        return;
    const vlp_crossing *cell = &g_array_index(found->crossings, vlp_crossing, found->cell);
    double point[3];
    vlp_inspection_point(found, point);
    if (vlp_probe_mixture(found->scene, cell, &found->mixture, &task->error) && found->views)
        found->witnesses = vlp_probe_witnesses(found->scene, found->views->views, point,
                                               SURFACE_CELLS * cell->side, &task->error);
}

static void show(vlp_task *task, void *owner) {
    vlp_view3d *view3d = owner;
    probing *work = (probing *)task;
    if (task->error)
        vlp_messages_fail(&view3d->document->messages, task->error);
    if (work->serial == view3d->inspection_serial)
        inspection_clear(&view3d->inspection);
    /* A click beside the scene only closes the inspector. */
    if (work->serial == view3d->inspection_serial && !task->error && work->found.crossings->len)
        view3d->inspection = work->found;
    else
        inspection_clear(&work->found);
}

static void start(vlp_view3d *view3d, vlp_inspection wanted) {
    const probing work = {{probe, show, view3d, VLP_QUICK_LANE, NULL},
                          ++view3d->inspection_serial,
                          wanted,
                          view3d->document->clip};
    vlp_value_ref(wanted.scene);
    if (wanted.views)
        vlp_value_ref(wanted.views);
    vlp_tasks_start(view3d->document->tasks, &work, sizeof work);
}

void vlp_inspect_place(vlp_view3d *view3d, const vlp_layer *scene, vlp_point place) {
    g_autoptr(GPtrArray) sets = vlp_frusta_sets(view3d->document);
    vlp_inspection wanted = {.scene = scene->value, .views = scene->value->remembered};
    if (!wanted.views && sets->len)
        wanted.views = sets->pdata[0];
    memcpy(wanted.origin, view3d->eye.camera.centre, sizeof wanted.origin);
    vlp_view3d_ray(view3d, place, wanted.direction);
    vlp_normalise(wanted.direction);
    view3d->inspects_low =
        place.y > view3d->canvas->painter.canvas.y + 0.6F * view3d->canvas->painter.canvas.height;
    start(view3d, wanted);
}

void vlp_inspect_cell(vlp_view3d *view3d, int cell) {
    vlp_inspection wanted = view3d->inspection;
    g_array_ref(wanted.crossings);
    wanted.witnesses = NULL;
    wanted.cell = cell;
    start(view3d, wanted);
}

void vlp_inspection_close(vlp_view3d *view3d) {
    inspection_clear(&view3d->inspection);
    view3d->inspection_serial++;
}

void vlp_inspection_draw_ray(const vlp_view3d *view3d) {
    const vlp_inspection *inspection = &view3d->inspection;
    if (!inspection->scene)
        return;
    const vlp_crossing *last =
        &g_array_index(inspection->crossings, vlp_crossing, inspection->crossings->len - 1);
    double point[3];
    vlp_point_along(inspection->origin, inspection->direction, last->start + last->length, point);
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof point);
    g_array_append_vals(ends, inspection->origin, 1);
    g_array_append_vals(ends, point, 1);
    vlp_view3d_pass_lines(&view3d->pass, &view3d->eye, ends, (uint32_t)COLOUR << 8 | 255);
    vlp_point place;
    if (inspection->cell >= 0)
        vlp_inspection_point(inspection, point);
    if (vlp_view3d_project(view3d, point, &place))
        vlp_ui_mark_ring(place, 7 * view3d->canvas->window.zoom, COLOUR);
}
