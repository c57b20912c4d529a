/* A scene that an operation makes. Its parts stay where they were written, or in the files of its
 * items. Private to app/host. A `job` is NULL for one that the library's caller makes. */
#pragma once

#include "app/host/items/work_folder.h"
#include "app/host/jobs/state/job_state.h"

/* It has no blocks yet. */
vlp_value *vlp_scene_output_new(vlp_runtime *runtime, const char *name);
/* `output` is whatever the plugin named: it may be NULL or no scene. */
bool vlp_scene_output_add_block(const vlp_job *job, vlp_value *output, const vlp_block *block,
                                GError **error);
bool vlp_scene_output_is_empty(const vlp_value *output);
/* Adds all of an item's scene, whose parts are then read from `path` in the folder. */
bool vlp_scene_output_add_filed(vlp_value *output, const vlp_scene *item, vlp_work_folder *folder,
                                const char *path, GError **error);
/* Checks the blocks that lie in memory, after which the scene can be written. */
bool vlp_scene_output_check(vlp_value *output, GError **error);
/* Checks what was written, and adds what the scene takes from the job's inputs. */
bool vlp_scene_output_finish(const vlp_job *job, vlp_value *output, GError **error);
