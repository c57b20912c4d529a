#include "refinement.h"

enum { POINTS_A_RUN = 512 };
/* Longer tracks are no more wanted than this, as they cost their length squared. */
enum { LONG_TRACK = 12 };
/* With fewer views than this, a lens keeps its principal point and its higher terms. */
enum { VIEWS_FOR_A_WHOLE_LENS = 4 };

/* Keypoints' errors go together, so more sightings than this tell no more about a lens. Its priors
 * grow firmer in step. */
enum { INDEPENDENT_SIGHTINGS = 3000 };

typedef struct gathering {
    sparse_model *model;
    const refinement *plan;
    int32_t *picks;                      /* a row for each moving view; then the bundle's points */
    int32_t *view_places, *bundle_views; /* each view's number in the bundle, and the reverse */
    int32_t *bundle_lenses;
    bundle problem;
} gathering;

/* Views rank a point alike, so they tend to pick the same ones. */
static uint64_t rank_of_point(const sparse_model *model, int32_t point) {
    generator source = {(uint64_t)point};
    return (uint64_t)fewer(model->points[point].count, LONG_TRACK) << 32 |
           generator_next(&source) >> 32;
}

/* The best of each of so many equal runs of the view's points. */
static void pick_points(const void *context, int index) {
    const gathering *work = context;
    const graph_node *nodes = work->model->graph.nodes;
    const int32_t *starts = &work->model->graph.node_starts[work->plan->views.list[index]];
    const int wanted = work->plan->points_a_view;
    int32_t *picks = &work->picks[(size_t)index * (size_t)wanted];
    int seen = 0;
    for (int node = starts[0]; node < starts[1]; node++)
        seen += nodes[node].point != NONE;
    memset(picks, 0xff, (size_t)wanted * sizeof *picks);
    uint64_t best = 0;
    for (int node = starts[0], i = 0; node < starts[1]; node++) {
        if (nodes[node].point == NONE)
            continue;
        int32_t *pick = &picks[spread_index(i++, seen, wanted)];
        const uint64_t rank = rank_of_point(work->model, nodes[node].point);
        if (*pick == NONE || rank > best) {
            *pick = nodes[node].point;
            best = rank;
        }
    }
}

static int list_picks(const gathering *work) {
    uint8_t *flags = work->model->point_flags;
    int count = 0;
    for (size_t i = 0; i < (size_t)work->plan->views.count * (size_t)work->plan->points_a_view; i++)
        if (work->picks[i] != NONE && !flags[work->picks[i]]) {
            flags[work->picks[i]] = 1;
            work->picks[count++] = work->picks[i];
        }
    for (int i = 0; i < count; i++)
        flags[work->picks[i]] = 0;
    return count;
}

/* The standard deviations are wide. They matter only where the photographs say little, as of the
 * focal length over flat ground. */
static bundle_lens lens_with_priors(const model_lens *own, lens_freedom freedom, double sightings) {
    const vlp_camera *expected = &own->expected;
    const double focal = expected->unknown & VLP_UNKNOWN_FOCAL ? 0.5 : 0.02;
    const double middle = 0.02 * longer_side(expected);
    const bool fisheye = expected->lens == VLP_FISHEYE;
    const struct {
        lens_freedom from;
        double deviation;
    } terms[LENS_TERMS] = {[LENS_FOCAL] = {FREES_FOCAL, focal},
                           [LENS_K1] = {FREES_K1, 0.2},
                           [LENS_K2] = {FREES_K2, 0.1},
                           [LENS_CX] = {FREES_MIDDLE, middle},
                           [LENS_CY] = {FREES_MIDDLE, middle},
                           [LENS_ASPECT] = {FREES_ALL, 0.01},
                           [LENS_P1] = {fisheye ? FREES_MIDDLE : FREES_ALL, 0.02},
                           [LENS_P2] = {fisheye ? FREES_MIDDLE : FREES_ALL, 0.01},
                           [LENS_K3] = {FREES_MIDDLE, fisheye ? INFINITY : 0.1}};
    if (!(expected->unknown & VLP_UNKNOWN_LENS))
        freedom = FREES_NOTHING;
    if (own->posed < VIEWS_FOR_A_WHOLE_LENS && freedom > FREES_K2)
        freedom = FREES_K2;
    const double firmness = sqrt(fmax(sightings / INDEPENDENT_SIGHTINGS, 1));
    bundle_lens lens = {own->camera, *expected, {0}};
    for (int term = 0; term < LENS_TERMS; term++)
        lens.weights[term] = freedom >= terms[term].from ? firmness / terms[term].deviation : 0;
    return lens;
}

static void add_view(gathering *work, int32_t view) {
    work->view_places[view] = work->problem.view_count;
    work->bundle_views[work->problem.view_count++] = view;
}

