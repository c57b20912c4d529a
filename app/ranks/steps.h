/* Shares the items of a graph's steps. Every rank has built the same graph. The first runs it, and
 * the others run only a step that turns out to have items for them. */
#pragma once

#include "app/host/graph/runner.h"

/* The first rank's, or NULL if it is alone. It serves the steps of that graph. */
vlp_peers *vlp_steps_peers_new(const vlp_graph *graph);
/* The other ranks' part, until the first has ended. */
bool vlp_steps_follow(const vlp_runner *runner, vlp_graph *graph, GError **error);
