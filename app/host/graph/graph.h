/* Files, and the steps that make values of them. The viewer edits a graph and a session stores one.
 * A graph belongs to one thread at a time. runner.h runs its steps, and outputs.h saves them. */
#pragma once

#include "app/host/jobs/job.h"
#include "app/host/store/basis.h"

/* An output of a node. A file's value is its port 0, and node 0 stands for nothing. */
typedef struct vlp_link {
    int node, port;
} vlp_link;

/* What a step is to do with its inputs. */
typedef struct vlp_recipe {
    vlp_link inputs[VLP_MAX_PORTS];
    vlp_settings settings;
    bool wanted[VLP_MAX_PORTS]; /* which optional outputs to make */
} vlp_recipe;

typedef enum vlp_node_state {
    VLP_DUE,     /* to be opened or run, once its inputs are current */
    VLP_RUNNING, /* or being opened */
    VLP_CURRENT,
    VLP_HALTED /* it or a node before it failed or was cancelled; any values are outdated */
} vlp_node_state;

/* How a step stands with the viewer's store of results. */
typedef struct vlp_stored {
    json_t *basis;      /* of its values, or else as its session has it; or NULL */
    vlp_key identity;   /* of its values; empty if they have no key */
    vlp_result *result; /* NULL if they are not to be kept */
    char *folder;       /* of the store that has it or was last given it, or NULL */
    bool has_failed;    /* to be written there */
    bool was_restored;
    bool is_reopened; /* it comes from a session, and has not been attempted */
    bool is_forced;   /* it is to be computed, whatever a store has */
} vlp_stored;

void vlp_stored_clear(vlp_stored *stored);

typedef struct vlp_node {
    int id; /* above 0, and never used again */
    vlp_node_state state;
    vlp_value *values[VLP_MAX_PORTS]; /* from its last run or opening; each may be NULL */
    /* It stands for words of a command line. Its paths are then as they were typed, and messages
     * do not name the node. All other nodes have absolute paths. */
    bool is_typed;
    bool is_expendable; /* if it fails, the steps that take its output go on without */
    const char *visit;  /* "before" or "after", if it prepares one of two; else NULL */

    char *path;             /* of a file or folder; NULL for a step */
    vlp_view_filter filter; /* the node owns its text */
    GStrv paths;            /* of a typed file: `path`, and any further files of a calibration */
    uint32_t kinds;         /* of a typed file: those that its port takes */
    /* In the viewer, from its last opening; of a step, the files that its parameters name. */
    vlp_sources *sources;

    const vlp_declaration *operation; /* NULL for a file */
    vlp_recipe recipe;
    char *exports[VLP_MAX_PORTS]; /* where each output is saved, perhaps with {name} */
    bool exported[VLP_MAX_PORTS]; /* whether that file holds the present value */
    /* Of a step that compares two visits; each may be NULL. */
    char *report;    /* where its report is saved */
    char *shortfall; /* why it goes without the later scene that was meant for it */
    json_t *notes;   /* as findings/notes.h has them; they are laid on each table that it makes */
    GArray *metrics; /* of vlp_metric, from the run that made its values; or NULL */
    GPtrArray *warnings; /* of text, likewise */
    double compute_ms;   /* of that run */
    vlp_stored stored;
} vlp_node;

typedef struct vlp_graph {
    GPtrArray *nodes; /* by id */
    int last_id;
} vlp_graph;

vlp_graph *vlp_graph_new(void);
void vlp_graph_free(vlp_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_graph, vlp_graph_free)

static inline vlp_node *vlp_graph_at(const vlp_graph *graph, guint index) {
    return graph->nodes->pdata[index];
}

static inline bool vlp_link_equal(vlp_link a, vlp_link b) {
    return a.node == b.node && a.port == b.port;
}

/* NULL if no node has that id. */
vlp_node *vlp_graph_find(const vlp_graph *graph, int id);
/* The node that gives a step's input, or NULL if it has none. */
vlp_node *vlp_graph_source(const vlp_graph *graph, const vlp_node *node, int port);
/* What the link's node holds there now, or NULL. */
vlp_value *vlp_graph_value(const vlp_graph *graph, vlp_link link);
/* New nodes start as VLP_DUE. This file is opened as whatever it seems to hold. */
vlp_node *vlp_graph_add_file(vlp_graph *graph, const char *path, vlp_view_filter filter);
/* This one is opened as the kind that the port takes. `paths` ends with NULL. */
vlp_node *vlp_graph_add_typed_file(vlp_graph *graph, const char *const *paths, const vlp_port *port,
                                   vlp_view_filter filter);
vlp_node *vlp_graph_add_step(vlp_graph *graph, const vlp_declaration *operation,
                             const vlp_recipe *recipe);
/* Adds a node with an id that the graph lacks, due and otherwise empty. */
vlp_node *vlp_graph_insert(vlp_graph *graph, int id);
/* Whether a step takes one of the node's outputs. Only an unused node may be removed. */
bool vlp_graph_uses(const vlp_graph *graph, int id);
void vlp_graph_remove(vlp_graph *graph, vlp_node *node);
/* Whether `later` is `earlier`, or is made from it. */
bool vlp_graph_depends(const vlp_graph *graph, int later, int earlier);
/* The node and those that it is made from, each after its inputs; all nodes if `last` is NULL. */
GPtrArray *vlp_graph_order(const vlp_graph *graph, const vlp_node *last);
/* Whether a step makes that output: it is not optional, is wanted, or is read by another step. */
bool vlp_graph_makes(const vlp_graph *graph, const vlp_node *step, int port);
/* Puts the node's id before the error's message, unless it is typed. Always false. */
bool vlp_node_blame(GError **error, const vlp_node *node);

/* Makes the node due, with all that depends on it, and with the halted nodes that those need. */
void vlp_graph_invalidate(vlp_graph *graph, const vlp_node *node);
/* Halts the node and all that depends on it. */
void vlp_graph_halt(vlp_graph *graph, const vlp_node *node);
/* Takes an expendable step that has failed from its readers, and gives the warning that says so. */
char *vlp_graph_do_without(const vlp_graph *graph, const vlp_node *step, const GError *error);
/* The first due step whose inputs are current, or NULL. If it takes an optional output that has not
 * been made, the step that makes it comes first, current though that is. */
vlp_node *vlp_graph_next_step(const vlp_graph *graph);
