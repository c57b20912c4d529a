#include "tracks.h"

#include "../geometry/motion.h"
#include "points.h"

enum { POINTS_A_RUN = 512, MOST_PARTNERS = 32, TRIED_PARTNERS = 4, MOST_FLOODED = 256 };
/* A view's nodes are shared out in so many parts, since a batch may be one view. */
enum { PARTS = 4 };

typedef int32_t (*proposer)(const sparse_model *model, int32_t node);

typedef struct proposing {
    const sparse_model *model;
    view_group views;
    proposer propose;
} proposing;

static void propose_part(const void *context, int index) {
    const proposing *work = context;
    const sparse_model *model = work->model;
    const int32_t *starts = &model->graph.node_starts[work->views.list[index / PARTS]];
    const int count = starts[1] - starts[0], part = index % PARTS;
    const int end = starts[0] + spread_index(part + 1, PARTS, count);
    for (int node = starts[0] + spread_index(part, PARTS, count); node < end; node++)
        model->proposals[node] =
            model->graph.nodes[node].point == NONE ? work->propose(model, node) : NONE;
}

static void propose_and_decide(sparse_model *model, view_group views, proposer propose,
                               void (*decide)(sparse_model *, int32_t node, int32_t proposal)) {
    const proposing work = {model, views, propose};
    if (!workshop_for(model->shop, PARTS * views.count, propose_part, &work))
        return;
    for (int i = 0; i < views.count; i++) {
        const int32_t *starts = &model->graph.node_starts[views.list[i]];
        for (int node = starts[0]; node < starts[1]; node++)
            if (model->proposals[node] != NONE)
                decide(model, node, model->proposals[node]);
    }
}

/* Of the points that fit, that with the longest track. */
static int32_t propose_point(const sparse_model *model, int32_t node) {
    const match_graph *graph = &model->graph;
    int32_t best = NONE, refused = NONE, longest = 0;
    for (int at = graph->edge_starts[node]; at < graph->edge_starts[node + 1]; at++) {
        const int32_t point = graph->nodes[graph->edges[at]].point;
        if (point == NONE || point == refused || model->points[point].count <= longest)
            continue;
        if (node_error(model, &graph->nodes[node], model->points[point].place) <
                model->tolerance * model->tolerance &&
            !point_is_seen_by(model, point, graph->nodes[node].view)) {
            best = point;
            longest = model->points[point].count;
        } else {
            refused = point;
        }
    }
    return best;
}

/* Views are decided one by one, so a node of the same view could only be at the head. */
static void decide_point(sparse_model *model, int32_t node, int32_t point) {
    const graph_node *nodes = model->graph.nodes;
    if (nodes[model->points[point].head].view != nodes[node].view)
        model_attach(model, node, point);
}

void tracks_extend(sparse_model *model, view_group views) {
    propose_and_decide(model, views, propose_point, decide_point);
}

static bool is_free(const sparse_model *model, const graph_node *node) {
    return node->point == NONE && model->views[node->view].is_posed;
}

static bool fits(const sparse_model *model, const graph_node *node, const double place[3]) {
    return node_error(model, node, place) < model->tolerance * model->tolerance;
}

static bool triangulate(const sparse_model *model, const graph_node *a, const graph_node *b,
                        double place[3]) {
    const camera_pose *first = &model->views[a->view].pose, *second = &model->views[b->view].pose;
    double rays[2][3];
    node_ray(a, lens_of_view(model, a->view), first, rays[0]);
    node_ray(b, lens_of_view(model, b->view), second, rays[1]);
    return dot3(rays[0], rays[1]) < cos(LEAST_POINT_ANGLE) &&
           meet_of_rays(first->centre, rays[0], second->centre, rays[1], place) &&
           fits(model, a, place) && fits(model, b, place);
}

