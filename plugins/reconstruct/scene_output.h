/* Writes a fused scene to the output "scene". */
#pragma once

#include "fit/agreement.h"
#include "fusion/fusion.h"

/* It merges empty cells first, which changes the scene's records. `written` has room for
 * MOST_BLOCKS, and is set to describe the blocks that the scope writes. */
void scene_write(vlp_machine *machine, vlp_stage stage, const fused_scene *scene,
                 const view_set *photos, const scope *made, cpu_scene *written);
