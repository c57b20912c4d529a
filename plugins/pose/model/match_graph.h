/* All matches as one graph. Its nodes are the keypoints that were matched, view after view. Tracks
 * are grown through it with the geometry's consent, so one false match cannot join two. */
#pragma once

#include "../base/workshop.h"
#include "../matching/correspondences.h"

enum { NONE = -1 };

typedef struct graph_node {
    float x, y;
    float weight; /* errors are counted in pixels times this, which is less for a large blob */
    int32_t view;
    int32_t point, next; /* its point and that point's next node, or NONE; these are the model's */
} graph_node;

typedef struct match_graph {
    const correspondences *found;
    int32_t node_count;
    graph_node *nodes;
    int32_t *keypoints;           /* of each node, in its view's list */
    int32_t *node_starts;         /* of each view's nodes */
    int32_t *edge_starts, *edges; /* each node's neighbours, in the order of its view's pairs */
    int32_t *pair_starts, *pairs; /* each view's pairs, the strongest first */
    /* For each pair: its matches, each counted less the more matches its keypoints have. A repeated
     * pattern is matched everywhere, so the false pairs that it makes are weak (Kataria et al.). */
    float *strengths;
    /* For each pair: no chain of much stronger pairs joins its views. Such pairs alone join all
     * that is joined. */
    bool *is_backbone;
    int32_t *keypoint_starts, *table; /* each view's keypoints' nodes */
} match_graph;

match_graph match_graph_build(workshop *shop, const view_list *views, const correspondences *found);

/* The pixels that an error of 1 stands for at best. It grows with pictures beyond a usual size. */
double error_unit(const vlp_camera *camera);

static inline int other_view(const verified_pair *pair, int view) {
    return pair->first + pair->second - view;
}

/* Of a view that has pairs. */
static inline float best_strength(const match_graph *graph, int view) {
    return graph->strengths[graph->pairs[graph->pair_starts[view]]];
}

/* The nodes of a match, in the pair's first view and its second. */
static inline void nodes_of_match(const match_graph *graph, const verified_pair *pair, int match,
                                  int32_t nodes[2]) {
    nodes[0] = graph->table[graph->keypoint_starts[pair->first] + pair->matches[match].first];
    nodes[1] = graph->table[graph->keypoint_starts[pair->second] + pair->matches[match].second];
}

/* The `index`th of `samples` items spread evenly over `count`. */
static inline int spread_index(int index, int samples, int count) {
    return (int)((int64_t)index * count / samples);
}

static inline int fewer(int a, int b) {
    return a < b ? a : b;
}
