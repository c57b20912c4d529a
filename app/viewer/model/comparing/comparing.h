/* Keeps results that stand side by side honest: their names, their colours and their scores. */
#pragma once

#include "app/viewer/model/document/document.h"

/* names.c: names the results that have rivals for their methods, and for what differs. */
void vlp_names_update(const vlp_document *document);

/* overlays.c: of the overlays that would blend on one picture, leaves the one shown last. */
void vlp_overlays_update(const vlp_document *document);

/* ranges.c */
/* Whether the two are colour maps of one quantity, which lie on one picture or are compared. */
bool vlp_layers_share_range(const vlp_document *document, const vlp_layer *a, const vlp_layer *b);
/* Gives the layer the range and the colours of those that it shares with. */
void vlp_range_update(const vlp_document *document, vlp_layer *layer);
/* Passes an edit of the layer's range or colours on to those. */
void vlp_range_pass_on(const vlp_document *document, const vlp_layer *layer);

/* scores.c */
/* Starts to score the next layer whose score is outdated. */
void vlp_scores_update(vlp_document *document);
bool vlp_layer_can_be_truth(const vlp_layer *layer);
/* The layer that it is scored against, or NULL. */
vlp_layer *vlp_layer_truth(const vlp_document *document, const vlp_layer *layer);
/* The metric that stands beside its name, or NULL. */
const vlp_metric *vlp_layer_score(const vlp_document *document, const vlp_layer *layer);
char *vlp_score_text(const vlp_metric *metric);
