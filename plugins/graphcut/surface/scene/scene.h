/* A scene as `surface` holds it: a few bytes for each cell, and a way to find the leaf at a point.
 * Points are relative to the scene's `origin`. A front leaf is one in which visibility falls
 * through a half, and so one that the surface passes through. */
#pragma once

#include "../util/stages.h"

#include <common/scene/block.h>

/* The input of the views that the scene remembers. */
#define SURFACE_VIEWS "scene/views"

/* What stands for 1 in a byte, and in a cell's `stop`. */
enum { SURFACE_WHOLE = 255, SURFACE_MOST_STOP = 127 };

typedef enum surface_matter {
    SURFACE_UNSEEN,
    SURFACE_CLEAR,
    SURFACE_HAZY,
    SURFACE_OPAQUE /* so dense that it tells nothing of where in it the surface lies */
} surface_matter;

typedef struct surface_cell {
    uint8_t matter;
    uint8_t passes;    /* the share of light that crosses it */
    uint8_t open;      /* the mean visibility in it, which is the share of it that lies outside */
    uint8_t stop : 7;  /* the chance that a ray from clear space ends here */
    uint8_t front : 1; /* whether it is a front leaf */
    uint8_t colour[3];
} surface_cell;

typedef struct surface_block {
    const vlp_tree *trees;
    surface_cell *cells;
    int counts[3];                      /* of trees */
    double origin[3];                   /* its least corner */
    double finest;                      /* an eighth of a tree's edge */
    int max_depth;                      /* to which its trees may be refined */
    bool observed;                      /* whether any cell has a weight */
    int least[3], end[3];               /* the trees that hold front leaves lie within these */
    int64_t fronts[VLP_TREE_DEPTH + 1]; /* how many those are, by depth */
} surface_block;

typedef struct surface_box {
    double least[3], most[3];
} surface_box;

typedef struct surface_scene {
    const char *name; /* for messages */
    bool coloured;
    bool knows_views; /* it was made from photographs, and remembers the cameras of all */
    bool learned;     /* it knows its views, and has learned radiance */
    surface_block *blocks;
    int count;
    /* A binary heap of bounds from 1 on. Its last `count` boxes are the blocks'. */
    surface_box *boxes;
    double origin[3];
    bool weighted; /* without weights all space counts as observed, even outside the blocks */
} surface_scene;

/* A place in a block, counted in its finest cells. */
typedef struct surface_spot {
    const surface_block *block;
    int at[3];
} surface_spot;

typedef struct surface_ray {
    double origin[3];
    double inverse[3]; /* of its unit direction, and finite */
} surface_ray;

/* Fills a block's cells, each from itself alone. Those of a `learned` scene keep their density
 * however faint it is, and are unseen if they are guesses. */
void surface_block_read(vlp_machine *machine, vlp_stage stage, surface_block *block,
                        const scene_block *parts, bool learned);
/* Sorts the blocks and fills `boxes`, of which there must be twice as many, for
 * surface_scene_locate. */
void surface_scene_index(const surface_scene *scene);
/* False outside the scene. It tries the spot's block first, if it has one. */
bool surface_scene_locate(const surface_scene *scene, const double point[3], surface_spot *spot);
/* The distance, `margin` finest cells past its face, of the first block that a ray enters from the
 * distance `from` on. Infinite if there is none. */
double surface_scene_next_block(const surface_scene *scene, const surface_ray *ray, double from,
                                double margin);

/* The nearest byte to a number that is not negative. */
VLP_FUNCTION uint8_t surface_round(float value) {
    return (uint8_t)vlp_minf(value + 0.5F, SURFACE_WHOLE);
}

static inline vlp_tree surface_tree_at(const surface_block *block, int x, int y, int z) {
    const size_t column = (size_t)x * (size_t)block->counts[1] + (size_t)y;
    return block->trees[column * (size_t)block->counts[2] + (size_t)z];
}

VLP_FUNCTION vlp_leaf surface_leaf_at(const surface_spot *spot) {
    const int *at = spot->at;
    return vlp_tree_leaf(surface_tree_at(spot->block, at[0] >> VLP_TREE_DEPTH,
                                         at[1] >> VLP_TREE_DEPTH, at[2] >> VLP_TREE_DEPTH),
                         at[0], at[1], at[2]);
}

static inline double surface_leaf_edge(const surface_block *block, int depth) {
    return block->finest * (VLP_TREE_SIDE >> depth);
}

/* The depth at which a leaf resolves the surface. An opaque one may be many that were merged. */
static inline int surface_resolved_depth(const surface_block *block, vlp_leaf leaf) {
    const bool merged = block->cells[leaf.cell].matter == SURFACE_OPAQUE;
    return merged ? vlp_max(block->max_depth, leaf.depth) : leaf.depth;
}
