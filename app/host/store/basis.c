#include "app/host/store/basis.h"

#include "app/host/registry/library.h"
#include "scene/io/text.h"

void vlp_origins_clear(vlp_origins *origins) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        g_clear_pointer(&origins->inputs[port].sources, vlp_sources_unref);
    g_clear_pointer(&origins->parameters, vlp_sources_unref);
}

bool vlp_origins_are_current(const vlp_origins *origins, const vlp_job *job) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (origins->inputs[port].sources &&
            !vlp_sources_are_current(origins->inputs[port].sources))
            return false;
    g_autofree char *stamp = vlp_library_stamp(job->operation->file);
    return g_strcmp0(stamp, origins->plugin_stamp) == 0 &&
           vlp_sources_are_current(origins->parameters);
}

static const vlp_views *views_of(const vlp_value *value) {
    return !value ? NULL : value->scene ? value->scene->views : value->views;
}

static void add_photographs(const vlp_views *views, GHashTable *files) {
    for (size_t index = 0; views && index < views->list->len; index++)
        if (vlp_view_picture(vlp_views_at(views, index)))
            g_hash_table_add(files,
                             vlp_file_identity(vlp_view_picture(vlp_views_at(views, index))));
}

bool vlp_origins_cover(const vlp_origins *origins, const vlp_job *job, const vlp_result *result) {
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int index = 0; index < result->count; index++)
        add_photographs(views_of(result->values[index]), files);
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int port = 0; g_hash_table_size(files) && port < VLP_MAX_PORTS; port++) {
        const vlp_sources *sources = origins->inputs[port].sources;
        add_photographs(views_of(job->inputs[port]), given);
        for (guint index = 0; sources && index < sources->files->len; index++)
            g_hash_table_add(given, vlp_file_identity(sources->files->pdata[index]));
    }
    g_autoptr(GList) wanted = g_hash_table_get_keys(files);
    for (const GList *link = wanted; link; link = link->next)
        if (!g_hash_table_contains(given, link->data))
            return false;
    return true;
}

/* Names count, since an extension or a name such as "left" may decide how a file is taken. */
static void describe_files(const vlp_sources *sources, const vlp_job *job, vlp_checksums *checksums,
                           GString *text) {
    for (guint index = 0; index < sources->files->len && !g_atomic_int_get(&job->cancelled);
         index++) {
        g_autofree char *name = g_path_get_basename(sources->files->pdata[index]);
        g_string_append_printf(text, "\n%s", name);
        vlp_checksums_describe(checksums, sources->files->pdata[index], text);
    }
}

static json_t *digest(GString *text) {
    const vlp_key key = vlp_key_of_text(text->str);
    g_string_free(text, TRUE);
    return json_string(key.text);
}

static json_t *plugin_digest(const vlp_declaration *operation, vlp_checksums *checksums) {
    GString *text = g_string_new(VLP_VERSION " ");
    g_string_append(text, operation->name);
    g_autoptr(GPtrArray) files = vlp_library_files(operation->file);
    for (guint index = 0; index < files->len; index++)
        vlp_checksums_describe(checksums, files->pdata[index], text);
    return digest(text);
}

static json_t *parameters_digest(const vlp_origins *origins, const vlp_job *job,
                                 vlp_checksums *checksums) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d", job->requested_backend);
    for (int index = 0; index < job->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &job->operation->parameters[index];
        g_autofree char *value = vlp_setting_format(parameter, &job->settings.of[index]);
        const char *shown = parameter->type != VLP_FILE ? value : *value ? "file" : "";
        /* An "auto" that was typed is not inherited from a scene. */
        g_string_append_printf(text, " %zu:%s %d", strlen(shown), shown,
                               job->settings.is_typed[index] && !job->settings.of[index].count &&
                                   vlp_parameter_allows_auto(parameter));
    }
    describe_files(origins->parameters, job, checksums, text);
    return digest(text);
}

/* NULL if it is a result with no identity. */
static json_t *input_digest(const vlp_origins *origins, const vlp_job *job, int port,
                            vlp_checksums *checksums) {
    const vlp_sources *sources = origins->inputs[port].sources;
    if (!sources && !*origins->inputs[port].identity.text)
        return NULL;
    GString *text = g_string_new(NULL);
    if (sources) {
        g_string_printf(text, "%a %a %s", origins->inputs[port].depth_scale,
                        origins->inputs[port].disparity_scale, sources->layout);
        describe_files(sources, job, checksums, text);
    } else {
        g_string_printf(text, "%s %s", origins->inputs[port].identity.text,
                        origins->inputs[port].output);
    }
    return digest(text);
}

json_t *vlp_basis_of(const vlp_origins *origins, const vlp_job *job, vlp_checksums *checksums) {
    json_auto_t *inputs = json_object();
    for (int port = 0; port < job->operation->input_count; port++)
        if (job->inputs[port] && json_object_set_new(inputs, job->operation->inputs[port].key,
                                                     input_digest(origins, job, port, checksums)))
            return NULL;
    json_auto_t *basis =
        json_pack("{so so sO}", "plugin", plugin_digest(job->operation, checksums), "parameters",
                  parameters_digest(origins, job, checksums), "inputs", inputs);
    const bool holds = vlp_origins_are_current(origins, job) && !g_atomic_int_get(&job->cancelled);
    return holds ? g_steal_pointer(&basis) : NULL;
}

vlp_key vlp_basis_key(const json_t *basis) {
    g_autofree char *text = json_dumps(basis, JSON_COMPACT | JSON_SORT_KEYS);
    return text ? vlp_key_of_text(text) : (vlp_key){0};
}

static bool agree_at(const json_t *a, const json_t *b, const char *key) {
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

char *vlp_basis_difference(const json_t *earlier, const json_t *later) {
    if (!earlier || !later || json_equal(earlier, later))
        return NULL;
    if (!agree_at(earlier, later, "plugin"))
        return g_strdup("its plugin has changed");
    json_t *inputs = json_object_get(later, "inputs"), *input;
    const char *key;
    json_object_foreach(inputs, key, input) {
        if (!json_equal(input, json_object_get(json_object_get(earlier, "inputs"), key)))
            return g_strdup_printf("its input '%s' has changed", key);
    }
    return g_strdup(agree_at(earlier, later, "parameters") ? "its inputs have changed"
                                                           : "its parameters have changed");
}
