/* The core points of a scene: one for each cube of a lattice that its surface passes through. */
#pragma once

#include "space.h"

typedef struct core {
    int32_t cube[3];
    vlp_vec point, normal; /* the normal faces free space, and is 0 if there is no surface */
    vlp_vec tone;
    float outside;   /* by how much it lies outside the other scene's surface, or NaN */
    float deviation; /* of that, from both surfaces' roughness and cells */
    float detection; /* the level of detection */
    bool is_alone;   /* the other scene saw free space all about it */
} core;

typedef struct core_list {
    core *list; /* scratch on the CPU, in the order of compare_cubes */
    int count;
} core_list;

/* The median edge of the solid leaves, and the area of a face of each, summed. */
void cores_survey(const space *in, float *usual_edge, double *area);

/* Sets only `cube` and `point`, which is within a solid leaf. */
core_list cores_seed(vlp_machine *machine, const space *in, float spacing);

/* For qsort and bsearch, of anything that starts with a cube. */
int compare_cubes(const void *left, const void *right);
