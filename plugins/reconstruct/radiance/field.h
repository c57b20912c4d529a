/* The tree of a radiance field, and how it changes. The CPU keeps its leaves in depth-first order,
 * and the run's backend all that they hold. */
#pragma once

#include "../tiles/scope.h"
#include "stages/shared.h"

#include <voxloupe/machine.h>

typedef enum leaf_fate { KEEP_LEAF, DROP_LEAF, SPLIT_LEAF } leaf_fate;

/* What a leaf's children inherit from it. */
typedef struct leaf_traits {
    float footprint; /* as in leaf_evidence */
    bool is_floor;   /* it stays, though no ray may meet it */
} leaf_traits;

/* With room for the old tree beside the new one. */
enum { FIELD_BYTES_PER_LEAF = 640, FIELD_MOST_LEAVES = 1 << 24 };

typedef struct radiance_field {
    vlp_machine *machine;
    const scope *scope;
    radiance_constants constants;
    radiance_memory memory;
    int32_t leaf_count, corner_count, node_count;
    /* Scratch on the CPU: */
    leaf_place *places;
    leaf_traits *traits;
    uint32_t *sources; /* for each leaf, among those from before field_reshape */
    field_node *nodes;
    float *nearest; /* for each view, the distance to its nearest surfaces */
} radiance_field;

/* Frees one of the field's buffers on the backend. */
#define FIELD_RELEASE(work, buffer)                                                                \
    (vlp_machine_release((work)->machine, (work)->memory.buffer), (work)->memory.buffer = NULL)

/* One of a place's eight children if it `splits`, and else itself. */
static inline leaf_place leaf_octant(leaf_place place, bool splits, int octant) {
    place.shift -= splits;
    for (int axis = 0; axis < 3; axis++)
        place.least[axis] += (octant >> axis & 1) << place.shift;
    return place;
}

/* Calls a kernel for so many elements. */
void field_launch(radiance_field *work, vlp_stage stage, const vlp_kernel *kernel, int32_t count);
/* Scratch on the CPU, with an element for each place. While the field has planes, floors go on. */
leaf_evidence *field_inspect(radiance_field *work, vlp_stage stage, const leaf_place *places,
                             int32_t count);

/* Changes the list of leaves on the CPU. `fates` has a leaf_fate for each. */
void field_reshape(radiance_field *work, const uint8_t *fates);
/* Makes the backend's field that of the list. Its leaves take their values from their sources, or
 * from `evidence` if that is given. */
void field_rebuild(radiance_field *work, vlp_stage stage, const leaf_evidence *evidence);
/* Frees what only learning needs. */
void field_release_gradients(radiance_field *work);
