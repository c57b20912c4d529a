/* A graph in a file, with the viewer's state beside it; docs/sessions.md has the format. */
#pragma once

#include "app/host/graph/graph.h"
#include "app/host/graph/session_format.h"
#include "app/host/registry/registry.h"

typedef struct vlp_session {
    vlp_graph *graph;
    int backend;    /* a vlp_backend or VLP_AUTO_BACKEND */
    json_t *viewer; /* an object that only the viewer reads, or NULL */
} vlp_session;

/* Every node is due and has the id that it was saved with. No input is opened. Errors name the
 * file.
 */
bool vlp_session_read(const vlp_registry *registry, const char *path, vlp_session *session,
                      GError **error);
/* What a file at that path would hold. */
char *vlp_session_text(const char *path, const vlp_session *session, GError **error);
/* Whole or not at all, and never in place of one of the graph's inputs. */
bool vlp_session_write(const char *path, const vlp_session *session, GError **error);
/* As vlp_blame. A bad parameter or path is then the file's fault, and no misuse of the command. */
bool vlp_session_blame(GError **error, const char *path);
void vlp_session_clear(vlp_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_session, vlp_session_clear)
