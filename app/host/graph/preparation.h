/* Steps that go before another when its inputs are not yet what its ports take. */
#pragma once

#include "app/host/graph/graph.h"
#include "app/host/registry/registry.h"

/* In the order in which an input goes through them. */
typedef enum vlp_preparation_kind {
    VLP_POSING,
    VLP_RECONSTRUCTING, /* only for an operation that compares two visits */
    VLP_PREPARATION_COUNT
} vlp_preparation_kind;

typedef struct vlp_preparation {
    const vlp_declaration *operation; /* NULL if no input of the command could need it */
    vlp_settings settings;
    const char *exports[VLP_MAX_PORTS]; /* where to save its outputs too; each may be NULL */
    int step; /* the id of the one that those belong to: the last pose, or the first scene; or 0 */
} vlp_preparation;

typedef struct vlp_preparations {
    vlp_preparation of[VLP_PREPARATION_COUNT];
    const char *folder; /* in which to keep what is made of two visits, or NULL */
    bool skips_later_scene;
} vlp_preparations;

/* As in "has no cameras". */
const char *vlp_preparation_reason(vlp_preparation_kind kind);
/* With default settings, but for scenes, which are drafts. `registry` may be NULL, for none. */
void vlp_preparations_find(vlp_preparations *preparations, const vlp_registry *registry,
                           const vlp_declaration *operation);
/* Whether that input of the operation is a scene that photographs may stand in for. */
bool vlp_preparations_reconstruct(const vlp_preparations *preparations,
                                  const vlp_declaration *operation, int port);
/* Puts what is needed between a step and its inputs, which have their values. Gives a sentence for
 * the user about each step that it adds. */
GPtrArray *vlp_preparations_add(vlp_preparations *preparations, vlp_graph *graph, vlp_node *step);
