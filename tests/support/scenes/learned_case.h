/* A small random learned scene: blocks that are nodes of one octree around the origin, with gaps
 * among them. Each has 2×2×2 trees that are whole, split once or split to the finest cells. */
#pragma once

#include "scene/octree/observed.h"
#include "tests/support/scenes/scene_case.h"

enum { LEARNED_HALF_SIDE = 2, LEARNED_CUBE_SIDE = 3 };

/* An inner cell has an edge of 0. */
typedef struct learned_cell {
    double least[3], edge;
    float alpha;
    uint8_t appearance[8], corners[8][4];
    int8_t slopes[3][3];
    uint16_t observations;
} learned_cell;

typedef struct learned_case {
    vlp_scene *scene; /* its parts follow `cells` and `cube` */
    GArray *cells;    /* of learned_cell, block after block */
    GArray *trees;    /* eight a block, with first_cell counted among all cells */
    uint8_t cube[6][LEARNED_CUBE_SIDE][LEARNED_CUBE_SIDE][3];
    vlp_observed_extent extent;
} learned_case;

learned_case *learned_case_new(guint32 seed);
void learned_case_free(learned_case *made);
/* Leaves only the cells within this of the origin observed, and adds the part that says so. */
void learned_case_observe(learned_case *made, double half_side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(learned_case, learned_case_free)

static inline learned_cell *learned_cell_at(const learned_case *made, size_t index) {
    return &g_array_index(made->cells, learned_cell, index);
}

typedef struct learned_sight {
    double colour[3], visibility;
    double distance; /* at which half of the rays have stopped */
    double guessed;  /* the probability of stopping in a cell with no observations */
} learned_sight;

/* What a ray of unit direction sees within a box, or NULL, by clipping it to each leaf in turn. A
 * `grey` of NaN stands for the scene's own background. */
learned_sight learned_case_see(const learned_case *made, const double origin[3],
                               const double direction[3], const double *box, double grey);
