#include "control.h"

#include "../geometry/motion.h"
#include "../mapping/finish.h"
#include "alignment.h"

enum { MOST_TRIED_MARKS = 32, ROUNDS = 3 };
/* How far a mark that was set by hand may miss, as a share of the picture's side. */
static const double MARK_SLACK = 0.005;
/* In metres: the error of a survey, and the least of a blunder. */
static const double SURVEY_ERROR = 0.01, LEAST_BLUNDER = 0.5;

typedef struct surveying {
    sparse_model *model;
    const view_list *views;
    const ground_control *control;
    model_control found; /* those that could be triangulated */
    int32_t *sources;    /* their numbers in `control` */
    point_match *matches;
} surveying;

static graph_node node_of_mark(const bundle_sighting *mark) {
    return (graph_node){mark->x, mark->y, 1, mark->view, NONE, NONE};
}

/* The square of the error as a share of what is allowed. */
static double mark_error(const sparse_model *model, const bundle_sighting *mark,
                         const double place[3]) {
    const graph_node node = node_of_mark(mark);
    return node_error(model, &node, place) /
           pow(MARK_SLACK * longer_side(lens_of_view(model, mark->view)), 2);
}

static bool meet_of_marks(const sparse_model *model, const bundle_sighting *a,
                          const bundle_sighting *b, double place[3]) {
    const graph_node nodes[2] = {node_of_mark(a), node_of_mark(b)};
    const camera_pose *poses[2] = {&model->views[a->view].pose, &model->views[b->view].pose};
    double rays[2][3];
    for (int i = 0; i < 2; i++)
        node_ray(&nodes[i], lens_of_view(model, nodes[i].view), poses[i], rays[i]);
    return meet_of_rays(poses[0]->centre, rays[0], poses[1]->centre, rays[1], place) &&
           mark_error(model, a, place) < 1 && mark_error(model, b, place) < 1;
}

/* The meeting of two marks that the others bear out best. */
static bool triangulate(const sparse_model *model, const bundle_sighting *marks, int count,
                        double place[3]) {
    double most = 0;
    for (int a = 0; a < fewer(count, MOST_TRIED_MARKS); a++)
        for (int b = 0; b < a; b++) {
            double tried[3], support = 0;
            if (!meet_of_marks(model, &marks[a], &marks[b], tried))
                continue;
            for (int i = 0; i < count; i++)
                support += fmax(1 - mark_error(model, &marks[i], tried), 0);
            if (support > most) {
                most = support;
                memcpy(place, tried, sizeof tried);
            }
        }
    return most > 0;
}

static const char *name_of(const surveying *work, int point) {
    return &work->control->names[(size_t)point * work->control->name_bytes];
}

/* A view's second mark of one point is passed over. */
static int gather_marks(const surveying *work, int point, bundle_sighting *marks) {
    sparse_model *model = work->model;
    int count = 0;
    model->stamp++;
    for (int i = 0; i < work->control->sighting_count; i++) {
        const vlp_sighting *mark = &work->control->sightings[i];
        const int view = (int)mark->view;
        if (mark->point != (uint32_t)point || !model->views[view].is_posed ||
            model->view_stamps[view] == model->stamp)
            continue;
        model->view_stamps[view] = model->stamp;
        marks[count++] = (bundle_sighting){view, mark->x, mark->y,
                                           (float)(1 / error_unit(lens_of_view(model, view)))};
    }
    return count;
}

static void add_point(surveying *work, int point) {
    vlp_run *run = work->model->shop->machine->run;
    model_control *found = &work->found;
    bundle_sighting *marks = &found->sightings[found->starts[found->count]];
    double *place = found->places[found->count];
    const int count = gather_marks(work, point, marks);
    if (!triangulate(work->model, marks, count, place)) {
        vlp_warn(run, "the control point %s was not used: %s", name_of(work, point),
                 count < 2 ? "it is marked in fewer than two posed photographs"
                           : "no two of its marks agree");
        return;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const view_ref *view = &work->views->list[marks[i].view];
        if (mark_error(work->model, &marks[i], place) < 1)
            marks[kept++] = marks[i];
        else
            vlp_warn(run,
                     "the mark of the control point %s in %s disagrees with its others, and "
                     "was not used",
                     name_of(work, point), run->host->view_name(run, view->port, view->item));
    }
    work->sources[found->count] = point;
    found->starts[found->count + 1] = found->starts[found->count] + kept;
    found->count++;
}

