#include "match_graph.h"

#include "../geometry/projection.h"

#include <common/util/quantiles.h>
#include <common/util/union_find.h>

/* A pair is much weaker than another below this share of its strength. */
static const double BACKBONE_SHARE = 0.7;
enum { WEIGHED_MATCHES = 128 };

/* A keypoint's error has a part that grows with the picture, beyond this side, and a part that
 * grows with the blob. */
static const double USUAL_SIDE = 1600, ERROR_BY_SCALE = 0.6;

typedef struct building {
    match_graph *graph;
    const view_list *views;
    int32_t *view_edges; /* where each view's edges start */
} building;

double error_unit(const vlp_camera *camera) {
    return fmax(1, longer_side(camera) / USUAL_SIDE);
}

typedef struct ranked_pair {
    float strength;
    int32_t pair;
} ranked_pair;

static int falling_strengths(const void *left, const void *right) {
    const ranked_pair *a = left, *b = right;
    const int order = rising_floats(&b->strength, &a->strength);
    return order ? order : a->pair - b->pair;
}

/* As in Kruskal's spanning tree, but a pair is joined only once the much weaker ones come up. */
static void find_backbone(match_graph *graph, const ranked_pair *ranked, int32_t *parents) {
    const correspondences *found = graph->found;
    for (int view = 0; view < found->view_count; view++)
        parents[view] = view;
    for (int i = 0, joined = 0; i < found->pair_count; i++) {
        for (; BACKBONE_SHARE * ranked[joined].strength > ranked[i].strength; joined++)
            union_find_join(parents, found->pairs[ranked[joined].pair].first,
                            found->pairs[ranked[joined].pair].second);
        const verified_pair *pair = &found->pairs[ranked[i].pair];
        graph->is_backbone[ranked[i].pair] =
            union_find_root(parents, pair->first) != union_find_root(parents, pair->second);
    }
}

/* In the order of `ranked`, or as they come if that is NULL. */
static void list_pairs(match_graph *graph, const ranked_pair *ranked) {
    const correspondences *found = graph->found;
    int32_t *ends = graph->pair_starts + 1;
    memset(graph->pair_starts, 0, ((size_t)found->view_count + 2) * sizeof *ends);
    for (int i = 0; i < found->pair_count; i++) {
        ends[found->pairs[i].first]++;
        ends[found->pairs[i].second]++;
    }
    counts_to_starts(ends, found->view_count);
    for (int i = 0; i < found->pair_count; i++) {
        const int32_t pair = ranked ? ranked[i].pair : i;
        graph->pairs[ends[found->pairs[pair].first]++] = pair;
        graph->pairs[ends[found->pairs[pair].second]++] = pair;
    }
}

/* The table holds each keypoint's number of matches as yet. */
static void weigh_pairs(const void *context, int from, int to) {
    const match_graph *graph = context;
    for (int index = from; index < to; index++) {
        const verified_pair *pair = &graph->found->pairs[index];
        const int samples = fewer(pair->count, WEIGHED_MATCHES);
        double sum = 0;
        for (int i = 0; i < samples; i++) {
            int32_t degrees[2];
            nodes_of_match(graph, pair, spread_index(i, samples, pair->count), degrees);
            sum += 2.0 / (degrees[0] + degrees[1] + 2);
        }
        graph->strengths[index] = (float)(sum * pair->count / samples);
    }
}

static void rank_pairs(workshop *shop, match_graph *graph) {
    const int mark = shop->held_count, count = graph->found->pair_count;
    ranked_pair *ranked = workshop_take(shop, (size_t)count, sizeof *ranked);
    int32_t *parents = workshop_take(shop, (size_t)graph->found->view_count, sizeof *parents);
    if (workshop_for_runs(shop, count, 64, weigh_pairs, graph)) {
        for (int i = 0; i < count; i++)
            ranked[i] = (ranked_pair){graph->strengths[i], i};
        qsort(ranked, (size_t)count, sizeof *ranked, falling_strengths);
        list_pairs(graph, ranked);
        find_backbone(graph, ranked, parents);
    }
    workshop_release(shop, mark);
}