/* Of the farthest few neighbours, the one whose point most of the others confirm. */
static int32_t propose_partner(const sparse_model *model, int32_t node) {
    const match_graph *graph = &model->graph;
    const double *centre = model->views[graph->nodes[node].view].pose.centre;
    int32_t partners[MOST_PARTNERS], best = NONE;
    double distances[MOST_PARTNERS];
    int count = 0, most = 0;
    for (int at = graph->edge_starts[node];
         at < graph->edge_starts[node + 1] && count < MOST_PARTNERS; at++) {
        const graph_node *other = &graph->nodes[graph->edges[at]];
        if (!is_free(model, other))
            continue;
        distances[count] = distance3(centre, model->views[other->view].pose.centre);
        partners[count++] = graph->edges[at];
    }
    for (int tries = 0; tries < fewer(count, TRIED_PARTNERS) && 4 * most < 3 * count; tries++) {
        int farthest = 0, support = 0;
        for (int i = 1; i < count; i++)
            farthest = distances[i] > distances[farthest] ? i : farthest;
        distances[farthest] = -1;
        double place[3];
        if (!triangulate(model, &graph->nodes[node], &graph->nodes[partners[farthest]], place))
            continue;
        for (int i = 0; i < count; i++)
            support += i == farthest || fits(model, &graph->nodes[partners[i]], place);
        if (support > most) {
            most = support;
            best = partners[farthest];
        }
    }
    return best;
}

/* Makes the point, and floods it through the free nodes that fit. */
static void decide_partner(sparse_model *model, int32_t node, int32_t partner) {
    const match_graph *graph = &model->graph;
    double place[3];
    if (graph->nodes[node].point != NONE || graph->nodes[partner].point != NONE ||
        !triangulate(model, &graph->nodes[node], &graph->nodes[partner], place))
        return;
    const int32_t point = model_new_point(model, place);
    int32_t flooded[MOST_FLOODED];
    int count = 2;
    flooded[0] = node;
    flooded[1] = partner;
    model->view_stamps[graph->nodes[node].view] = ++model->stamp;
    model->view_stamps[graph->nodes[partner].view] = model->stamp;
    for (int done = 0; done < count; done++) {
        model_attach(model, flooded[done], point);
        const int32_t *starts = &graph->edge_starts[flooded[done]];
        for (int at = starts[0]; at < starts[1] && count < MOST_FLOODED; at++) {
            const graph_node *other = &graph->nodes[graph->edges[at]];
            if (model->view_stamps[other->view] != model->stamp && is_free(model, other) &&
                fits(model, other, place)) {
                model->view_stamps[other->view] = model->stamp;
                flooded[count++] = graph->edges[at];
            }
        }
    }
}

void tracks_create(sparse_model *model, view_group views) {
    propose_and_decide(model, views, propose_partner, decide_partner);
}

int32_t point_of_neighbours(const sparse_model *model, int32_t node) {
    const match_graph *graph = &model->graph;
    for (int at = graph->edge_starts[node]; at < graph->edge_starts[node + 1]; at++) {
        const int32_t point = graph->nodes[graph->edges[at]].point;
        if (point != NONE && point != graph->nodes[node].point)
            return point;
    }
    return NONE;
}

/* Each point asks only for longer tracks, whose place is the better known. */
static int32_t propose_merge(const sparse_model *model, int32_t point) {
    const graph_node *nodes = model->graph.nodes;
    const model_point *own = &model->points[point];
    for (int32_t node = own->head; node != NONE; node = nodes[node].next) {
        const int32_t other = point_of_neighbours(model, node);
        if (other == NONE || model->points[other].count + (other < point) <= own->count)
            continue;
        return points_fit_as_one(model, &model->points[other], own) ? other : NONE;
    }
    return NONE;
}

static void propose_merges(const void *context, int from, int to) {
    const sparse_model *model = context;
    for (int point = from; point < to; point++)
        model->proposals[point] = propose_merge(model, point);
}

void tracks_merge(sparse_model *model) {
    if (!workshop_for_runs(model->shop, model->point_count, POINTS_A_RUN, propose_merges, model))
        return;
    for (int point = 0; point < model->point_count; point++)
        if (model->proposals[point] != NONE && model->points[model->proposals[point]].count)
            model_join_points(model, point, model->proposals[point]);
}
