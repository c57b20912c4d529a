/* Going through the changes that a comparison of two visits has listed. */
#pragma once

#include "app/host/findings/notes.h"
#include "app/viewer/model/document/document.h"

/* The layers about a table of changes. Each is NULL if it was not made or has been closed. */
typedef struct vlp_review_layers {
    vlp_layer *views, *expected, *mask;
    vlp_layer
        *later; /* the scene that has what was added: the later visit's, or the changed cells */
} vlp_review_layers;

/* The step that made the layer, if that is its list of changes; else NULL. */
vlp_node *vlp_review_step(const vlp_document *document, const vlp_layer *table);
vlp_review_layers vlp_review_layers_of(const vlp_document *document, const vlp_layer *table);

/* Turns to the table's current row, or with none ends the review. It does nothing to other tables.
 */
void vlp_review_choose(vlp_document *document, vlp_layer *table);
/* Finds the chosen change again after a new run, and takes up a row that a session restored. Call
 * it before each frame. */
void vlp_review_follow(vlp_document *document);
/* Whether the 3D view has the later visit in it. */
bool vlp_review_shows_later(const vlp_document *document, const vlp_layer *table);
void vlp_review_show_visit(const vlp_document *document, const vlp_layer *table, bool later);
/* Replaces the note on the current row. */
void vlp_review_note(const vlp_document *document, vlp_layer *table, vlp_note note);
