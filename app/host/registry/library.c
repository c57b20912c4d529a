#include "app/host/registry/library.h"

#include "app/host/registry/description.h"
#include "app/host/registry/description_cache.h"
#include "app/host/registry/install_paths.h"
#include "app/host/registry/python_source.h"

#include <dlfcn.h>
#include <sys/stat.h>

GPtrArray *vlp_library_files(const char *path) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, g_strdup(path));
    if (vlp_path_is_python(path))
        vlp_python_source_add_imports(files);
    return files;
}

char *vlp_library_stamp(const char *path) {
    g_autoptr(GPtrArray) files = vlp_library_files(path);
    GString *stamp = g_string_new(NULL);
    for (guint index = 0; index < files->len; index++) {
        struct stat status = {0};
        stat(files->pdata[index], &status);
        g_string_append_printf(stamp, "%ju %jd %jd.%09ld ", (uintmax_t)status.st_ino,
                               (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                               status.st_mtim.tv_nsec);
    }
    return g_string_free(stamp, FALSE);
}

const vlp_plugin *vlp_plugin_load(const char *path, GError **error) {
    void *code = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const vlp_plugin *plugin = code ? dlsym(code, "vlp_plugin_entry") : NULL;
    if (plugin)
        return plugin;
    const char *reason = code ? "it has no VLP_PLUGIN entry" : dlerror();
    g_autofree char *named = g_strconcat(path, ": ", NULL);
    return VLP_REFUSE_NULL(error, "%s",
                           reason + (g_str_has_prefix(reason, named) ? strlen(named) : 0));
}

static GArray *load_here(const char *path, GError **error) {
    const vlp_plugin *plugin = vlp_plugin_load(path, error);
    return plugin ? vlp_declarations_read(plugin, error) : NULL;
}

/* What a Python plugin declares also depends on its interpreter, and on this build. */
static vlp_cache_key key_of(const vlp_library *library) {
    g_autofree char *own = vlp_home_path("lib/libvoxloupe.so.1"), *build = vlp_library_stamp(own);
    return (vlp_cache_key){g_strjoin("\n", library->path, library->python, own, NULL),
                           g_strjoin("\n", library->stamp, build, VLP_VERSION, NULL)};
}

/* An entry is the problem, which is empty if there is none, and then a 0 and the description. */
static void remember(const vlp_library *library, const vlp_worker *worker, const GError *error) {
    g_auto(vlp_cache_key) key = key_of(library);
    GString *entry = g_string_append_c(g_string_new(worker ? "" : error->message), '\0');
    if (worker)
        g_string_append_len(entry, g_bytes_get_data(worker->description, NULL),
                            (gssize)g_bytes_get_size(worker->description));
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(entry);
    vlp_description_cache_write(key, bytes);
}

/* Gives the description, the error, or neither. */
static void recall(vlp_library *library, bool trusts_failures, GError **error) {
    g_auto(vlp_cache_key) key = key_of(library);
    g_autoptr(GBytes) entry = vlp_description_cache_read(key);
    const char *problem = entry ? g_bytes_get_data(entry, NULL) : NULL;
    library->is_untried = problem && *problem && trusts_failures;
    if (library->is_untried)
        VLP_REFUSE(error, "%s", problem);
    else if (problem && !*problem)
        library->description = g_bytes_new_from_bytes(entry, 1, g_bytes_get_size(entry) - 1);
}

static vlp_worker *take_spare(const vlp_library *library) {
    return library->spare ? g_atomic_pointer_exchange(library->spare, NULL) : NULL;
}

void vlp_library_dismiss_spare(const vlp_library *library) {
    vlp_worker *spare = take_spare(library);
    g_clear_pointer(&spare, vlp_worker_stop);
}

vlp_worker *vlp_library_start_worker(const vlp_library *library, size_t memory_limit,
                                     GError **error) {
    vlp_worker *worker = take_spare(library);
    if (worker && !memory_limit && vlp_worker_lives(worker))
        return worker;
    g_clear_pointer(&worker, vlp_worker_stop);
    g_autofree char *program = vlp_home_path(library->python ? "lib/voxloupe/voxloupe-worker.py"
                                                             : "lib/voxloupe/voxloupe-worker");
    g_autoptr(GError) failure = NULL;
    worker = vlp_worker_start(&(vlp_launch){library->python, program, library->path, memory_limit,
                                            library->patience_s, library->is_debugged},
                              &failure);
    if (library->python)
        remember(library, worker, failure);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return worker;
}

static bool find_python(vlp_library *library, vlp_isolation isolation, GError **error) {
    const char *name = isolation.python ? isolation.python : g_getenv("VOXLOUPE_PYTHON");
    name = name && *name ? name : "python3";
    library->python = g_find_program_in_path(name);
    library->is_debugged = isolation.in_process;
    library->patience_s = isolation.in_process ? 0 : isolation.patience_s;
    library->spare = g_new0(vlp_worker *, 1);
    return library->python ||
           VLP_REFUSE(error, "there is no program '%s' to run it; set VOXLOUPE_PYTHON", name);
}

/* A worker in Python is slow to start, so it is kept. */
static void ask_worker(vlp_library *library, GError **error) {
    vlp_worker *worker = vlp_library_start_worker(library, 0, error);
    library->description = worker ? g_bytes_ref(worker->description) : NULL;
    if (library->spare)
        *library->spare = worker;
    else
        g_clear_pointer(&worker, vlp_worker_stop);
}

static GArray *load_in_worker(vlp_library *library, vlp_isolation isolation, GError **error) {
    if (vlp_path_is_python(library->path) && find_python(library, isolation, error))
        recall(library, isolation.trusts_failures, error);
    if (!library->description && !*error)
        ask_worker(library, error);
    GArray *operations = *error ? NULL : vlp_description_read(library->description);
    if (!operations && !*error)
        VLP_REFUSE(error, "its declarations arrived damaged");
    return operations;
}

vlp_library *vlp_library_load(const char *path, vlp_isolation isolation) {
    vlp_library *library = g_new(vlp_library, 1);
    *library =
        (vlp_library){g_strdup(path), vlp_library_stamp(path), .patience_s = isolation.patience_s};
    g_autoptr(GError) error = NULL;
    const bool is_here = isolation.in_process && !vlp_path_is_python(path);
    library->operations =
        is_here ? load_here(path, &error) : load_in_worker(library, isolation, &error);
    library->problem = error ? g_strdup(error->message) : NULL;
    for (guint index = 0; library->operations && index < library->operations->len; index++) {
        vlp_declaration *operation = &g_array_index(library->operations, vlp_declaration, index);
        operation->file = library->path;
        operation->isolated = is_here ? NULL : library;
    }
    return library;
}

const vlp_declaration *vlp_library_find(const vlp_library *library, const char *name) {
    for (guint index = 0; index < library->operations->len; index++)
        if (strcmp(g_array_index(library->operations, vlp_declaration, index).name, name) == 0)
            return &g_array_index(library->operations, vlp_declaration, index);
    return NULL;
}

void vlp_library_free(void *memory) {
    vlp_library *library = memory;
    vlp_library_dismiss_spare(library);
    g_free((void *)library->spare);
    g_free(library->python);
    g_clear_pointer(&library->operations, g_array_unref);
    g_bytes_unref(library->description);
    g_free(library->problem);
    g_free(library->stamp);
    g_free(library->path);
    g_free(library);
}
