#include "frame.h"

#include "positions.h"
#include "up.h"

#include <common/util/quantiles.h>

enum { DEPTH_SAMPLES = 1001 };

static double usual_depth(const sparse_model *model) {
    double depths[DEPTH_SAMPLES];
    const int samples = fewer(model->point_count, DEPTH_SAMPLES);
    size_t count = 0;
    for (int i = 0; i < samples; i++) {
        const model_point *point = &model->points[spread_index(i, samples, model->point_count)];
        if (point->count)
            depths[count++] = distance3(
                point->place, model->views[model->graph.nodes[point->head].view].pose.centre);
    }
    return count ? median_of_doubles(depths, count) : 1;
}

/* The origin is amid the cameras, x is to the first one's right, and points lie about 1 away. */
static void level(sparse_model *model) {
    double up[3], middle[3] = {0}, turned[3];
    const double *right = NULL;
    for (int view = model->view_count - 1; view >= 0; view--)
        if (model->views[view].is_posed) {
            add_scaled3(middle, 1.0 / model->posed_count, model->views[view].pose.centre, middle);
            right = model->views[view].pose.rotation;
        }
    if (!right)
        return;
    estimate_up(model, NULL, 0, up);
    similarity move = {.scale = 1 / usual_depth(model)};
    levelling_rotation(up, right, move.rotation);
    mat3_apply(move.rotation, middle, turned);
    add_scaled3(move.shift, -move.scale, turned, move.shift);
    model_move(model, &move);
}

bool model_choose_frame(sparse_model *model, const view_list *views, const ground_control *control,
                        lens_freedom freedom) {
    level(model);
    const bool has_scale = place_by_positions(model, views, freedom);
    return (control->count && place_by_control(model, views, control, has_scale, freedom)) ||
           has_scale;
}
