#include "loops.h"

enum { SAMPLED_MATCHES = 32, LEAST_SAMPLES_APART = 6, LEAST_HOPS = 4 };

/* A pair is in conflict if its gap is wider than this, in radians, and it has this share of the
 * strength of one view's best. */
static const double CONFLICT_GAP = 0.05, CONFLICT_SHARE = 0.5;

/* A pair is tied if its matches share points, and else `gap` is how far their points lie apart. */
typedef struct pair_state {
    bool is_tied;
    float gap;
} pair_state;

typedef struct closing {
    sparse_model *model;
    pair_state *pairs;
    int32_t *hops, *queue;
} closing;

/* A match whose first node has a point, if either has. */
typedef struct open_match {
    const graph_node *holder;
    int32_t other;
} open_match;

static open_match match_at(const sparse_model *model, const verified_pair *pair, int match) {
    int32_t nodes[2];
    nodes_of_match(&model->graph, pair, match, nodes);
    const int holder = model->graph.nodes[nodes[0]].point == NONE;
    return (open_match){&model->graph.nodes[nodes[holder]], nodes[!holder]};
}

/* The angle by which the other node misses the point. */
static double gap_of(const sparse_model *model, open_match match) {
    const graph_node *node = &model->graph.nodes[match.other];
    const double error = node_error(model, node, model->points[match.holder->point].place);
    return fmin(sqrt(error) / (node->weight * lens_of_view(model, node->view)->fx), M_PI);
}

static void examine_pairs(const void *context, int from, int to) {
    const closing *work = context;
    const sparse_model *model = work->model;
    for (int index = from; index < to; index++) {
        const verified_pair *pair = &model->graph.found->pairs[index];
        const bool is_posed =
            model->views[pair->first].is_posed && model->views[pair->second].is_posed;
        const int samples = is_posed ? fewer(pair->count, SAMPLED_MATCHES) : 0;
        int shared = 0, apart = 0;
        double roots = 0;
        for (int i = 0; i < samples; i++) {
            const open_match match = match_at(model, pair, spread_index(i, samples, pair->count));
            if (match.holder->point == NONE)
                continue;
            if (match.holder->point == model->graph.nodes[match.other].point) {
                shared++;
            } else {
                apart++;
                roots += sqrt(gap_of(model, match));
            }
        }
        const bool is_open = apart >= LEAST_SAMPLES_APART && apart > 4 * shared;
        work->pairs[index] =
            (pair_state){shared > 0 && !is_open, is_open ? (float)pow(roots / apart, 2) : INFINITY};
    }
}

/* Over tied pairs, breadth first. */
static void count_hops(const closing *work, int start) {
    const match_graph *graph = &work->model->graph;
    memset(work->hops, 0xff, (size_t)work->model->view_count * sizeof *work->hops);
    work->hops[start] = 0;
    work->queue[0] = start;
    for (int done = 0, count = 1; done < count; done++) {
        const int view = work->queue[done];
        for (int at = graph->pair_starts[view]; at < graph->pair_starts[view + 1]; at++) {
            const int other = other_view(&graph->found->pairs[graph->pairs[at]], view);
            if (work->pairs[graph->pairs[at]].is_tied && work->hops[other] == NONE) {
                work->hops[other] = work->hops[view] + 1;
                work->queue[count++] = other;
            }
        }
    }
}

static int join_pair(sparse_model *model, const verified_pair *pair, double widest) {
    int joined = 0;
    for (int i = 0; i < pair->count; i++) {
        const open_match match = match_at(model, pair, i);
        const graph_node *other = &model->graph.nodes[match.other];
        const int32_t point = match.holder->point;
        if (point == NONE || point == other->point || gap_of(model, match) > widest)
            continue;
        if (other->point != NONE) {
            joined += model_join_points(model, other->point, point);
        } else if (!point_is_seen_by(model, point, other->view)) {
            model_attach(model, match.other, point);
            joined++;
        }
    }
    return joined;
}

/* Gives the widest gap that was joined, in pixels. */
static double join_ends(const closing *work) {
    sparse_model *model = work->model;
    const correspondences *found = model->graph.found;
    double widest = 0;
    for (int i = 0, counted = NONE; i < found->pair_count; i++) {
        const verified_pair *pair = &found->pairs[i];
        const double gap = work->pairs[i].gap;
        if (gap > drift_over(model->posed_count) || pair->second < model->fixed_count)
            continue;
        if (counted != pair->first)
            count_hops(work, counted = pair->first);
        const int hops = work->hops[pair->second];
        if (hops >= LEAST_HOPS && gap < drift_over(hops) && join_pair(model, pair, 2 * gap))
            widest = fmax(widest, gap * lens_of_view(model, pair->first)->fx);
    }
    return widest;
}

bool loops_close(sparse_model *model, refinement plan) {
    workshop *shop = model->shop;
    const int mark = shop->held_count, pairs = model->graph.found->pair_count;
    const closing work = {model, workshop_take(shop, (size_t)pairs, sizeof(pair_state)),
                          workshop_take(shop, (size_t)model->view_count, sizeof(int32_t)),
                          workshop_take(shop, (size_t)model->view_count, sizeof(int32_t))};
    const double gap =
        workshop_for_runs(shop, pairs, 64, examine_pairs, &work) ? join_ends(&work) : 0;
    workshop_release(shop, mark);
    if (gap == 0)
        return false;
    refinement wide = plan;
    wide.loss_scale = fmax(gap / 2, plan.loss_scale);
    model_refine(model, &wide);
    model_refine(model, &plan);
    return true;
}

conflicts loops_conflicts(sparse_model *model) {
    workshop *shop = model->shop;
    const match_graph *graph = &model->graph;
    const int mark = shop->held_count, pairs = graph->found->pair_count;
    const closing work = {.model = model,
                          .pairs = workshop_take(shop, (size_t)pairs, sizeof(pair_state))};
    conflicts found = {0, NONE};
    const bool is_examined = workshop_for_runs(shop, pairs, 64, examine_pairs, &work);
    for (int i = 0; is_examined && i < pairs; i++) {
        const verified_pair *pair = &graph->found->pairs[i];
        const float best =
            fminf(best_strength(graph, pair->first), best_strength(graph, pair->second));
        if (isinf(work.pairs[i].gap) || work.pairs[i].gap < CONFLICT_GAP ||
            graph->strengths[i] < CONFLICT_SHARE * best || pair->second < model->fixed_count)
            continue;
        found.strength += graph->strengths[i];
        if (found.worst == NONE || graph->strengths[i] > graph->strengths[found.worst])
            found.worst = i;
    }
    workshop_release(shop, mark);
    return found;
}
