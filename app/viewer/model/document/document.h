/* The document: all that is open in the viewer, and all that a session saves. It needs no window.
 * It belongs to the interface's thread, and model/lifecycle.h starts and stops it. */
#pragma once

#include "app/host/findings/sighting.h"
#include "app/host/session/session.h"
#include "app/viewer/base/file_watch.h"
#include "app/viewer/base/tasks.h"
#include "app/viewer/base/watch.h"
#include "app/viewer/model/document/messages.h"
#include "app/viewer/model/layers/layer.h"

enum { VLP_AUTOMATIC_INPUT = 0, VLP_NO_INPUT = -1 };

/* What the user has filled in for one operation. */
typedef struct vlp_form {
    const vlp_declaration *operation;
    int inputs[VLP_MAX_PORTS]; /* a layer's id, VLP_AUTOMATIC_INPUT or VLP_NO_INPUT */
    vlp_recipe recipe;
    int step; /* the id of the one with its operation and required inputs, which it edits; or 0 */
    bool is_gone; /* its plugin was removed or no longer loads, and only its steps need it */
} vlp_form;

/* An output that is to become a layer once it has a value. */
typedef struct vlp_pending_layer {
    vlp_link link;
    bool selects;      /* the layer, when it appears */
    json_t *state;     /* from a session, which keeps it pending through failures; or NULL */
    int rank;          /* from a session too, or 0 */
    int previewed;     /* the id of the layer that an interim output has given that state, or 0 */
    bool awaits_build; /* its step failed in a user's plugin, whose next build may mend that */
} vlp_pending_layer;

/* The recipe that a form, given by its index, had before an edit or its undoing. */
typedef struct vlp_edit {
    int form, step;
    vlp_recipe recipe;
} vlp_edit;

typedef struct vlp_history {
    GArray *undo, *redo; /* of vlp_edit, the latest last */
    bool is_open;        /* the latest edit goes on, as while a slider is held */
} vlp_history;

/* Something that could lose edits or a reconstruction, and so may wait for the user's answer. */
typedef struct vlp_close_request {
    enum { VLP_NOT_CLOSING, VLP_QUITTING, VLP_CLOSING_LAYER, VLP_CHANGING_SESSION } kind;
    int layer;  /* to close */
    char *path; /* of the session to open */
    vlp_session session;
} vlp_close_request;

/* Pictures of one size share a pan and zoom, so that the user can flick between them. */
typedef struct vlp_image_view {
    int width, height;
    bool moved; /* else it fits the canvas */
    float zoom, centre_x, centre_y;
} vlp_image_view;

typedef enum vlp_arrangement {
    VLP_ALONE,
    VLP_BESIDE,
    VLP_FLICK,
    VLP_SWIPE,
    VLP_DIFFERENCE,
    VLP_ARRANGEMENT_COUNT
} vlp_arrangement;

typedef struct vlp_comparison {
    vlp_arrangement arrangement;
    vlp_link partner; /* the user's choice, or none */
    bool flicked;     /* to the partner */
    float swipe;      /* the divider's distance from the middle, in widths of the canvas */
    bool holds_swipe;
} vlp_comparison;

typedef struct vlp_clip {
    bool is_on;
    vlp_box box;
} vlp_clip;

/* The change that is being looked at. It stays while a threshold hides its row. */
typedef struct vlp_review {
    int table;    /* a layer's id, or 0 if no change is chosen */
    int revision; /* of that layer, when its row was last found */
    vlp_box place;
    int64_t view;    /* of the later visit, that shows it; or -1 */
    vlp_patch patch; /* in that view */
    bool in_3d;      /* by the user's choice, which holds for the next change too */
} vlp_review;

typedef struct vlp_demo_progress {
    bool is_running;
    gint percent, cancelled; /* atomic */
} vlp_demo_progress;

/* What became of the results of the session that was opened last. */
typedef struct vlp_reopening {
    int kept;
    char stale[VLP_LINE_BYTES / 2]; /* the steps that had to be computed, and why */
} vlp_reopening;

typedef struct vlp_unsaved_copy {
    char *path; /* NULL for none */
    int lock;   /* a descriptor */
} vlp_unsaved_copy;

typedef struct vlp_recovery {
    vlp_unsaved_copy own, offered;
    char *text;        /* that `own` holds, or NULL if there is no such file now */
    char *offer;       /* describes the other */
    bool is_recovered; /* all that is open came from a copy, and has not been saved since */
    bool was_asked;    /* it ends because the user quit, and so gave up what was unsaved */
} vlp_recovery;

