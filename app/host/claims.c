#include "app/host/claims.h"

#include "scene/io/text.h"

vlp_claims vlp_claims_new(void) {
    return (vlp_claims){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void vlp_claims_clear(vlp_claims *claims) {
    g_hash_table_unref(claims->inputs);
    g_hash_table_unref(claims->outputs);
}

void vlp_claims_add_input(vlp_claims *claims, const char *path) {
    if (path)
        g_hash_table_add(claims->inputs, vlp_file_identity(path));
}

bool vlp_claims_add_output(vlp_claims *claims, const char *path, GError **error) {
    char *identity = vlp_file_identity(path);
    if (!g_hash_table_add(claims->outputs, identity))
        return VLP_MISUSE(error, "%s: two outputs have this name", path);
    return !g_hash_table_contains(claims->inputs, identity) ||
           VLP_MISUSE(error, "%s: this output would replace an input", path);
}

void vlp_claims_add_inputs(vlp_claims *claims, const GPtrArray *paths) {
    for (guint index = 0; index < paths->len; index++)
        vlp_claims_add_input(claims, paths->pdata[index]);
}

bool vlp_claims_add_outputs(vlp_claims *claims, const GPtrArray *paths, GError **error) {
    for (guint index = 0; index < paths->len; index++)
        if (!vlp_claims_add_output(claims, paths->pdata[index], error))
            return false;
    return true;
}

void vlp_value_list_files(const vlp_value *value, GPtrArray *paths) {
    const vlp_views *views = value->scene ? value->scene->views : value->views;
    if (views && views->source)
        g_ptr_array_add(paths, g_strdup(views->source));
    for (size_t item = 0; views && item < views->list->len; item++) {
        const vlp_view *view = vlp_views_at(views, item);
        if (view->path)
            g_ptr_array_add(paths, g_strdup(view->path));
        if (view->depth_path)
            g_ptr_array_add(paths, g_strdup(view->depth_path));
    }
}
