#include "registration.h"

#include "../model/tracks.h"
#include "agreement.h"
#include "bridging.h"
#include "loops.h"
#include "zooms.h"

enum { SAMPLED_NODES = 256, MOST_SEEN = 500, STRICT_INLIERS = 30, MOST_WITNESSES = 8 };
static const double WITNESS_SHARE = 0.45;
/* New points are rough, so an inlier may miss by more than a node in a track. */
static const double TOLERANCE = 6;
static const double LEAST_SHARE = 0.25, STRICT_SHARE = 0.4, STRICT_AGREEMENT = 0.6;
/* A second pose is a rival if it has this share of the first one's support. */
static const double RIVAL_SHARE = 0.8, STRICT_RIVAL_SHARE = 0.65;
/* An error that is as good as none, and the lead that a pose needs over its twin: so much, and a
 * share of its own. */
static const double CLOSE = 0.5, CLEAR_CLOSENESS = 6, TWIN_MARGIN = 0.1;
/* In radians. */
static const double MOST_DOUBT = 0.03, SAME_POSE = 0.05;
/* Focal lengths are tried at so many steps of this ratio either way. */
enum { FOCAL_STEPS = 5, VIEWS_BEFORE_ZOOMS = 3 };
static const double FOCAL_STEP = 1.3, OTHER_ZOOM = 0.05, ZOOM_GAIN = 1.25;

int points_in_sight(const sparse_model *model, int view) {
    const int32_t *starts = &model->graph.node_starts[view];
    const int count = starts[1] - starts[0], samples = fewer(count, SAMPLED_NODES);
    int seen = 0;
    for (int i = 0; i < samples; i++)
        seen += point_of_neighbours(model, starts[0] + spread_index(i, samples, count)) != NONE;
    /* A sample says too little of a view that sees few. */
    if (samples == count || seen >= SAMPLED_NODES / 16)
        return samples ? spread_index(seen, samples, count) : 0;
    seen = 0;
    for (int node = starts[0]; node < starts[1]; node++)
        seen += point_of_neighbours(model, node) != NONE;
    return seen;
}

/* The posed views whose points a trial asks. */
typedef struct witnesses {
    bool are_all;
    int count;
    int32_t views[MOST_WITNESSES];
} witnesses;

/* Those of the strongest pairs, so that a crowd of false ones cannot outvote them. */
static witnesses best_witnesses(const sparse_model *model, int view) {
    const match_graph *graph = &model->graph;
    witnesses best = {0};
    double least = 0;
    for (int at = graph->pair_starts[view];
         at < graph->pair_starts[view + 1] && best.count < MOST_WITNESSES &&
         graph->strengths[graph->pairs[at]] >= least;
         at++) {
        const int other = other_view(&graph->found->pairs[graph->pairs[at]], view);
        if (model->views[other].is_posed) {
            least = fmax(least, WITNESS_SHARE * graph->strengths[graph->pairs[at]]);
            best.views[best.count++] = other;
        }
    }
    return best;
}

/* Moves a seen point to the first that a witness matches with the node, and that `other_than`, if
 * not NULL, does not explain. False if there is none. */
static bool find_point(const sparse_model *model, const witnesses *asked, int32_t node,
                       const resection *other_than, seen_point *seen) {
    const match_graph *graph = &model->graph;
    for (int at = graph->edge_starts[node]; at < graph->edge_starts[node + 1]; at++) {
        const graph_node *other = &graph->nodes[graph->edges[at]];
        if (other->point == NONE)
            continue;
        bool is_asked = asked->are_all;
        for (int i = 0; i < asked->count; i++)
            is_asked |= asked->views[i] == other->view;
        if (!is_asked)
            return false;
        memcpy(seen->point, model->points[other->point].place, sizeof seen->point);
        if (!other_than || resection_error(other_than, seen) > 4 * TOLERANCE * TOLERANCE)
            return true;
    }
    return false;
}