static void gather_cameras(gathering *work) {
    const sparse_model *model = work->model;
    bundle *problem = &work->problem;
    const size_t lenses = (size_t)model->lens_count;
    int32_t *places = workshop_filled(model->shop, lenses, sizeof(int32_t), 0xff);
    int32_t *moving = workshop_filled(model->shop, lenses, sizeof(int32_t), 0);
    work->bundle_lenses = workshop_take(model->shop, lenses, sizeof(int32_t));
    problem->lenses = workshop_take(model->shop, lenses, sizeof(bundle_lens));
    problem->views = workshop_take(model->shop, (size_t)problem->view_count, sizeof(bundle_view));
    if (!workshop_works(model->shop))
        return;
    for (int i = 0; i < problem->free_views; i++)
        moving[model->views[work->bundle_views[i]].lens]++;
    for (int i = 0; i < problem->view_count; i++) {
        const model_view *view = &model->views[work->bundle_views[i]];
        const model_lens *lens = &model->lenses[view->lens];
        if (places[view->lens] == NONE) {
            places[view->lens] = problem->lens_count++;
            work->bundle_lenses[places[view->lens]] = view->lens;
            problem->lenses[places[view->lens]] = lens_with_priors(
                lens, moving[view->lens] == lens->posed ? work->plan->freedom : FREES_NOTHING,
                (double)problem->starts[problem->point_count] * lens->posed / problem->view_count);
        }
        problem->views[i] = (bundle_view){view->pose, view->prior, places[view->lens]};
    }
}

/* The sightings name the model's views as yet. */
static void copy_tracks(const void *context, int from, int to) {
    const gathering *work = context;
    const sparse_model *model = work->model;
    const bundle *problem = &work->problem;
    for (int i = from; i < to; i++) {
        const model_point *point = &model->points[work->picks[i]];
        bundle_sighting *next = &problem->sightings[problem->starts[problem->control_count + i]];
        memcpy(problem->points[problem->control_count + i], point->place, sizeof point->place);
        for (int32_t at = point->head; at != NONE; at = model->graph.nodes[at].next) {
            const graph_node *node = &model->graph.nodes[at];
            *next++ = (bundle_sighting){node->view, node->x, node->y,
                                        (float)(node->weight / model->noise)};
        }
    }
}

static void renumber_tracks(const void *context, int from, int to) {
    const gathering *work = context;
    bundle_sighting *sightings = work->problem.sightings;
    const int32_t *starts = work->problem.starts;
    for (int point = from; point < to; point++)
        for (int i = starts[point]; i < starts[point + 1]; i++) {
            bundle_sighting seen = sightings[i];
            seen.view = work->view_places[seen.view];
            int at = i;
            for (; at > starts[point] && sightings[at - 1].view > seen.view; at--)
                sightings[at] = sightings[at - 1];
            sightings[at] = seen;
        }
}

static void gather_points(gathering *work, int picked) {
    const sparse_model *model = work->model;
    const model_control *control = &model->control;
    bundle *problem = &work->problem;
    problem->control_count = control->count;
    problem->control = control->priors;
    problem->point_count = control->count + picked;
    problem->points = workshop_take(model->shop, (size_t)problem->point_count, sizeof(double[3]));
    problem->starts = workshop_take(model->shop, (size_t)problem->point_count + 1, sizeof(int32_t));
    if (!workshop_works(model->shop))
        return;
    for (int i = 0; i < problem->point_count; i++)
        problem->starts[i] = i < control->count
                                 ? control->starts[i + 1] - control->starts[i]
                                 : model->points[work->picks[i - control->count]].count;
    const int total = counts_to_starts(problem->starts, problem->point_count);
    problem->sightings = workshop_take(model->shop, (size_t)total, sizeof(bundle_sighting));
    if (!workshop_for_runs(model->shop, picked, POINTS_A_RUN, copy_tracks, work))
        return;
    if (control->count) {
        memcpy(problem->points, control->places, (size_t)control->count * sizeof(double[3]));
        memcpy(problem->sightings, control->sightings,
               (size_t)control->starts[control->count] * sizeof(bundle_sighting));
    }
    for (int i = 0; i < total; i++)
        if (work->view_places[problem->sightings[i].view] == NONE)
            add_view(work, problem->sightings[i].view);
    workshop_for_runs(model->shop, problem->point_count, POINTS_A_RUN, renumber_tracks, work);
}

static void scatter(const gathering *work) {
    sparse_model *model = work->model;
    const bundle *problem = &work->problem;
    for (int i = 0; i < problem->lens_count; i++)
        model->lenses[work->bundle_lenses[i]].camera = problem->lenses[i].camera;
    for (int i = 0; i < problem->free_views; i++)
        model->views[work->bundle_views[i]].pose = problem->views[i].pose;
    for (int i = 0; i < problem->point_count; i++)
        memcpy(i < problem->control_count
                   ? model->control.places[i]
                   : model->points[work->picks[i - problem->control_count]].place,
               problem->points[i], sizeof(double[3]));
}

double model_refine(sparse_model *model, const refinement *plan) {
    workshop *shop = model->shop;
    const int mark = shop->held_count;
    const size_t views = (size_t)model->view_count;
    gathering work = {
        .model = model,
        .plan = plan,
        .picks = workshop_take(shop, (size_t)plan->views.count * (size_t)plan->points_a_view,
                               sizeof(int32_t)),
        .view_places = workshop_filled(shop, views, sizeof(int32_t), 0xff),
        .bundle_views = workshop_take(shop, views, sizeof(int32_t)),
        .problem = {.free_views = plan->views.count,
                    .loss_scale = plan->loss_scale / model->noise}};
    double cost = INFINITY;
    if (workshop_for(shop, plan->views.count, pick_points, &work)) {
        for (int i = 0; i < plan->views.count; i++)
            add_view(&work, plan->views.list[i]);
        gather_points(&work, list_picks(&work));
        gather_cameras(&work);

        cost = bundle_adjust(shop, &work.problem, plan->effort);
    }
    if (workshop_works(shop))
        scatter(&work);
    workshop_release(shop, mark);
    return cost;
}