/* Leaves each keypoint's number of matches in the table. */
static void count_matches(const void *context, int view) {
    const building *work = context;
    const match_graph *graph = work->graph;
    int32_t *degrees = &graph->table[graph->keypoint_starts[view]], nodes = 0, edges = 0;
    memset(degrees, 0, (size_t)graph->found->views[view].count * sizeof *degrees);
    for (int at = graph->pair_starts[view]; at < graph->pair_starts[view + 1]; at++) {
        const verified_pair *pair = &graph->found->pairs[graph->pairs[at]];
        for (int i = 0; i < pair->count; i++)
            nodes +=
                !degrees[pair->first == view ? pair->matches[i].first : pair->matches[i].second]++;
        edges += pair->count;
    }
    graph->node_starts[view] = nodes;
    work->view_edges[view] = edges;
}

/* Each node's start of edges is left in the place after its own, for list_edges to move on. */
static void make_nodes(const void *context, int view) {
    const building *work = context;
    const match_graph *graph = work->graph;
    const view_keypoints *own = &graph->found->views[view];
    const double unit = error_unit(work->views->list[view].camera);
    int32_t *table = &graph->table[graph->keypoint_starts[view]];
    int32_t node = graph->node_starts[view], edge = work->view_edges[view];
    for (int i = 0; i < own->count; i++) {
        const int32_t degree = table[i];
        table[i] = degree ? node : NONE;
        if (!degree)
            continue;
        const keypoint *key = &own->list[i];
        const float weight = (float)(1 / hypot(unit, ERROR_BY_SCALE * key->scale));
        graph->nodes[node] = (graph_node){key->x, key->y, weight, view, NONE, NONE};
        graph->keypoints[node] = i;
        graph->edge_starts[++node] = edge;
        edge += degree;
    }
}

static void list_edges(const void *context, int view) {
    const match_graph *graph = ((const building *)context)->graph;
    for (int at = graph->pair_starts[view]; at < graph->pair_starts[view + 1]; at++) {
        const verified_pair *pair = &graph->found->pairs[graph->pairs[at]];
        const int own = pair->second == view;
        for (int i = 0; i < pair->count; i++) {
            int32_t nodes[2];
            nodes_of_match(graph, pair, i, nodes);
            graph->edges[graph->edge_starts[nodes[own] + 1]++] = nodes[!own];
        }
    }
}

static bool can_be_counted(const correspondences *found) {
    int64_t total = 0;
    for (int i = 0; i < found->pair_count; i++)
        total += 2 * (int64_t)found->pairs[i].count;
    for (int i = 0; i < found->view_count; i++)
        total += found->views[i].count;
    return total < INT32_MAX;
}

match_graph match_graph_build(workshop *shop, const view_list *views,
                              const correspondences *found) {
    if (workshop_works(shop) && !can_be_counted(found))
        shop->machine->status =
            vlp_fail(shop->machine->run, "the photographs have too many matches; lower --features");
    const size_t count = (size_t)found->view_count;
    match_graph graph = {
        .found = found,
        .node_starts = workshop_take(shop, count + 1, sizeof(int32_t)),
        .pair_starts = workshop_take(shop, count + 2, sizeof(int32_t)),
        .pairs = workshop_take(shop, 2 * (size_t)found->pair_count, sizeof(int32_t)),
        .strengths = workshop_take(shop, (size_t)found->pair_count, sizeof(float)),
        .is_backbone = workshop_take(shop, (size_t)found->pair_count, sizeof(bool)),
        .keypoint_starts = workshop_take(shop, count + 1, sizeof(int32_t))};
    const building work = {&graph, views, workshop_take(shop, count + 1, sizeof(int32_t))};
    if (!workshop_works(shop))
        return graph;
    list_pairs(&graph, NULL);
    for (int view = 0; view < found->view_count; view++)
        graph.keypoint_starts[view] = found->views[view].count;
    const size_t keypoints = (size_t)counts_to_starts(graph.keypoint_starts, found->view_count);
    graph.table = workshop_take(shop, keypoints, sizeof(int32_t));
    if (!workshop_for(shop, found->view_count, count_matches, &work))
        return graph;
    rank_pairs(shop, &graph);
    graph.node_count = counts_to_starts(graph.node_starts, found->view_count);
    const size_t edges = (size_t)counts_to_starts(work.view_edges, found->view_count);
    graph.nodes = workshop_take(shop, (size_t)graph.node_count, sizeof(graph_node));
    graph.keypoints = workshop_take(shop, (size_t)graph.node_count, sizeof(int32_t));
    graph.edge_starts = workshop_filled(shop, (size_t)graph.node_count + 1, sizeof(int32_t), 0);
    graph.edges = workshop_take(shop, edges, sizeof(int32_t));
    workshop_for(shop, found->view_count, make_nodes, &work);
    workshop_for(shop, found->view_count, list_edges, &work);
    return graph;
}