/* It steps through the nodes by a large prime, so that the first few are a fair sample. */
static int gather_seen(const sparse_model *model, const witnesses *asked, int view,
                       seen_point *seen, int32_t *sources) {
    const int32_t *starts = &model->graph.node_starts[view];
    const int nodes = starts[1] - starts[0];
    int count = 0;
    for (int i = 0; i < nodes && count < MOST_SEEN; i++) {
        const int32_t at = starts[0] + (int32_t)(i * (int64_t)2654435761 % nodes);
        const graph_node *node = &model->graph.nodes[at];
        seen[count] = (seen_point){.x = node->x, .y = node->y, .weight = node->weight};
        if (find_point(model, asked, at, NULL, &seen[count]))
            sources[count++] = at;
    }
    return count;
}

/* From the lens's own focal length outwards, until one explains most points. */
static resection search_focal(resection_problem problem, const vlp_camera *lens, int view) {
    resection best = {.lens = *lens};
    problem.frees_focal = true;
    for (int i = 0; i <= 2 * FOCAL_STEPS && best.support < 0.7 * problem.count; i++) {
        const int steps = i % 2 ? -(i + 1) / 2 : i / 2;
        vlp_camera tried = *lens;
        lens_step(&tried, (double[LENS_TERMS]){[LENS_FOCAL] = steps * log(FOCAL_STEP)});
        resection_problem wide = problem;
        wide.tolerance *= 2;
        wide.least_share = fmax(0.4, (double)best.inliers / problem.count);
        resection found = resection_search(&wide, &tried, (uint64_t)view);
        resection_refine(&problem, &found);
        if (found.support > best.support)
            best = found;
    }
    return best;
}

/* Photographs with no EXIF share a lens until one of them clearly wants another zoom. */
static void find_pose(const sparse_model *model, const resection_problem *problem,
                      registration *result) {
    const model_lens *lens = &model->lenses[model->views[result->view].lens];
    result->found = resection_search(problem, &lens->camera, (uint64_t)result->view);
    const bool is_new = !lens->posed && lens->expected.unknown & VLP_UNKNOWN_LENS;
    const bool may_zoom = lens->expected.unknown & VLP_UNKNOWN_FOCAL &&
                          model->fixed_count + model->posed_count >= VIEWS_BEFORE_ZOOMS;
    if (!(is_new || may_zoom) || result->found.support * ZOOM_GAIN > problem->count)
        return;
    const resection zoomed = search_focal(*problem, &lens->camera, result->view);
    result->has_own_focal = zoomed.inliers >= (is_new ? LEAST_POINTS_OF_A_VIEW : STRICT_INLIERS) &&
                            (is_new ? zoomed.support > result->found.support
                                    : zoomed.support > ZOOM_GAIN * result->found.support &&
                                          fabs(log(zoomed.lens.fx / lens->camera.fx)) > OTHER_ZOOM);
    if (result->has_own_focal)
        result->found = zoomed;
}

/* Whether the matches that the pose leaves over have a quite different pose of their own. It
 * spends the problem's points. */
static bool has_rival(const sparse_model *model, const witnesses *asked,
                      const resection_problem *problem, const int32_t *sources,
                      const resection *found, bool strict) {
    const double share = strict ? STRICT_RIVAL_SHARE : RIVAL_SHARE;
    /* The view that closes a loop has one pose by each end. */
    const double same = fmax(SAME_POSE, strict ? 0 : drift_over(model->posed_count / 2));
    resection_problem rest = *problem;
    double depth = 0;
    rest.count = 0;
    for (int i = 0; i < problem->count; i++) {
        seen_point seen = problem->seen[i];
        depth += distance3(seen.point, found->pose.centre) / problem->count;
        if (find_point(model, asked, sources[i], found, &seen))
            rest.seen[rest.count++] = seen;
    }
    if (rest.count < share * found->support)
        return false;
    rest.least_share = share * found->support / rest.count;
    const resection rival = resection_search(&rest, &found->lens, 0);
    return rival.support >= share * found->support &&
           (rotation_angle_between(rival.pose.rotation, found->pose.rotation) > same ||
            distance3(rival.pose.centre, found->pose.centre) > same * depth);
}

