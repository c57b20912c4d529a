/* Runs the steps of a session, with no display. */
#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/report.h"
#include "app/host/session/session.h"
#include "app/host/values/value_file.h"

#include <errno.h>
#include <unistd.h>

enum {
    FLAGS = VLP_FLAG_COMPUTE | VLP_FLAG_MEMORY | VLP_FLAG_WORK | VLP_FLAG_JSON,
    SESSIONS_BACKEND = VLP_AUTO_BACKEND - 1
};

typedef struct session_request {
    const char *path;   /* of the session */
    const char *folder; /* for every output, or NULL for the exports that the session records */
    vlp_common common;
} session_request;

void vlp_run_help(void) {
    printf("Usage: voxloupe run SESSION.json [FLAGS]\n\n"
           "Runs the steps of a session that the viewer saved, and writes the outputs that were "
           "exported there\nto the same paths. Without --backend it uses the session's.\n\n");
    vlp_print_row("-o, --output FOLDER", "Write every step's outputs to this folder instead");
    vlp_common_help(FLAGS);
}

/* Views and scenes are opened now, since no output may replace the images that they refer to. Other
 * files wait for their step. */
static bool check_input(const vlp_runner *runner, const vlp_node *step, int port, vlp_node *file,
                        GError **error) {
    if (access(file->path, R_OK) != 0)
        return VLP_REFUSE(error, "node %d: %s: cannot be opened: %s", file->id, file->path,
                          g_strerror(errno));
    const vlp_port *input = &step->operation->inputs[port];
    if (!(input->kinds & (VLP_VIEWS | VLP_SCENE)))
        return true;
    if (!vlp_runner_open(runner, file, error))
        return false;
    const vlp_value *value = file->values[0];
    if (!vlp_port_check_posed(input, value, error))
        return vlp_node_blame(error, step);
    g_autofree char *kinds = vlp_kinds_describe(input->kinds);
    return vlp_port_accepts(input, value) ||
           (value->is_file && input->kinds & (VLP_ARRAY_KINDS | VLP_GEOMETRY_KINDS)) ||
           VLP_REFUSE(error, "node %d: input \"%s\": it takes %s, and %s is %s", step->id,
                      input->key, kinds, file->path, vlp_kind_name(value->kind));
}

/* A missing backend or file is found before the first step, and not after hours of work. */
static bool check_steps(const vlp_runner *runner, const vlp_graph *graph, GError **error) {
    g_autoptr(GPtrArray) order = vlp_graph_order(graph, NULL);
    for (guint index = 0; index < order->len; index++) {
        const vlp_node *step = order->pdata[index];
        if (!step->operation)
            continue;
        g_autoptr(vlp_job) job = vlp_runner_job(runner, step);
        if (!vlp_job_choose_backend(job, error))
            return vlp_node_blame(error, step);
        for (int port = 0; port < step->operation->input_count; port++) {
            vlp_node *source = vlp_graph_source(graph, step, port);
            if (source && source->path && !check_input(runner, step, port, source, error))
                return false;
        }
    }
    return true;
}

static bool run_steps(const session_request *request, vlp_graph *graph, vlp_runtime *runtime,
                      GError **error) {
    json_auto_t *reports = json_array();
    vlp_console console = {.json = request->common.json, .reports = reports};
    const vlp_runner runner = vlp_console_runner(&console, runtime, &request->common);
    if (!check_steps(&runner, graph, error) ||
        !vlp_console_run(&runner, graph, request->folder, request->path, error))
        return false;
    if (console.json)
        vlp_print_json(
            json_pack("{sf sO}", "compute_ms", vlp_report_total_ms(reports), "steps", reports));
    return true;
}

static bool check_has_work(const session_request *request, const vlp_graph *graph, GError **error) {
    bool steps = false, exports = false;
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        steps |= node->operation != NULL;
        exports |= node->report != NULL;
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            exports |= node->exports[port] != NULL;
    }
    if (!steps)
        return VLP_REFUSE(error, "%s: the session has no steps to run", request->path);
    return exports || request->folder ||
           VLP_MISUSE(error,
                      "%s: the session exports nothing; name a folder for its outputs with -o",
                      request->path);
}

static bool read_words(char **words, session_request *request, GError **error) {
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0] && !request->path)
            request->path = arguments.word;
        else if (vlp_arguments_is(&arguments, "output")
                     ? !vlp_arguments_value(&arguments, &request->folder, error)
                     : !vlp_common_read(&request->common, &arguments, error))
            return false;
    }
    if (request->folder && !*request->folder)
        return VLP_MISUSE(error, "-o needs the name of a folder");
    return request->path || VLP_MISUSE(error, "name the session to run");
}

bool vlp_run_command(const vlp_registry *registry, char **words, GError **error) {
    session_request request = {.common = vlp_common_defaults(FLAGS)};
    request.common.backend = SESSIONS_BACKEND;
    if (!read_words(words, &request, error))
        return false;
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(request.common.max_memory, NULL);
    g_auto(vlp_session) session = {0};
    if (!vlp_session_read(registry, request.path, &session, error))
        return false;
    if (request.common.backend == SESSIONS_BACKEND)
        request.common.backend = session.backend;
    return check_has_work(&request, session.graph, error) &&
           (run_steps(&request, session.graph, runtime, error) ||
            vlp_session_blame(error, request.path));
}
