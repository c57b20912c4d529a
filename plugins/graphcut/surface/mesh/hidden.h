/* A wrong depth opens a tunnel into a solid, whose walls look like any other surface. No camera
 * sees them, though. */
#pragma once

#include "../scene/scene.h"
#include "mesh.h"

/* Turns SURFACE_SEEN into SURFACE_HIDDEN where none of the scene's views shows a vertex. */
void surface_mark_hidden(vlp_machine *machine, vlp_stage stage, const surface_mesh *mesh,
                         const surface_scene *scene);