typedef struct vlp_document_options {
    const vlp_declaration *run;   /* once the first files are open; or NULL */
    const vlp_settings *settings; /* for `run`; NULL for its defaults */
    const char *show;             /* an output of `run` to make and select; or NULL */
    int backend, threads;
    bool is_one_shot;  /* it ends by itself, so it asks nothing, prints no error and reloads nothing
                        */
    bool keeps_recent; /* it reads and adds to the user's list of recent files */
    size_t max_results; /* the bytes that a store may take; 0 for no stores */
    /* For the results and the copy of work that is not saved; each may be NULL. */
    const char *cache_folder, *state_folder;
    void (*wake)(void); /* called from other threads, when there is something to collect */
    /* Called before a layer is removed, or with NULL before all of them are. */
    void (*before_removal)(void *listener, const vlp_layer *layer);
    void *listener;
} vlp_document_options;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, and it goes by topic. */
typedef struct vlp_document {
    vlp_document_options options;
    const vlp_registry *registry;
    vlp_watch *watch;           /* NULL if no plugin can be reloaded */
    vlp_file_watch *file_watch; /* NULL if it is one shot */
    vlp_runtime *runtime;
    vlp_tasks *tasks;
    int backend; /* a vlp_backend or VLP_AUTO_BACKEND */

    vlp_graph *graph;
    const vlp_declaration *queued; /* to run once the files are open */
    vlp_job *job;                  /* while a step runs */
    struct vlp_attempt *attempt;   /* that owns the job */
    int running;                   /* that step's id */
    int steps_begun;               /* since none was last due */
    int epoch; /* counts the graphs, so that a task can tell that its own has gone */

    vlp_layers layers;
    GArray *pending_layers; /* of vlp_pending_layer */
    int selected;           /* a layer's id, or 0; its base is the focus */

    vlp_form *forms;     /* as the registry's operations, and then a zeroed one */
    int form;            /* the index of the one that is shown */
    bool form_is_chosen; /* by the user */
    bool is_paused;      /* edits wait for Run */
    vlp_history history;

    vlp_image_view image_view;
    vlp_image_view session_view; /* takes that one's place once the session's selection appears */
    vlp_comparison comparison;
    vlp_clip clip;
    vlp_review review;
    struct vlp_survey *survey; /* as survey/survey.h has it */
    int orbit_owner;           /* the id of the layer whose orbit the 3D view used last */
    bool is_through_camera;    /* that orbit is now a photograph's camera */
    vlp_orbit own_orbit;       /* the user's meanwhile, which is the one that a session saves */

    char *session;           /* the path that it was last opened from or saved to, or NULL */
    GHashTable *saved_nodes; /* their descriptions, from when the work was opened or saved */
    bool has_closed_layers;  /* since then */
    bool interrupts_dialogs; /* each close request sets it; the loop closes its dialog and clears it
                              */
    vlp_close_request close_request;
    GPtrArray *recent; /* of paths, the latest first */
    vlp_demo_progress demo;
    vlp_checksums *checksums;
    vlp_reopening reopening;
    vlp_recovery recovery;
    char *session_stamp; /* of the session's file, as it was opened or saved here */

    vlp_messages messages;
    bool has_started; /* it has opened the files of the command line */
    bool poses_first; /* so that `queued` waits for a step that finds cameras */
    bool closing;
} vlp_document;

static inline vlp_layer *vlp_document_selected(const vlp_document *document) {
    return vlp_layers_find(&document->layers, document->selected);
}

/* The file or step that the layer comes from. */
static inline vlp_node *vlp_node_of(const vlp_document *document, const vlp_layer *layer) {
    return vlp_graph_find(document->graph, layer->link.node);
}

/* The base layer that decides what the canvas shows, or NULL. */
static inline vlp_layer *vlp_document_focus(const vlp_document *document) {
    vlp_layer *selected = vlp_document_selected(document);
    return selected ? vlp_layer_root(selected) : NULL;
}

/* Whether the canvas shows a change before and after, in place of the focus. */
static inline bool vlp_document_shows_change(const vlp_document *document) {
    const vlp_review *review = &document->review;
    return review->table && review->table == document->selected && review->view >= 0 &&
           !review->in_3d;
}

/* The focus if the canvas is in 3D and has something to show, or else NULL. */
static inline vlp_layer *vlp_document_spatial_focus(const vlp_document *document) {
    vlp_layer *focus = vlp_document_shows_change(document) ? NULL : vlp_document_focus(document);
    return focus && vlp_layer_is_spatial(focus) && focus->is_framed ? focus : NULL;
}

/* The layer's orbit, or the user's own while that is a photograph's camera. */
static inline const vlp_orbit *vlp_document_own_orbit(const vlp_document *document,
                                                      const vlp_layer *layer) {
    return document->is_through_camera && document->orbit_owner == layer->id ? &document->own_orbit
                                                                             : &layer->orbit;
}

/* Counts through the edits that can be undone and then those that can be redone; NULL at the end.
 */
static inline vlp_edit *vlp_history_at(const vlp_history *history, guint index) {
    const GArray *list = index < history->undo->len ? history->undo : history->redo;
    index -= list == history->undo ? 0 : history->undo->len;
    return index < list->len ? &g_array_index(list, vlp_edit, index) : NULL;
}

static inline void vlp_close_request_clear(vlp_close_request *request) {
    vlp_session_clear(&request->session);
    g_free(request->path);
    *request = (vlp_close_request){0};
}

/* NULL while the clip box is off. */
static inline const vlp_box *vlp_clip_box(const vlp_document *document) {
    return document->clip.is_on ? &document->clip.box : NULL;
}

/* The clip box as the value of a parameter. */
static inline vlp_setting vlp_clip_setting(const vlp_document *document) {
    const double *least = document->clip.box.least, *most = document->clip.box.most;
    return (vlp_setting){6, .numbers = {least[0], least[1], least[2], most[0], most[1], most[2]}};
}

/* Gives the node the sources that it has just read, so that a change to them is noticed. */
static inline void vlp_document_watch(const vlp_document *document, vlp_node *node,
                                      vlp_sources *sources) {
    g_clear_pointer(&node->sources, vlp_sources_unref);
    node->sources = vlp_sources_ref(sources);
    if (document->file_watch)
        vlp_file_watch_add(document->file_watch, node->id, sources);
}

/* Takes over its state. If the output is pending already, only `selects` is carried over. */
void vlp_pending_add(const vlp_document *document, vlp_pending_layer pending);
/* NULL if the output is not pending. */
vlp_pending_layer *vlp_pending_find(const vlp_document *document, vlp_link link);
void vlp_pending_remove(const vlp_document *document, const vlp_pending_layer *pending);
void vlp_pending_clear(void *pending);
/* Drops the nodes that no layer, pending layer or other node needs. */
void vlp_document_prune(const vlp_document *document);
