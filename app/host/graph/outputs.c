#include "app/host/graph/outputs.h"

#include "app/host/findings/page/page.h"
#include "app/host/graph/suggestion.h"
#include "app/host/values/value_file.h"
#include "scene/io/destination.h"
#include "scene/io/drafts.h"
#include "scene/io/text.h"

/* The first `literal` bytes of the pattern stay as they are. */
static char *fill_after(const char *pattern, size_t literal, const char *image_name) {
    g_autofree char *name = vlp_path_stem(image_name);
    GString *path = g_string_new(pattern + literal);
    g_string_replace(path, "{name}", name, 0);
    return g_string_free(g_string_prepend_len(path, pattern, (gssize)literal), FALSE);
}

char *vlp_pattern_fill(const char *pattern, const char *image_name) {
    return fill_after(pattern, 0, image_name);
}

/* A list of one path, named after `file` unless that is NULL. */
static GPtrArray *expand_once(const char *pattern, size_t literal, const char *file) {
    g_autofree char *name = file ? g_path_get_basename(file) : NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, name ? fill_after(pattern, literal, name) : g_strdup(pattern));
    return paths;
}

static GPtrArray *expand_per_view(const char *pattern, size_t literal, const vlp_value *views,
                                  GError **error) {
    if (views->count > 1 && !strstr(pattern + literal, "{name}")) {
        VLP_MISUSE(error, "%s: there are %lld views, so the path needs {name} in it", pattern,
                   (long long)views->count);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t item = 0; item < (size_t)views->count; item++)
        g_ptr_array_add(paths,
                        fill_after(pattern, literal, vlp_views_at(views->views, item)->name));
    return paths;
}

/* How much of the pattern names folders that exist. A session's paths are absolute, and its project
 * may lie in a folder that is itself called {name}. */
static size_t existing_length(const char *pattern) {
    for (size_t length = strlen(pattern); length > 0; length--) {
        g_autofree char *folder = pattern[length - 1] == '/' ? g_strndup(pattern, length) : NULL;
        if (folder && g_file_test(folder, G_FILE_TEST_IS_DIR))
            return length;
    }
    return 0;
}

/* Those of the link or, if they are still to be made, the ones that they will be made from. */
static const vlp_value *likely_views(const vlp_graph *graph, vlp_link link) {
    for (const vlp_node *node; (node = vlp_graph_find(graph, link.node));) {
        const int port = node->operation ? vlp_views_input_find(node->operation) : -1;
        if (node->values[link.port] || port < 0)
            return node->values[link.port];
        link = node->recipe.inputs[port];
    }
    return NULL;
}

static bool awaits_views(const vlp_graph *graph, const vlp_node *step, int port) {
    return step->operation->outputs[port].flags & VLP_PER_VIEW &&
           vlp_graph_source(graph, step, vlp_views_input_find(step->operation))->operation;
}

/* The paths of an output's items. They are named after the step's views if the output is per view,
 * and else after its first input if that is one file. {name} stays as it is in `folder`. */
static GPtrArray *expand(const vlp_graph *graph, const vlp_node *node, int port, const char *folder,
                         const char *pattern, GError **error) {
    g_autofree char *whole = folder ? g_build_filename(folder, pattern, NULL) : g_strdup(pattern);
    const size_t literal =
        folder || node->is_typed ? strlen(whole) - strlen(pattern) : existing_length(whole);
    const vlp_declaration *operation = node->operation;
    const bool per_view = operation && operation->outputs[port].flags & VLP_PER_VIEW;
    const vlp_link input = operation
                               ? node->recipe.inputs[per_view ? vlp_views_input_find(operation) : 0]
                               : (vlp_link){node->id, 0};
    const vlp_node *source = vlp_graph_find(graph, input.node);
    const vlp_value *value = per_view ? likely_views(graph, input)
                             : source ? source->values[input.port]
                                      : NULL;
    if (per_view && !(value && value->views))
        return VLP_REFUSE_NULL(error, "%s: the views that name these files are not open", whole);
    const vlp_kind kind = operation ? operation->outputs[port].kinds : node->values[0]->kind;
    if (!vlp_value_path_check(whole, kind, error))
        return NULL;
    if (per_view)
        return expand_per_view(whole, literal, value, error);
    if (value)
        return expand_once(whole, literal, value->is_file ? value->name : NULL);
    return expand_once(whole, literal, source ? source->path : NULL);
}

