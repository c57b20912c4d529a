#include "points.h"

#include <common/util/quantiles.h>

enum { POINTS_A_RUN = 256, MOST_STEPS = 4, NOISE_SAMPLES = 4000 };
/* Made-up matches may have no error at all. */
static const double LEAST_NOISE = 0.02;

typedef struct point_sums {
    double matrix[9], right[3], worst;
} point_sums;

static void sum_track(const sparse_model *model, int32_t head, const double place[3],
                      point_sums *sums) {
    for (int32_t at = head; at != NONE; at = model->graph.nodes[at].next) {
        const graph_node *node = &model->graph.nodes[at];
        double pixel[2];
        pixel_slopes slopes;
        if (!project_point(lens_of_view(model, node->view), &model->views[node->view].pose, place,
                           pixel, &slopes)) {
            sums->worst = INFINITY;
            continue;
        }
        const double miss[2] = {pixel[0] - node->x, pixel[1] - node->y};
        const double gain = node->weight * node->weight;
        const double square = (miss[0] * miss[0] + miss[1] * miss[1]) * gain;
        const double weight = gain * cauchy_weight(square, model->tolerance / 2);
        sums->worst = square > sums->worst ? square : sums->worst;
        for (int axis = 0; axis < 2; axis++) {
            const double *slope = &slopes.pose[axis][3];
            for (int k = 0; k < 3; k++)
                add_scaled3(&sums->matrix[3 * k], weight * slope[k], slope, &sums->matrix[3 * k]);
            add_scaled3(sums->right, weight * miss[axis], slope, sums->right);
        }
    }
}

/* Gauss and Newton's steps for one track or two. Gives the worst squared error before the last. */
static double fit_place(const sparse_model *model, int32_t head, int32_t other_head,
                        double place[3]) {
    point_sums sums;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        double inverse[9], step[3];
        sums = (point_sums){0};
        sum_track(model, head, place, &sums);
        sum_track(model, other_head, place, &sums);
        if (!mat3_invert(sums.matrix, inverse))
            break;
        mat3_apply(inverse, sums.right, step);
        add_scaled3(place, 1, step, place);
        if (dot3(step, sums.right) < model->noise * model->noise)
            break;
    }
    return sums.worst;
}

bool points_fit_as_one(const sparse_model *model, const model_point *point,
                       const model_point *other) {
    double place[3] = {point->place[0], point->place[1], point->place[2]};
    return fit_place(model, point->head, other->head, place) < model->tolerance * model->tolerance;
}

/* It finds the ray farthest from the first, and then that farthest from this. */
double point_widest_cosine(const sparse_model *model, const model_point *point) {
    const graph_node *nodes = model->graph.nodes;
    double from[3], farthest[3], least = 1;
    add_scaled3(point->place, -1, model->views[nodes[point->head].view].pose.centre, farthest);
    normalise3(farthest);
    for (int round = 0; round < 1 + (point->count > 2); round++) {
        memcpy(from, farthest, sizeof from);
        for (int32_t node = point->head; node != NONE; node = nodes[node].next) {
            double ray[3];
            add_scaled3(point->place, -1, model->views[nodes[node].view].pose.centre, ray);
            normalise3(ray);
            if (dot3(ray, from) < least) {
                least = dot3(ray, from);
                memcpy(farthest, ray, sizeof ray);
            }
        }
    }
    return least;
}

static void refit(const sparse_model *model, model_point *point) {
    graph_node *nodes = model->graph.nodes;
    const double limit = model->tolerance * model->tolerance;
    if (!point->count)
        return;
    if (!(fit_place(model, point->head, NONE, point->place) < limit))
        for (int32_t *link = &point->head; *link != NONE;) {
            if (node_error(model, &nodes[*link], point->place) < limit)
                link = &nodes[*link].next;
            else
                model_detach(model, point, link);
        }
    if (point->count < 2 || !isfinite(norm3(point->place)) ||
        point_widest_cosine(model, point) > cos(LEAST_POINT_ANGLE))
        model_empty_point(model, point);
}

typedef struct refitting {
    const sparse_model *model;
    const int32_t *list; /* or NULL for all */
} refitting;

static void refit_run(const void *context, int from, int to) {
    const refitting *work = context;
    for (int i = from; i < to; i++)
        refit(work->model, &work->model->points[work->list ? work->list[i] : i]);
}

void points_refit(sparse_model *model) {
    workshop_for_runs(model->shop, model->point_count, POINTS_A_RUN, refit_run,
                      &(refitting){model, NULL});
}

void points_refit_seen(sparse_model *model, view_group views) {
    int32_t *list = model->proposals, count = 0;
    for (int i = 0; i < views.count; i++) {
        const int32_t *starts = &model->graph.node_starts[views.list[i]];
        for (int node = starts[0]; node < starts[1]; node++) {
            const int32_t point = model->graph.nodes[node].point;
            if (point != NONE && !model->point_flags[point]) {
                model->point_flags[point] = 1;
                list[count++] = point;
            }
        }
    }
    for (int i = 0; i < count; i++)
        model->point_flags[list[i]] = 0;
    workshop_for_runs(model->shop, count, POINTS_A_RUN, refit_run, &(refitting){model, list});
}

/* A point's place takes up three of its track's errors, and the median of the rest is Rayleigh's.
 * Tracks of two say the least, and count only if there are few others. */
void points_measure_noise(sparse_model *model) {
    const match_graph *graph = &model->graph;
    double squares[NOISE_SAMPLES];
    size_t count = 0;
    for (int shortest = 3; shortest >= 2 && count < 50; shortest--) {
        const int samples = fewer(model->point_count, NOISE_SAMPLES - (int)count);
        for (int i = 0; i < samples; i++) {
            const model_point *point = &model->points[spread_index(i, samples, model->point_count)];
            if (point->count >= shortest)
                squares[count++] = node_error(model, &graph->nodes[point->head], point->place) *
                                   point->count / (point->count - 1.5);
        }
    }
    if (count)
        model->noise =
            fmin(fmax(sqrt(median_of_doubles(squares, count) / (2 * M_LN2)), LEAST_NOISE), 10);
}
