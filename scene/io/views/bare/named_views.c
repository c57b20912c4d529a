#include "scene/io/views/bare/named_views.h"

#include "scene/io/array/array_file.h"
#include "scene/io/views/reading/paths.h"

enum { FORMS = 3 };

/* A name in ever looser forms, each of which has keys of its own. */
static char *key_of(const char *name, int form) {
    g_autofree char *whole = vlp_listed_name(name), *last = g_path_get_basename(whole);
    g_autofree char *stem = vlp_path_is_picture(last) ? vlp_path_stem(last) : g_strdup(last);
    const char *const forms[FORMS] = {whole, last, stem};
    return g_strdup_printf("%d%s", form, forms[form]);
}

GHashTable *vlp_named_views_new(const vlp_views *views) {
    GHashTable *named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t index = 0; index < views->list->len; index++)
        for (int form = 0; form < FORMS; form++) {
            const vlp_view *view = vlp_views_at(views, index);
            char *key = key_of(view->name, form);
            const bool is_shared = g_hash_table_contains(named, key);
            g_hash_table_insert(named, key, is_shared ? NULL : (void *)view);
        }
    return named;
}

const vlp_view *vlp_named_views_find(GHashTable *named, const char *name) {
    const vlp_view *view = NULL;
    for (int form = 0; !view && form < FORMS; form++) {
        g_autofree char *key = key_of(name, form);
        view = g_hash_table_lookup(named, key);
    }
    return view;
}