static bool require_outputs(vlp_conflicts *conflicts, const vlp_outputs *outputs, GError **error) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        for (guint item = 0; outputs->paths[port] && item < outputs->paths[port]->len; item++)
            if (!(outputs->is_set[port] ? vlp_conflicts_require_set : vlp_conflicts_require_output)(
                    conflicts, outputs->paths[port]->pdata[item], error))
                return false;
    return !outputs->report || (vlp_findings_path_check(outputs->report, error) &&
                                vlp_conflicts_require_output(conflicts, outputs->report, error));
}

bool vlp_outputs_check(const vlp_outputs *outputs, const vlp_graph *graph, GError **error) {
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_of_graph(graph);
    return require_outputs(&conflicts, outputs, error);
}

bool vlp_outputs_check_path(const char *path, const vlp_graph *graph, const char *session,
                            GError **error) {
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_of_graph(graph);
    vlp_conflicts_add_input(&conflicts, session);
    return vlp_conflicts_require_output(&conflicts, path, error);
}

static bool name_outputs(const vlp_graph *graph, vlp_node *step, const char *folder,
                         GHashTable *suggestions, vlp_outputs *outputs, GError **error) {
    if (step->report) {
        g_autofree char *name = g_path_get_basename(step->report);
        outputs->report = folder ? g_build_filename(folder, name, NULL) : g_strdup(step->report);
        vlp_recipe_want_findings(&step->recipe, step->operation);
    }
    for (int port = 0; port < step->operation->output_count; port++) {
        step->recipe.wanted[port] |= step->exports[port] != NULL;
        const char *pattern =
            folder ? vlp_suggestions_at(suggestions, step, port) : step->exports[port];
        if (!pattern || !vlp_graph_makes(graph, step, port))
            continue;
        outputs->is_set[port] = step->operation->outputs[port].kinds == VLP_VIEWS;
        outputs->paths[port] = expand(graph, step, port, folder, pattern, error);
        if (!outputs->paths[port])
            return false;
        outputs->patterns[port] = awaits_views(graph, step, port) ? g_strdup(pattern) : NULL;
    }
    outputs->folder = g_strdup(folder);
    return true;
}

bool vlp_outputs_settle(vlp_outputs *outputs, const vlp_graph *graph, GError **error) {
    const vlp_node *step = vlp_graph_find(graph, outputs->step);
    bool any = false;
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        if (!outputs->patterns[port])
            continue;
        any = true;
        g_ptr_array_unref(outputs->paths[port]);
        outputs->paths[port] =
            expand(graph, step, port, outputs->folder, outputs->patterns[port], error);
        if (!outputs->paths[port])
            return false;
    }
    if (!any)
        return true;
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_of_graph(graph);
    const vlp_link views = step->recipe.inputs[vlp_views_input_find(step->operation)];
    vlp_conflicts_add_value(&conflicts, NULL, likely_views(graph, views));
    return require_outputs(&conflicts, outputs, error);
}

/* A file that no step reads may well be an earlier export, opened to be looked at, and so may be
 * replaced. */
static void remove_unused_files(vlp_graph *graph) {
    for (guint index = graph->nodes->len; index-- > 0;) {
        vlp_node *node = vlp_graph_at(graph, index);
        if (node->path && !vlp_graph_uses(graph, node->id))
            vlp_graph_remove(graph, node);
    }
}

GPtrArray *vlp_outputs_plan(vlp_graph *graph, const char *folder, const char *session,
                            GError **error) {
    g_autoptr(GHashTable) suggestions = folder ? vlp_suggestions_new(graph) : NULL;
    remove_unused_files(graph);
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_of_graph(graph);
    vlp_conflicts_add_input(&conflicts, session);
    g_autoptr(GPtrArray) order = vlp_graph_order(graph, NULL);
    g_autoptr(GPtrArray) plan = g_ptr_array_new_with_free_func((GDestroyNotify)vlp_outputs_free);
    for (guint index = 0; index < order->len; index++) {
        vlp_node *step = order->pdata[index];
        if (!step->operation)
            continue;
        vlp_outputs *outputs = g_new0(vlp_outputs, 1);
        outputs->step = step->id;
        g_ptr_array_add(plan, outputs);
        if (!name_outputs(graph, step, folder, suggestions, outputs, error) ||
            !require_outputs(&conflicts, outputs, error)) {
            vlp_node_blame(error, step);
            return NULL;
        }
    }
    return g_steal_pointer(&plan);
}

