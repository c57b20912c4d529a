#include "app/host/registry/registry.h"

#include "app/host/registry/install_paths.h"
#include "app/host/registry/python_source.h"
#include "scene/io/text.h"

const vlp_declaration *vlp_registry_find(const vlp_registry *registry, const char *name) {
    for (size_t index = 0; index < registry->operations->len; index++)
        if (strcmp(vlp_registry_at(registry, index)->name, name) == 0)
            return vlp_registry_at(registry, index);
    return NULL;
}

static void add_path(GPtrArray *paths, const char *relative) {
    g_autofree char *path = g_canonicalize_filename(relative, NULL);
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_steal_pointer(&path));
}

static void list_folder(const char *folder, GPtrArray *paths, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        if (vlp_path_has_extension(path, ".so") || vlp_python_source_is_plugin(path))
            add_path(paths, path);
    }
}

static bool names_a_plugin(const char *entry) {
    return (vlp_path_has_extension(entry, ".so") || vlp_path_is_python(entry)) &&
           g_file_test(entry, G_FILE_TEST_IS_REGULAR);
}

static const char *search_path(const vlp_registry *registry) {
    const char *folders = registry->folders ? registry->folders : g_getenv("VOXLOUPE_PLUGIN_PATH");
    return folders ? folders : "";
}

/* `problems` may be NULL. */
static GPtrArray *list_user_files(const vlp_registry *registry, GPtrArray *problems) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) folders = g_strsplit(search_path(registry), ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GError) error = NULL;
        if (names_a_plugin(*folder))
            add_path(paths, *folder);
        else if (**folder)
            list_folder(*folder, paths, &error);
        if (error && problems)
            g_ptr_array_add(problems, g_strconcat(registry->folders ? "" : "VOXLOUPE_PLUGIN_PATH: ",
                                                  error->message, NULL));
    }
    return paths;
}

char *vlp_registry_survey(const vlp_registry *registry) {
    if (registry->isolation.in_process || !*search_path(registry))
        return NULL;
    g_autoptr(GPtrArray) paths = list_user_files(registry, NULL);
    GString *survey = g_string_new(NULL);
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *stamp = vlp_library_stamp(paths->pdata[index]);
        g_string_append_printf(survey, "%s %s\n", (const char *)paths->pdata[index], stamp);
    }
    return g_string_free(survey, FALSE);
}

static vlp_library *unchanged_library(const vlp_registry *earlier, const char *path,
                                      bool is_bundled) {
    if (!earlier)
        return NULL;
    g_autofree char *stamp = vlp_library_stamp(path);
    for (guint index = 0; index < earlier->libraries->len; index++) {
        vlp_library *library = earlier->libraries->pdata[index];
        if (strcmp(library->path, path) != 0)
            continue;
        if (is_bundled || strcmp(library->stamp, stamp) == 0)
            return library;
        vlp_library_dismiss_spare(library);
    }
    return NULL;
}

static void add_library(vlp_registry *registry, vlp_library *library) {
    g_ptr_array_add(registry->libraries, library);
    if (library->problem)
        g_ptr_array_add(registry->problems,
                        g_strdup_printf("skipped %s: %s", library->path, library->problem));
    for (guint index = 0; library->operations && index < library->operations->len; index++) {
        vlp_declaration *operation = &g_array_index(library->operations, vlp_declaration, index);
        const vlp_declaration *earlier = vlp_registry_find(registry, operation->name);
        if (earlier)
            g_ptr_array_add(registry->problems,
                            g_strdup_printf("skipped '%s' of %s: %s already has that name",
                                            operation->name, library->path, earlier->file));
        else
            g_ptr_array_add(registry->operations, operation);
    }
}

static void add_libraries(vlp_registry *registry, const vlp_registry *earlier) {
    g_autoptr(GPtrArray) paths = list_user_files(registry, registry->problems);
    g_autofree char *bundled = vlp_home_path("lib/voxloupe");
    list_folder(bundled, paths, NULL);
    for (guint index = 0; index < paths->len; index++) {
        const char *path = paths->pdata[index];
        g_autofree char *folder = g_path_get_dirname(path);
        const bool is_bundled = strcmp(folder, bundled) == 0;
        vlp_library *library = unchanged_library(earlier, path, is_bundled);
        if (!library) {
            library = vlp_library_load(path, is_bundled ? (vlp_isolation){.in_process = true}
                                                        : registry->isolation);
            g_ptr_array_add(registry->owned, library);
        }
        add_library(registry, library);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const vlp_declaration *const *)a)->name,
                  (*(const vlp_declaration *const *)b)->name);
}

static vlp_registry *load(const char *folders, vlp_isolation isolation,
                          const vlp_registry *earlier) {
    vlp_registry *registry = g_new(vlp_registry, 1);
    *registry = (vlp_registry){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new(), g_ptr_array_new_with_free_func(vlp_library_free),
                               isolation,         g_strdup(folders)};
    add_libraries(registry, earlier);
    for (guint index = 0; earlier && index < earlier->operations->len; index++)
        if (!vlp_registry_find(registry, vlp_registry_at(earlier, index)->name))
            g_ptr_array_add(registry->operations, earlier->operations->pdata[index]);
    g_ptr_array_sort(registry->operations, compare_names);
    return registry;
}

vlp_registry *vlp_registry_load(const vlp_isolation *isolation) {
    return load(NULL, isolation ? *isolation : VLP_USUAL_ISOLATION, NULL);
}

vlp_registry *vlp_registry_load_from(const char *folders, vlp_isolation isolation) {
    return load(folders, isolation, NULL);
}

vlp_registry *vlp_registry_reload(const vlp_registry *earlier) {
    return load(earlier->folders, earlier->isolation, earlier);
}

void vlp_registry_free(void *memory) {
    vlp_registry *registry = memory;
    g_ptr_array_unref(registry->operations);
    g_ptr_array_unref(registry->problems);
    g_ptr_array_unref(registry->libraries);
    g_ptr_array_unref(registry->owned);
    g_free(registry->folders);
    g_free(registry);
}
