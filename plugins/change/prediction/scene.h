/* Brings a scene input to the run's backend, whole, and leaves it there for later runs. */
#pragma once

#include "cells.h"

#include <voxloupe/machine.h>

typedef struct packed_scene {
    scene_format format;
    double origin[3]; /* in the world; all else is relative to it */
    SCENE_BUFFERS(VLP_BUFFER_FIELD)
} packed_scene;

/* The initialisers of SCENE_BUFFERS in a module's memory. */
#define SCENE_MEMORY(scene)                                                                        \
    .grids = (scene)->grids, .trees = (scene)->trees, .densities = (scene)->densities,             \
    .records = (scene)->records

/* What turns a point that is relative to one origin into one that is relative to the scene's. */
static inline vlp_vec origin_shift(const double scene[3], const double other[3]) {
    return vlp_vec_of((float)(other[0] - scene[0]), (float)(other[1] - scene[1]),
                      (float)(other[2] - scene[2]));
}

/* `records` is NULL if the scene has no colours. */
packed_scene change_load_shape(vlp_machine *machine, vlp_stage stage, const char *port);
/* The same, but it refuses such a scene. */
packed_scene change_load_scene(vlp_machine *machine, vlp_stage stage, const char *port);