vlp_outputs *vlp_outputs_named_after(const char *const patterns[VLP_MAX_PORTS], const char *input) {
    vlp_outputs *outputs = g_new0(vlp_outputs, 1);
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        outputs->paths[port] = patterns[port] ? expand_once(patterns[port], 0, input) : NULL;
    return outputs;
}

void vlp_outputs_free(vlp_outputs *outputs) {
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        g_clear_pointer(&outputs->paths[port], g_ptr_array_unref);
        g_free(outputs->patterns[port]);
    }
    g_free(outputs->folder);
    g_free(outputs->report);
    g_clear_pointer(&outputs->findings, vlp_findings_free);
    g_clear_pointer(&outputs->staging, vlp_staging_free);
    g_free(outputs);
}

void vlp_outputs_sweep(vlp_outputs *outputs, GHashTable *swept) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        for (guint item = 0; outputs->paths[port] && item < outputs->paths[port]->len; item++) {
            g_auto(vlp_destination) place = vlp_destination_of(outputs->paths[port]->pdata[item]);
            if (!g_hash_table_add(swept, g_strdup(place.folder)))
                continue;
            g_autofree char *prefix = vlp_drafts_prefix();
            vlp_drafts_sweep(place.folder, prefix);
        }
    outputs->is_swept = true;
}

static bool stage(vlp_outputs *outputs, const vlp_job *job, bool per_view, int64_t item,
                  GError **error) {
    if (!outputs->staging)
        outputs->staging = vlp_staging_new();
    if (outputs->is_swept)
        vlp_staging_skip_sweeping(outputs->staging);
    for (int port = 0; port < job->operation->output_count; port++) {
        const bool is_per_view = job->operation->outputs[port].flags & VLP_PER_VIEW;
        if (outputs->paths[port] && is_per_view == per_view &&
            !vlp_value_save(outputs->staging, outputs->paths[port]->pdata[item], job->outputs[port],
                            item, error))
            return false;
    }
    return true;
}

bool vlp_outputs_stage_view(vlp_outputs *outputs, const vlp_job *job, int64_t item,
                            GError **error) {
    return stage(outputs, job, true, item, error) &&
           (!outputs->findings ||
            vlp_findings_take_view(outputs->findings, job->outputs, item, error));
}

static bool stage_report(vlp_outputs *outputs, const vlp_job *job, GError **error) {
    g_autoptr(vlp_findings) findings = g_steal_pointer(&outputs->findings);
    if (!findings)
        return true;
    vlp_findings_warn(findings, job->warnings);
    vlp_findings_conclude(findings, job->outputs, job->metrics);
    return vlp_findings_write(outputs->staging, outputs->report, findings, error);
}

bool vlp_outputs_commit(vlp_outputs *outputs, const vlp_job *job, GError **error) {
    return stage(outputs, job, false, 0, error) && stage_report(outputs, job, error) &&
           vlp_staging_commit(outputs->staging, error);
}

bool vlp_export_plan(const vlp_graph *graph, vlp_link output, const char *pattern, vlp_export *plan,
                     GError **error) {
    *plan = (vlp_export){0};
    const vlp_node *node = vlp_graph_find(graph, output.node);
    vlp_value *value = node ? node->values[output.port] : NULL;
    if (!value)
        return VLP_REFUSE(error, "that layer has gone");
    g_autoptr(GPtrArray) paths = expand(graph, node, output.port, NULL, pattern, error);
    if (!paths)
        return false;
    if (!value->scene && !value->views && paths->len != value->count)
        return VLP_REFUSE(error, "%s: the views have changed since; run the step again", pattern);
    if (!vlp_outputs_check(&(vlp_outputs){.paths = {paths}, .is_set = {value->views != NULL}},
                           graph, error))
        return false;
    *plan = (vlp_export){vlp_value_ref(value), g_steal_pointer(&paths)};
    return true;
}

bool vlp_export_write(const vlp_export *plan, GError **error) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    for (guint item = 0; item < plan->paths->len; item++)
        if (!vlp_value_save(staging, plan->paths->pdata[item], plan->value, item, error))
            return false;
    return vlp_staging_commit(staging, error);
}

void vlp_export_clear(vlp_export *plan) {
    g_clear_pointer(&plan->value, vlp_value_unref);
    g_clear_pointer(&plan->paths, g_ptr_array_unref);
}
