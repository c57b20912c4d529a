#include "app/cli/request.h"

#include "app/cli/terminal.h"
#include "app/host/values/value_file.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/views/views_file.h"

bool vlp_port_takes_folder(const vlp_declaration *operation, int port) {
    const uint32_t kinds = operation->inputs[port].kinds;
    return kinds & VLP_ARRAY_KINDS && !(kinds & VLP_VIEWS) && vlp_views_input_find(operation) < 0;
}

uint32_t vlp_operation_flags(const vlp_declaration *operation) {
    uint32_t flags = VLP_FLAG_JSON | VLP_FLAG_COMPUTE | VLP_FLAG_MEMORY | VLP_FLAG_REPEAT;
    for (int port = 0; port < operation->input_count; port++) {
        const uint32_t kinds = operation->inputs[port].kinds;
        if (kinds & VLP_VIEWS || vlp_port_takes_folder(operation, port))
            flags |= VLP_FLAG_GLOBS | VLP_FLAG_DEPTH_SCALE;
        if (kinds & VLP_VIEWS)
            flags |= VLP_FLAG_MASKS | VLP_FLAG_SURVEY;
        if (kinds & (VLP_DEPTH | VLP_DISPARITY))
            flags |= VLP_FLAG_SCALES;
    }
    if (vlp_output_of_kind(operation, VLP_SCENE) >= 0 || vlp_changes_output_find(operation) >= 0)
        flags |= VLP_FLAG_WORK;
    return flags;
}

static int next_required_input(const vlp_request *request) {
    for (int port = 0; port < request->operation->input_count; port++)
        if (!request->inputs[port][0] && !(request->operation->inputs[port].flags & VLP_OPTIONAL))
            return port;
    return -1;
}

static bool read_optional_input(vlp_request *request, int port, vlp_arguments *arguments,
                                GError **error) {
    const char **paths = request->inputs[port];
    const bool repeats = request->operation->inputs[port].kinds == VLP_CALIBRATION;
    const guint place = repeats ? g_strv_length((char **)paths) : 0;
    if (place == VLP_MAX_INPUT_FILES)
        return VLP_MISUSE(error, "--%s takes at most %d files", arguments->flag,
                          VLP_MAX_INPUT_FILES);
    return vlp_arguments_value(arguments, &paths[place], error);
}

static int parameter_named(const vlp_arguments *arguments, const vlp_declaration *operation) {
    for (int index = 0; index < operation->parameter_count; index++)
        if (vlp_arguments_names(arguments, &operation->parameters[index]))
            return index;
    return -1;
}

static bool skips_later_scene(const vlp_declaration *operation, const char *flag) {
    const int port = vlp_later_scene_input_find(operation);
    return port >= 0 && g_str_has_prefix(flag, "no-") &&
           strcmp(flag + strlen("no-"), operation->inputs[port].key) == 0;
}

static bool read_other_flag(vlp_request *request, vlp_arguments *arguments, GError **error) {
    vlp_preparations *preparations = &request->preparations;
    if (preparations->of[VLP_RECONSTRUCTING].operation && vlp_arguments_is(arguments, "keep"))
        return vlp_arguments_folder(arguments, &preparations->folder, error);
    if (vlp_changes_output_find(request->operation) >= 0 && vlp_arguments_is(arguments, "report"))
        return vlp_arguments_value(arguments, &request->report, error) &&
               vlp_findings_path_check(request->report, error);
    if (skips_later_scene(request->operation, arguments->flag) && !arguments->attached) {
        preparations->skips_later_scene = true;
        return true;
    }
    for (int kind = 0; kind < VLP_PREPARATION_COUNT; kind++) {
        vlp_preparation *earlier = &preparations->of[kind];
        const int parameter =
            earlier->operation ? parameter_named(arguments, earlier->operation) : -1;
        const int output =
            earlier->operation ? vlp_output_find(earlier->operation, arguments->flag) : -1;
        if (parameter < 0 && output < 0)
            continue;
        if (!request->prepared_by[kind])
            request->prepared_by[kind] = arguments->word;
        return output >= 0
                   ? vlp_arguments_value(arguments, &earlier->exports[output], error)
                   : vlp_arguments_setting(arguments, &earlier->operation->parameters[parameter],
                                           &earlier->settings.of[parameter], error);
    }
    return vlp_common_read(&request->common, arguments, error);
}

static bool read_word(vlp_request *request, vlp_arguments *arguments, GError **error) {
    const vlp_declaration *operation = request->operation;
    if (!arguments->flag[0] && next_required_input(request) >= 0) {
        request->inputs[next_required_input(request)][0] = arguments->word;
        return true;
    }
    const int input = vlp_input_find(operation, arguments->flag);
    if (input >= 0 && operation->inputs[input].flags & VLP_OPTIONAL)
        return read_optional_input(request, input, arguments, error);
    const bool first = vlp_arguments_is(arguments, "output") && operation->output_count > 0;
    const int output = first ? 0 : vlp_output_find(operation, arguments->flag);
    if (output >= 0)
        return vlp_arguments_value(arguments, &request->outputs[output], error);
    const int parameter = parameter_named(arguments, operation);
    if (parameter < 0)
        return read_other_flag(request, arguments, error);
    request->settings.is_typed[parameter] = true;
    return vlp_arguments_setting(arguments, &operation->parameters[parameter],
                                 &request->settings.of[parameter], error);
}

