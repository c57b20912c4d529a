#include "app/host/registry.h"

#include "scene/io/text.h"

#include <dlfcn.h>

const vlp_declaration *vlp_registry_find(const vlp_registry *registry, const char *name) {
    for (size_t index = 0; index < registry->operations->len; index++)
        if (strcmp(vlp_registry_at(registry, index)->name, name) == 0)
            return vlp_registry_at(registry, index);
    return NULL;
}

/* Libraries stay loaded: their tables are used to the end, and their threads may outlive a run. */
static GArray *read_plugin(const char *path, GError **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const vlp_plugin *plugin = library ? dlsym(library, "vlp_plugin_entry") : NULL;
    if (plugin)
        return vlp_declarations_read(plugin, error);
    VLP_REFUSE(error, "%s", library ? "it has no VLP_PLUGIN entry" : dlerror());
    return NULL;
}

static void load_plugin(vlp_registry *registry, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) operations = read_plugin(path, &error);
    if (error)
        g_ptr_array_add(registry->problems,
                        g_strdup_printf("skipped %s: %s", path, error->message));
    for (guint index = 0; operations && index < operations->len; index++) {
        vlp_declaration operation = g_array_index(operations, vlp_declaration, index);
        operation.file = path;
        const vlp_declaration *earlier = vlp_registry_find(registry, operation.name);
        if (earlier)
            g_ptr_array_add(registry->problems,
                            g_strdup_printf("skipped '%s' of %s: %s already has that name",
                                            operation.name, path, earlier->file));
        else
            g_array_append_val(registry->operations, operation);
    }
}

static void load_folder(vlp_registry *registry, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *relative = g_build_filename(folder, names->pdata[index], NULL);
        g_autofree char *path = g_canonicalize_filename(relative, NULL);
        if (!vlp_path_has_extension(path, ".so") ||
            g_ptr_array_find_with_equal_func(registry->files, path, g_str_equal, NULL))
            continue;
        g_ptr_array_add(registry->files, path);
        load_plugin(registry, g_steal_pointer(&path));
    }
}

static void load_user_folders(vlp_registry *registry) {
    const char *search_path = g_getenv("VOXLOUPE_PLUGIN_PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GError) error = NULL;
        if (**folder)
            load_folder(registry, *folder, &error);
        if (error)
            g_ptr_array_add(registry->problems,
                            g_strdup_printf("VOXLOUPE_PLUGIN_PATH: %s", error->message));
    }
}

static void load_bundled(vlp_registry *registry) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    g_autofree char *folder = g_build_filename(home, "lib", "voxloupe", NULL);
    load_folder(registry, folder, NULL);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const vlp_declaration *)a)->name, ((const vlp_declaration *)b)->name);
}

vlp_registry *vlp_registry_load(void) {
    vlp_registry *registry = g_new(vlp_registry, 1);
    *registry = (vlp_registry){g_array_new(FALSE, FALSE, sizeof(vlp_declaration)),
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free)};
    load_user_folders(registry);
    load_bundled(registry);
    g_array_sort(registry->operations, compare_names);
    return registry;
}

void vlp_registry_free(vlp_registry *registry) {
    g_array_unref(registry->operations);
    g_ptr_array_unref(registry->problems);
    g_ptr_array_unref(registry->files);
    g_free(registry);
}