/* Its lens must be known already, and no doubt about a repeated pattern may hang over it. */
static registration try_bridging(const sparse_model *model, int view) {
    const model_view *own = &model->views[view];
    const model_lens *lens = &model->lenses[own->lens];
    registration result = {.view = view, .omitted = own->omitted, .is_bridged = true};
    result.is_accepted =
        own->omitted != OMITTED_AMBIGUOUS && own->omitted != OMITTED_CONTRADICTED &&
        (lens->posed || !(lens->expected.unknown & VLP_UNKNOWN_FOCAL)) &&
        bridge_view(model, view, &result.found.pose) &&
        view_agreement(model, view, &lens->camera, &result.found.pose) >= STRICT_AGREEMENT;
    return result;
}

/* How well a pose fits, as a sum of logarithms: closer is better even well within the tolerance. */
static double closeness(const resection_problem *problem, const resection *found) {
    const double limit = problem->tolerance * problem->tolerance;
    double sum = 0;
    for (int i = 0; i < problem->count; i++)
        sum += log((limit + CLOSE * CLOSE) /
                   (fmin(resection_error(found, &problem->seen[i]), limit) + CLOSE * CLOSE));
    return sum;
}

/* Takes the twin pose if that is the better. False if neither clearly is. */
static bool settle_twins(const resection_problem *problem, resection *found) {
    const resection twin = resection_twin(problem, found);
    if (!(rotation_angle_between(twin.pose.rotation, found->pose.rotation) > 2 * SAME_POSE))
        return true;
    const double own = closeness(problem, found), other = closeness(problem, &twin);
    if (other > own)
        *found = twin;
    return fabs(own - other) > CLEAR_CLOSENESS + TWIN_MARGIN * fmax(own, other);
}

static registration try_points(const sparse_model *model, int view, witnesses asked, bool strict) {
    seen_point seen[MOST_SEEN];
    int32_t sources[MOST_SEEN];
    const resection_problem problem = {seen, gather_seen(model, &asked, view, seen, sources),
                                       TOLERANCE, LEAST_SHARE, false};
    const int least = strict ? STRICT_INLIERS : LEAST_POINTS_OF_A_VIEW;
    registration result = {.view = view, .omitted = OMITTED_FEW_POINTS};
    if (problem.count < least)
        return result;
    find_pose(model, &problem, &result);
    const bool is_settled =
        result.found.inliers < least / 2 || settle_twins(&problem, &result.found);
    const resection *found = &result.found;
    if (found->inliers < least ||
        found->inliers < (strict ? STRICT_SHARE : LEAST_SHARE) * problem.count)
        result.omitted = OMITTED_NO_AGREEMENT;
    else if (!is_settled || !(resection_doubt(&problem, found) < MOST_DOUBT))
        result.omitted = OMITTED_UNSTEADY;
    else if (view_agreement(model, view, &found->lens, &found->pose) <
             (strict ? STRICT_AGREEMENT : LEAST_AGREEMENT))
        result.omitted = OMITTED_CONTRADICTED;
    else if (has_rival(model, &asked, &problem, sources, found, strict))
        result.omitted = OMITTED_AMBIGUOUS;
    else
        result.is_accepted = true;
    return result;
}

registration registration_try(const sparse_model *model, int view, trial_kind kind) {
    if (kind == TRIAL_BRIDGING)
        return try_bridging(model, view);
    const registration result =
        try_points(model, view, best_witnesses(model, view), kind == TRIAL_STRICT);
    return result.is_accepted || kind == TRIAL_STRICT
               ? result
               : try_points(model, view, (witnesses){.are_all = true}, false);
}

void registration_apply(sparse_model *model, const registration *accepted) {
    model_view *view = &model->views[accepted->view];
    if (accepted->has_own_focal)
        view->lens = lens_of_zoom(model, view->lens, &accepted->found.lens);
    view->is_bridged = accepted->is_bridged;
    model_pose_view(model, accepted->view, &accepted->found.pose);
}
