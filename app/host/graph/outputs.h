/* Saves the outputs of a graph, for the command line and the viewer alike. In a pattern, {name}
 * stands for an image's name without its extension. Every path is worked out and checked before any
 * work starts, and no file of a step appears before all of them are complete. */
#pragma once

#include "app/host/graph/path_conflicts.h"
#include "app/host/graph/reporting.h"
#include "scene/io/staging.h"

char *vlp_pattern_fill(const char *pattern, const char *image_name);

/* The files that one step writes. It may move between threads, but belongs to one at a time. */
typedef struct vlp_outputs {
    int step;                        /* the id of its node, if it was planned from a graph */
    GPtrArray *paths[VLP_MAX_PORTS]; /* of text, by item; NULL for an output that is not saved */
    bool is_set[VLP_MAX_PORTS];      /* whether it is of views */
    /* For a per-view output whose views an earlier step makes; else NULL. Its `paths` are then
     * those of all the photographs that it might have, until vlp_outputs_settle. */
    char *patterns[VLP_MAX_PORTS];
    char *folder;           /* that those count from, or NULL */
    char *report;           /* its path, or NULL */
    vlp_findings *findings; /* for that, once the step has begun */
    vlp_staging *staging;   /* NULL until the first file is written */
    bool is_swept;          /* vlp_outputs_sweep has been called */
} vlp_outputs;

/* A vlp_outputs for each step, in the order to run them. They go to the steps' `exports`, or with
 * `folder` all go there under their suggested names. Views and scenes must be open, since they name
 * files and refer to others. Refuses a format that cannot hold its value, two outputs with one
 * name, and an output that would replace an input or the file `session`. Both texts may be NULL. */
GPtrArray *vlp_outputs_plan(vlp_graph *graph, const char *folder, const char *session,
                            GError **error);
/* Names the files after the views that the step's input has by now. */
bool vlp_outputs_settle(vlp_outputs *outputs, const vlp_graph *graph, GError **error);
/* The files of one run among those of a folder, named after the file `input`, and not yet checked.
 * `patterns` is by port, with NULL for an output that is not saved. */
vlp_outputs *vlp_outputs_named_after(const char *const patterns[VLP_MAX_PORTS], const char *input);
void vlp_outputs_free(vlp_outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_outputs, vlp_outputs_free)

/* Refuses files that would replace one of the graph's inputs or each other, or cannot be written.
 */
bool vlp_outputs_check(const vlp_outputs *outputs, const vlp_graph *graph, GError **error);
/* The same for one file that no step writes, such as a screenshot. Nor may it replace the file
 * `session`, unless that is NULL. */
bool vlp_outputs_check_path(const char *path, const vlp_graph *graph, const char *session,
                            GError **error);

/* Removes the drafts that killed processes left in the files' folders, which saving otherwise does
 * for each step. It skips the folders in `swept`, a set of text, and adds the others. Many runs
 * that share a set then list each folder once, however full it gets. */
void vlp_outputs_sweep(vlp_outputs *outputs, GHashTable *swept);
/* Writes one view of each of the job's per-view outputs, under a temporary name. */
bool vlp_outputs_stage_view(vlp_outputs *outputs, const vlp_job *job, int64_t item, GError **error);
/* Writes the job's other outputs, and then gives every file its name. */
bool vlp_outputs_commit(vlp_outputs *outputs, const vlp_job *job, GError **error);

/* A value that a node already holds, and the files to save it in. */
typedef struct vlp_export {
    vlp_value *value;
    GPtrArray *paths; /* of text, by item */
} vlp_export;

/* Refuses what vlp_outputs_plan does, and an output that has no value. */
bool vlp_export_plan(const vlp_graph *graph, vlp_link output, const char *pattern, vlp_export *plan,
                     GError **error);
/* May be called on any thread. */
bool vlp_export_write(const vlp_export *plan, GError **error);
void vlp_export_clear(vlp_export *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_export, vlp_export_clear)
