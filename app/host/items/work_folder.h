/* Where a command keeps its finished items, as a store's results. It is made when it is first
 * needed, and is then locked against other commands. Reference-counted: a scene that reads from it
 * keeps it there. */
#pragma once

#include "scene/error.h"

typedef struct vlp_work_folder vlp_work_folder;

/* One that outlasts a failure, so that the same command goes on from it. It is named after the
 * output, and lies in `parent` or, if that is NULL, beside the output. */
vlp_work_folder *vlp_work_folder_for(const char *output, const char *parent);
/* One that goes with its last reference. It lies in `parent` or, if that is NULL, in TMPDIR. */
vlp_work_folder *vlp_work_folder_temporary(const char *parent);
/* One that another process has made, and will remove. Refuses if this one cannot see it. */
vlp_work_folder *vlp_work_folder_join(const char *path, GError **error);
vlp_work_folder *vlp_work_folder_ref(vlp_work_folder *folder);
void vlp_work_folder_unref(void *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_work_folder, vlp_work_folder_unref)

/* Whether it is open, or an earlier command has left it. */
bool vlp_work_folder_exists(const vlp_work_folder *folder);
/* Gives its absolute path. If another command is at work in it, this one gets a temporary one. */
const char *vlp_work_folder_open(vlp_work_folder *folder, GError **error);
/* Its path if it is open and will outlast the command; or NULL. */
const char *vlp_work_folder_kept(const vlp_work_folder *folder);
/* The outputs are saved, so it is to go with its last reference. */
void vlp_work_folder_discard(vlp_work_folder *folder);
