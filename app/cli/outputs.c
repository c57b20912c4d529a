#include "app/cli/outputs.h"

#include "app/cli/claims.h"
#include "app/host/value_file.h"
#include "scene/io/text.h"

struct vlp_outputs {
    const vlp_job *job;
    GPtrArray *paths[VLP_MAX_PORTS]; /* by port and item */
    vlp_staging *staging;
};

static bool is_per_view(const vlp_job *job, int port) {
    return job->operation->outputs[port].flags & VLP_PER_VIEW;
}

char *vlp_output_path(const char *pattern, const char *image_name) {
    g_autofree char *name = vlp_path_stem(image_name);
    GString *path = g_string_new(pattern);
    g_string_replace(path, "{name}", name, 0);
    return g_string_free(path, FALSE);
}

static bool expand(const vlp_job *job, int port, const char *pattern, GPtrArray *paths,
                   GError **error) {
    if (!is_per_view(job, port)) {
        const vlp_value *first = job->inputs[0];
        g_autofree char *name = first && first->is_file ? g_path_get_basename(first->name) : NULL;
        g_ptr_array_add(paths, name ? vlp_output_path(pattern, name) : g_strdup(pattern));
        return true;
    }
    const vlp_value *views = job->inputs[vlp_views_input_find(job->operation)];
    if (views->count > 1 && !strstr(pattern, "{name}"))
        return VLP_MISUSE(error, "%s: there are %lld views, so the path needs {name} in it",
                          pattern, (long long)views->count);
    for (size_t item = 0; item < (size_t)views->count; item++)
        g_ptr_array_add(paths, vlp_output_path(pattern, vlp_views_at(views->views, item)->name));
    return true;
}

static bool check_distinct(const vlp_outputs *outputs, GError **error) {
    g_auto(vlp_claims) claims = vlp_claims_new();
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const vlp_value *value = outputs->job->inputs[port];
        if (value)
            vlp_claims_add_input(&claims, value->name);
        const vlp_views *views = !value ? NULL : value->scene ? value->scene->views : value->views;
        for (size_t item = 0; views && item < views->list->len; item++) {
            vlp_claims_add_input(&claims, vlp_views_at(views, item)->path);
            vlp_claims_add_input(&claims, vlp_views_at(views, item)->depth_path);
        }
    }
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        for (guint item = 0; outputs->paths[port] && item < outputs->paths[port]->len; item++)
            if (!vlp_claims_add_output(&claims, outputs->paths[port]->pdata[item], error))
                return false;
    return true;
}

vlp_outputs *vlp_outputs_plan(const vlp_job *job, const char *const patterns[VLP_MAX_PORTS],
                              GError **error) {
    vlp_outputs *outputs = g_new0(vlp_outputs, 1);
    outputs->job = job;
    outputs->staging = vlp_staging_new();
    bool sound = true;
    for (int port = 0; sound && port < job->operation->output_count; port++)
        if (patterns[port]) {
            outputs->paths[port] = g_ptr_array_new_with_free_func(g_free);
            sound = expand(job, port, patterns[port], outputs->paths[port], error);
        }
    if (sound && check_distinct(outputs, error))
        return outputs;
    vlp_outputs_free(outputs);
    return NULL;
}

void vlp_outputs_free(vlp_outputs *outputs) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (outputs->paths[port])
            g_ptr_array_unref(outputs->paths[port]);
    vlp_staging_free(outputs->staging);
    g_free(outputs);
}

static bool stage(vlp_outputs *outputs, bool per_view, int64_t item, GError **error) {
    const vlp_job *job = outputs->job;
    for (int port = 0; port < job->operation->output_count; port++)
        if (outputs->paths[port] && is_per_view(job, port) == per_view &&
            !vlp_value_save(outputs->staging, outputs->paths[port]->pdata[item], job->outputs[port],
                            item, error))
            return false;
    return true;
}

bool vlp_outputs_stage_view(vlp_outputs *outputs, int64_t item, GError **error) {
    return stage(outputs, true, item, error);
}

bool vlp_outputs_commit(vlp_outputs *outputs, GError **error) {
    return stage(outputs, false, 0, error) && vlp_staging_commit(outputs->staging, error);
}

json_t *vlp_outputs_json(const vlp_outputs *outputs) {
    json_t *by_key = json_object();
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const GPtrArray *paths = outputs->paths[port];
        if (!paths)
            continue;
        const bool per_view = is_per_view(outputs->job, port);
        json_t *entry = per_view ? json_array() : vlp_json_text(paths->pdata[0]);
        for (guint item = 0; per_view && item < paths->len; item++)
            json_array_append_new(entry, vlp_json_text(paths->pdata[item]));
        json_object_set_new(by_key, outputs->job->operation->outputs[port].key, entry);
    }
    return by_key;
}
