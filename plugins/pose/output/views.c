#include "views.h"

enum { MOST_SHOWN_POINTS = 200000 };

static vlp_camera camera_of_view(const sparse_model *model, int view) {
    vlp_camera camera = *lens_of_view(model, view);
    camera.size = sizeof camera;
    camera.unknown = 0;
    memcpy(camera.rotation, model->views[view].pose.rotation, sizeof camera.rotation);
    memcpy(camera.centre, model->views[view].pose.centre, sizeof camera.centre);
    return camera;
}

static void colour_of_point(const sparse_model *model, const model_point *point,
                            uint8_t colour[3]) {
    const match_graph *graph = &model->graph;
    int sums[3] = {0};
    for (int32_t node = point->head; node != NONE; node = graph->nodes[node].next)
        for (int i = 0; i < 3; i++)
            sums[i] +=
                graph->found->views[graph->nodes[node].view].list[graph->keypoints[node]].colour[i];
    for (int i = 0; i < 3; i++)
        colour[i] = (uint8_t)((sums[i] + point->count / 2) / point->count);
}

/* Numbers the points that the new views see, in the model's work space, and counts the sightings.
 */
static int64_t number_points(const sparse_model *model, int32_t *count) {
    const match_graph *graph = &model->graph;
    int64_t sightings = 0;
    memset(model->proposals, 0xff, (size_t)model->point_count * sizeof *model->proposals);
    for (int node = graph->node_starts[model->fixed_count]; node < graph->node_count; node++) {
        const int32_t point = graph->nodes[node].point;
        if (point != NONE && model->proposals[point] == NONE)
            model->proposals[point] = (*count)++;
        sightings += point != NONE;
    }
    return sightings;
}

typedef struct point_lists {
    const sparse_model *model;
    double (*places)[3];
    uint8_t (*colours)[3];
} point_lists;

static void copy_points(const void *context, int from, int to) {
    const point_lists *lists = context;
    for (int i = from; i < to; i++) {
        const model_point *point = &lists->model->points[i];
        const int32_t number = lists->model->proposals[i];
        if (number == NONE)
            continue;
        memcpy(lists->places[number], point->place, sizeof point->place);
        colour_of_point(lists->model, point, lists->colours[number]);
    }
}

static void *write_list(vlp_machine *machine, const char *part, vlp_shape shape) {
    return vlp_machine_write(machine, "views", VLP_WHOLE_SET, part, &shape, VLP_CPU);
}

static void write_points(const sparse_model *model) {
    vlp_machine *machine = model->shop->machine;
    const match_graph *graph = &model->graph;
    int32_t count = 0;
    const int64_t total = number_points(model, &count);
    const point_lists lists = {
        model, write_list(machine, VLP_TIE_POINTS, vlp_list_shape(count, 3, VLP_F64)),
        write_list(machine, VLP_TIE_COLOURS, vlp_list_shape(count, 3, VLP_U8))};
    vlp_sighting *next = write_list(machine, VLP_TIE_SIGHTINGS, vlp_sightings_shape(total));
    if (!next || !workshop_for_runs(model->shop, model->point_count, 2048, copy_points, &lists))
        return;
    uint32_t item = 0;
    for (int view = model->fixed_count; view < model->view_count; view++) {
        for (int at = graph->node_starts[view]; at < graph->node_starts[view + 1]; at++) {
            const graph_node *node = &graph->nodes[at];
            if (node->point != NONE)
                *next++ =
                    (vlp_sighting){(uint32_t)model->proposals[node->point], item, node->x, node->y};
        }
        item += model->views[view].is_posed;
    }
}

void write_posed_views(const sparse_model *model, const view_list *views) {
    vlp_machine *machine = model->shop->machine;
    vlp_run *run = machine->run;
    for (int view = model->fixed_count; view < model->view_count; view++) {
        const vlp_camera camera = camera_of_view(model, view);
        const view_ref *source = &views->list[view];
        if (model->views[view].is_posed && vlp_machine_works(machine) &&
            run->host->add_view(run, "views", &camera, source->port, source->item) < 0)
            machine->status = VLP_FAILED;
    }
    write_points(model);
}

void show_model(const sparse_model *model, const void *unused) {
    (void)unused;
    workshop *shop = model->shop;
    vlp_run *run = shop->machine->run;
    if (!run->host->preview(run, "views", NULL))
        return;
    const int mark = shop->held_count, most = fewer(model->point_count, MOST_SHOWN_POINTS);
    const view_group posed = model_posed_views(model, model->fixed_count);
    vlp_camera *cameras = workshop_take(shop, (size_t)posed.count, sizeof *cameras);
    float *places = workshop_take(shop, (size_t)most, sizeof(float[3]));
    uint8_t *colours = workshop_take(shop, (size_t)most, 3);
    vlp_preview preview = {sizeof preview, posed.count, 0, cameras, places, colours};
    if (workshop_works(shop)) {
        for (int i = 0; i < posed.count; i++)
            cameras[i] = camera_of_view(model, posed.list[i]);
        for (int i = 0; i < most; i++) {
            const model_point *point = &model->points[spread_index(i, most, model->point_count)];
            if (!point->count)
                continue;
            for (int axis = 0; axis < 3; axis++)
                places[3 * preview.point_count + axis] = (float)point->place[axis];
            colour_of_point(model, point, &colours[3 * preview.point_count++]);
        }
        run->host->preview(run, "views", &preview);
    }
    workshop_release(shop, mark);
}