/* One point can only shift the model. */
static bool fit(const surveying *work, alignment *fitted) {
    point_match *matches = work->matches;
    for (int i = 0; i < work->found.count; i++) {
        memcpy(matches[i].from, work->found.places[i], sizeof matches[i].from);
        memcpy(matches[i].to, work->control->places[work->sources[i]], sizeof matches[i].to);
    }
    if (work->found.count != 1)
        return alignment_fit(matches, work->found.count, (double[3]){0, 0, 1}, LEAST_BLUNDER,
                             fitted);
    *fitted = (alignment){.move = {1, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {0}}, .used = 1};
    add_scaled3(matches[0].to, -1, matches[0].from, fitted->move.shift);
    matches[0].weight = 1;
    return true;
}

/* The points pull a little harder than the errors that are left. Pinned at once, they would tear
 * from their marks, where they should bend the model. */
static void set_priors(const surveying *work, const alignment *fitted) {
    const double errors[3] = {fitted->error_across, fitted->error_across, fitted->error_up};
    for (int i = 0; i < work->found.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            work->found.priors[i].place[axis] = work->matches[i].to[axis];
            work->found.priors[i].weights[axis] =
                work->matches[i].weight / fmax(errors[axis] / 4, SURVEY_ERROR);
        }
}

static bool place(surveying *work, bool has_scale, lens_freedom freedom) {
    sparse_model *model = work->model;
    vlp_run *run = model->shop->machine->run;
    for (int point = 0; point < work->control->count; point++)
        add_point(work, point);
    alignment fitted;
    if (work->found.count < (has_scale ? 1 : 2) || !fit(work, &fitted)) {
        vlp_warn(run, "too few control points are left to place the photographs by them");
        return false;
    }
    model->control = work->found;
    model_move(model, &fitted.move);
    for (int round = 0; round < ROUNDS && fitted.used > 2; round++) {
        set_priors(work, &fitted);
        model_polish(model, freedom);
        alignment again;
        if (!fit(work, &again))
            break;
        fitted = again;
        model_move(model, &fitted.move);
    }
    model->control = (model_control){0};
    for (int i = 0; i < work->found.count; i++)
        if (work->matches[i].weight == 0)
            vlp_warn(
                run,
                "the control point %s is %.3g m from where the others put it, and was not used",
                name_of(work, work->sources[i]), alignment_miss(&fitted.move, &work->matches[i]));
    run->host->metric(run, "control_points_used", fitted.used);
    run->host->metric(run, "control_error_m", fitted.error_across);
    run->host->metric(run, "control_height_error_m", fitted.error_up);
    return true;
}

bool place_by_control(sparse_model *model, const view_list *views, const ground_control *control,
                      bool has_scale, lens_freedom freedom) {
    workshop *shop = model->shop;
    const int mark = shop->held_count;
    const size_t count = (size_t)control->count;
    surveying work = {.model = model,
                      .views = views,
                      .control = control,
                      .found = {.places = workshop_take(shop, count, sizeof(double[3])),
                                .priors = workshop_take(shop, count, sizeof(place_prior)),
                                .starts = workshop_filled(shop, count + 1, sizeof(int32_t), 0),
                                .sightings = workshop_take(shop, (size_t)control->sighting_count,
                                                           sizeof(bundle_sighting))},
                      .sources = workshop_take(shop, count, sizeof(int32_t)),
                      .matches = workshop_take(shop, count, sizeof(point_match))};
    const bool placed = workshop_works(shop) && place(&work, has_scale, freedom);
    workshop_release(shop, mark);
    return placed;
}
