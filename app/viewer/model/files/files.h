/* The document's dealings with files: opening, exporting, sessions, and what is not yet saved. */
#pragma once

#include "app/viewer/model/document/document.h"

/* opening.c: tasks read the files, so their layers appear later. */
/* A file, a session, or the content of a folder. */
void vlp_document_open(vlp_document *document, const char *path, bool select);
/* The same, with only some of the views of a set. */
void vlp_document_open_part(vlp_document *document, const char *path, vlp_view_filter filter,
                            bool select);
/* The files that the graph names and has yet to read, as after entering a session. */
void vlp_document_open_due_files(vlp_document *document);
/* Whether the picture has only black and one other level. Any thread may ask. */
bool vlp_value_has_two_levels(vlp_value *value);

/* live.c: a file that another program rewrites is loaded again, and its steps follow. */
/* Starts to load those that have changed, and says whether there were any. */
bool vlp_live_take(vlp_document *document);

/* demo.c: generates the demo town first. */
void vlp_document_open_demo(vlp_document *document);

/* exports.c */
bool vlp_layer_can_export(const vlp_layer *layer);
/* Refuses a path that cannot be written, or that would replace what is open. Only a session may
 * replace the session. */
bool vlp_document_check_output(const vlp_document *document, const char *path, bool is_session,
                               GError **error);
/* The files are written by a task. */
bool vlp_document_export(vlp_document *document, vlp_link output, const char *pattern,
                         GError **error);
/* The same for the report of a step that has listed changes. */
bool vlp_document_save_report(vlp_document *document, int step, const char *path, GError **error);
/* As a table, at once. */
bool vlp_document_save_measurements(vlp_document *document, const char *path, GError **error);

/* sessions.c */
/* The viewer's part of a session. */
json_t *vlp_document_state(const vlp_document *document);
bool vlp_document_save_session(vlp_document *document, const char *path, GError **error);
/* Saves it where it came from, unless another program has written there since. */
bool vlp_document_save_session_again(vlp_document *document, GError **error);
/* Replaces all that is open, with no question. It takes the session's graph. */
void vlp_document_enter_session(vlp_document *document, const char *path, vlp_session *session);

/* edits.c: whether the work differs from what was opened or last saved. */
/* Takes what is open now as having no edits. */
void vlp_edits_reset(vlp_document *document);
/* Call it after each frame, since the way that a layer is first drawn is no edit. */
void vlp_edits_note_new_layers(const vlp_document *document);
bool vlp_edits_are_unsaved(const vlp_document *document);

/* unsaved_changes.c */
typedef struct vlp_unsaved_changes {
    int count; /* of the reconstructions that are neither exported nor kept beside a session */
    const vlp_layer *first; /* of those */
    bool cuts_short;        /* a reconstruction is still running */
    bool edits;
} vlp_unsaved_changes;

static inline bool vlp_unsaved_changes_exist(vlp_unsaved_changes unsaved) {
    return unsaved.count || unsaved.cuts_short || unsaved.edits;
}

/* What the document's close request would lose. */
vlp_unsaved_changes vlp_unsaved_changes_of(const vlp_document *document);
/* Takes over what the request holds. It is carried out at once if nothing would be lost, and
 * otherwise stays in the document until it is answered. */
void vlp_close_ask(vlp_document *document, vlp_close_request close_request);
/* Carries out the document's request, or else gives it up. */
void vlp_close_answer(vlp_document *document, bool go);

/* recovery.c: a copy of unsaved work, which is offered if the viewer ends without asking. */
typedef enum vlp_recovery_choice {
    VLP_RECOVER,
    VLP_DISCARD_WORK,
    VLP_ASK_LATER
} vlp_recovery_choice;

/* Offers the latest copy that no living viewer has. */
void vlp_recovery_find(vlp_document *document);
void vlp_recovery_answer(vlp_document *document, vlp_recovery_choice choice);
bool vlp_recovery_offers(const vlp_document *document, const char *path);
/* Goes on with the offered copy, which was just entered and has this viewer's part. */
void vlp_recovery_adopt(vlp_document *document, const json_t *state);
/* Brings the document's own copy up to date. Call it when the user pauses. */
void vlp_recovery_update(vlp_document *document);
/* The copy stays unless the user was asked. */
void vlp_recovery_stop(vlp_document *document);

/* recent.c: the list of what was opened or saved lately. */
void vlp_recent_load(vlp_document *document);
/* The demo's files are left out, since they have a button of their own. */
void vlp_recent_add(const vlp_document *document, const char *path);
char *vlp_demo_cache_folder(void);

/* folders.c: what a folder holds. These may run on any thread. */
typedef enum vlp_content {
    VLP_ASSORTED,
    VLP_HOLDS_SCENE,
    VLP_HOLDS_VIEWS,
    VLP_HOLDS_PICTURES,
    VLP_HOLDS_PHOTOGRAPHS /* with no cameras */
} vlp_content;

vlp_content vlp_folder_content(const char *folder);
/* The paths of the few arrays that it holds, photographs first, and then of its calibration. */
GPtrArray *vlp_folder_pictures(const char *folder);
