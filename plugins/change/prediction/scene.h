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

packed_scene change_load_scene(vlp_machine *machine, vlp_stage stage, const char *port);