static bool read_words(vlp_request *request, const vlp_registry *registry,
                       const vlp_declaration *operation, char **words, GError **error) {
    *request = (vlp_request){.operation = operation,
                             .common = vlp_common_defaults(vlp_operation_flags(operation))};
    vlp_settings_reset(&request->settings, operation);
    vlp_preparations_find(&request->preparations, registry, operation);
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);)
        if (!read_word(request, &arguments, error))
            return false;
    const int missing = next_required_input(request);
    return missing < 0 ||
           VLP_MISUSE(error, "the input '%s' is missing", operation->inputs[missing].key);
}

bool vlp_request_read_inputs(vlp_request *request, const vlp_declaration *operation, char **words,
                             GError **error) {
    return read_words(request, NULL, operation, words, error);
}

bool vlp_request_read(vlp_request *request, const vlp_registry *registry,
                      const vlp_declaration *operation, char **words, GError **error) {
    if (!read_words(request, registry, operation, words, error))
        return false;
    bool any = request->report || operation->output_count == 0 ||
               operation->outputs[0].flags & VLP_OPTIONAL;
    for (int port = 0; port < operation->output_count; port++) {
        const char *path = request->outputs[port];
        if (path && !vlp_value_path_check(path, operation->outputs[port].kinds, error))
            return false;
        any |= path != NULL;
    }
    if (!any && vlp_changes_output_find(operation) >= 0)
        return VLP_MISUSE(error, "name a file for the report with --report, or for the %s with -o",
                          operation->outputs[0].key);
    return any || VLP_MISUSE(error, "name a file for the %s with -o", operation->outputs[0].key);
}

/* The globs of an operation that poses choose among its photographs, not among the views to which
 * it joins them. */
static vlp_view_filter filter_for(const vlp_request *request, const vlp_port *port) {
    vlp_view_filter filter = request->common.filter;
    if (vlp_bare_input_find(request->operation) >= 0 && !(port->flags & VLP_UNPOSED))
        filter.only = filter.except = NULL;
    return filter;
}

vlp_node *vlp_request_add_step(const vlp_request *request, vlp_graph *graph) {
    const vlp_declaration *operation = request->operation;
    vlp_recipe recipe = {.settings = request->settings};
    for (int port = 0; port < operation->input_count; port++)
        if (request->inputs[port][0])
            recipe.inputs[port].node =
                vlp_graph_add_typed_file(graph, request->inputs[port], &operation->inputs[port],
                                         filter_for(request, &operation->inputs[port]))
                    ->id;
    vlp_node *step = vlp_graph_add_step(graph, operation, &recipe);
    step->is_typed = true;
    step->report = g_strdup(request->report);
    for (int port = 0; port < operation->output_count; port++) {
        step->exports[port] = g_strdup(request->outputs[port]);
        step->recipe.wanted[port] = request->outputs[port] != NULL;
    }
    return step;
}

static bool has_bare_input(const vlp_graph *graph) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_value *value = vlp_graph_at(graph, index)->values[0];
        if (value && vlp_views_are_bare(value->views))
            return true;
    }
    return false;
}

/* The positions are those of the first bare folder. A later one is posed in its frame, and may well
 * have photographs of the same names. */
static bool open_inputs(const vlp_request *request, const vlp_runner *runner,
                        const vlp_graph *graph, const vlp_node *step, GError **error) {
    for (int port = 0; port < step->operation->input_count; port++) {
        vlp_node *file = vlp_graph_source(graph, step, port);
        if (!file)
            continue;
        if (vlp_preparations_reconstruct(&request->preparations, step->operation, port) &&
            !vlp_scene_is_likely(file->path) &&
            (vlp_views_are_likely(file->path) || g_file_test(file->path, G_FILE_TEST_IS_DIR)))
            file->kinds = VLP_VIEWS;
        if (has_bare_input(graph))
            vlp_view_filter_drop_survey(&file->filter);
        if (!vlp_runner_open(runner, file, error))
            return false;
    }
    return true;
}

bool vlp_request_prepare(vlp_request *request, const vlp_runner *runner, vlp_graph *graph,
                         vlp_node *step, GError **error) {
    if (!open_inputs(request, runner, graph, step, error))
        return false;
    const vlp_view_filter *filter = &request->common.filter;
    if ((filter->positions || filter->control) && !has_bare_input(graph))
        return VLP_MISUSE(error, "--%s is for a folder of photographs that are still to be posed",
                          filter->positions ? "positions" : "control");
    g_autoptr(GPtrArray) notes = vlp_preparations_add(&request->preparations, graph, step);
    for (int kind = 0; kind < VLP_PREPARATION_COUNT; kind++)
        if (request->prepared_by[kind] && !request->preparations.of[kind].step)
            return VLP_MISUSE(error, "%s is a flag of %s, which these inputs do not need",
                              request->prepared_by[kind],
                              request->preparations.of[kind].operation->name);
    for (guint index = 0; index < notes->len; index++)
        vlp_say("voxloupe: %s", (const char *)notes->pdata[index]);
    return true;
}
