/* Runs an operation as a subcommand. */
#include "app/cli/batch/batch.h"
#include "app/cli/batch/pairing.h"
#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "scene/io/octree/scene_file.h"

static int count_sets(const vlp_request *request) {
    const vlp_declaration *operation = request->operation;
    int count = 0;
    for (int port = 0; port < operation->input_count; port++)
        count += operation->inputs[port].kinds & VLP_VIEWS ||
                 (vlp_preparations_reconstruct(&request->preparations, operation, port) &&
                  !vlp_scene_is_likely(request->inputs[port][0]));
    return count;
}

bool vlp_operation_command(const vlp_registry *registry, const vlp_declaration *operation,
                           char **words, GError **error) {
    vlp_request request;
    if (!vlp_request_read(&request, registry, operation, words, error))
        return false;
    request.common.filter.masks_shared = count_sets(&request) > 1;
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(request.common.max_memory, NULL);
    if (vlp_request_has_folders(&request))
        return vlp_batch_run(&request, runtime, error);
    json_auto_t *earlier = json_array();
    vlp_console console = {.json = request.common.json, .earlier = earlier};
    const vlp_runner runner = vlp_console_runner(&console, runtime, &request.common);
    g_autoptr(vlp_graph) graph = vlp_graph_new();
    vlp_node *step = vlp_request_add_step(&request, graph);
    return vlp_request_prepare(&request, &runner, graph, step, error) &&
           vlp_console_run(&runner, graph, NULL, NULL, error);
}
