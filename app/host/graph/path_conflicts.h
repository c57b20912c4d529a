/* The files that a command reads and means to write. Every output passes through here before any
 * work, so that none replaces an input, and none is found unwritable at the end. */
#pragma once

#include "app/host/graph/graph.h"

/* The paths of all that a graph reads: its files and those of its parameters, the second file of a
 * calibration that comes as two, and whatever the opened views and scenes refer to. */
GPtrArray *vlp_graph_files(const vlp_graph *graph);

typedef struct vlp_conflicts {
    GHashTable *inputs;  /* of text from vlp_file_identity, which links do not change */
    GHashTable *outputs; /* the same, or the path where there is no file yet */
    GHashTable *folders; /* that outputs will lie in: known to be writable, or still to be made */
} vlp_conflicts;

vlp_conflicts vlp_conflicts_new(void);
/* Starts with all that the graph reads as the inputs. */
vlp_conflicts vlp_conflicts_of_graph(const vlp_graph *graph);
void vlp_conflicts_clear(vlp_conflicts *conflicts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_conflicts, vlp_conflicts_clear)

/* Add every input before any output. Files that go with it are added too. `path` may be NULL. */
void vlp_conflicts_add_input(vlp_conflicts *conflicts, const char *path);
void vlp_conflicts_add_inputs(vlp_conflicts *conflicts, const GPtrArray *paths);
/* A file that is open, with all that it refers to. */
void vlp_conflicts_add_value(vlp_conflicts *conflicts, const char *path, const vlp_value *value);
/* Refuses the name of an input or of another output, and a place where no file can be made. It lets
 * a read-only file pass, so that among the runs of a folder only that one fails. */
bool vlp_conflicts_add_output(vlp_conflicts *conflicts, const char *path, GError **error);
/* This also refuses a file that exists and cannot be replaced. */
bool vlp_conflicts_require_output(vlp_conflicts *conflicts, const char *path, GError **error);
/* The same for a set of views, which may be a folder. */
bool vlp_conflicts_require_set(vlp_conflicts *conflicts, const char *path, GError **error);
