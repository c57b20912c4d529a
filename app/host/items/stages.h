/* The stages of one job: which items are left, where the finished ones are filed, and what they
 * gave. One thread calls these, but any may ask for the progress. */
#pragma once

#include "app/host/items/work_folder.h"
#include "app/host/store/result.h"

typedef struct vlp_stages vlp_stages;

vlp_stages *vlp_stages_new(vlp_job *job);
void vlp_stages_free(vlp_stages *stages);
vlp_work_folder *vlp_stages_folder(const vlp_stages *stages);

/* Finds the items that an earlier run has finished, and offers the rest to the job's peers. */
bool vlp_stages_begin(vlp_stages *stages, const char *name, int64_t count, const double *costs,
                      GError **error);
/* Whether this is the first stage, and has one item. */
bool vlp_stages_may_be_whole(const vlp_stages *stages);
/* An item for this process, or -1 if none is left to begin. */
int64_t vlp_stages_draw(vlp_stages *stages);
/* Files the item that was last drawn. */
bool vlp_stages_file(vlp_stages *stages, vlp_result *item, GError **error);
/* Waits for the other processes, and then gives `take` each of the stage's items in order. A
 * cancelled job may give false with no error. */
bool vlp_stages_end(vlp_stages *stages,
                    bool (*take)(const vlp_result *item, void *user, GError **error), void *user,
                    GError **error);
/* Of an item of the stage that last ended, or NULL. */
GBytes *vlp_stages_note(const vlp_stages *stages, int64_t item);
/* Turns the progress of the open item, if there is one, into that of the job. */
void vlp_stages_widen(const vlp_stages *stages, vlp_progress *progress);
