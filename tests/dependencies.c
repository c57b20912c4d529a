/* Each folder includes only what the architecture allows it, and no folders include one another in
 * a circle. The linker alone would miss a header's types and inline functions. */
#include "tests/support/workspace.h"

#include "scene/io/text.h"

#define GL "SDL|GL/|EGL/|imgui"
#define GPU "cuda|CL/"
#define SDK "plugins/sdk/include"

enum { MOST_SOURCES = 25 };

/* A folder, and what its includes must not begin with. */
static const char *const RULES[][2] = {
    {"plugins", "app/|render/|scene/|tests/|glib|jansson|" GL},
    {"scene", "app/|render/|plugins/(?!sdk)|" GL "|" GPU},
    {"render", "app/|plugins/(?!sdk)|imgui"},
    {"app", "plugins/(?!sdk)|tests/"},
    {"python", "app/(?!include)|plugins/(?!sdk)|render/|scene/|glib"},
    {"app/include", "(?!std|" SDK ")"},
    {"app/device", "app/(?!device)|render/|" GL},
    {"app/host", "app/(?!host|device|include)|render/|mpi|" GL},
    {"app/worker", "app/(?!worker|host|device|include)|render/|" GL},
    {"app/ranks", "app/(?!ranks|host|device)|render/|" GL},
    {"app/check", "app/(?!check|host|device)|render/|" GL},
    {"app/demo", "app/(?!demo)|render/|" GL "|" GPU},
    {"app/ui", "app/(?!ui)|scene/"},
    {"app/viewer", "app/cli|imgui"},
    {"app/viewer/panels", "app/viewer/[^/]*$"},
    {"app/viewer/view3d", "app/viewer/(?!view3d|view2d|canvas|model|base)"},
    {"app/viewer/view2d", "app/viewer/(?!view2d|canvas|model|base)"},
    {"app/viewer/canvas", "app/viewer/(?!canvas|model|base)"},
    {"app/viewer/model", "app/viewer/(?!model|base)|app/ui|" GL},
    {"app/viewer/base", "app/viewer/(?!base)|app/ui|" GL}};

/* From each source's path to a GPtrArray of what it includes: a path, or the name of a system
 * header. */
static GHashTable *includes;

static char *resolve(const char *source, const char *name) {
    g_autofree char *folder = g_path_get_dirname(source);
    const char *const roots[] = {folder, "", "plugins", SDK, "app/include"};
    for (size_t index = 0; index < G_N_ELEMENTS(roots); index++) {
        g_autofree char *root = g_build_filename(SOURCE_FOLDER, roots[index], NULL);
        g_autofree char *path = g_canonicalize_filename(name, root);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_strdup(path + strlen(SOURCE_FOLDER "/"));
    }
    return g_strdup(name);
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the folders. */
static void read_includes(const char *path) {
    g_autofree char *whole = g_build_filename(SOURCE_FOLDER, path, NULL);
    g_autoptr(GPtrArray) names = vlp_folder_list(whole, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[index], NULL);
        read_includes(inner);
    }
    if (!g_regex_match_simple("[.](c|h|cu|cuh|cpp|hpp)$", path, 0, 0))
        return;
    g_autofree char *text = read_bytes(whole, &(size_t){0});
    REQUIRE(!g_regex_match_simple("^plugins/(?!sdk)", path, 0, 0) || !strstr(text, "VLP_WITH_CUDA"),
            "%s asks for CUDA itself, and should name a tuned variant", path);
    g_auto(GStrv) pieces =
        g_regex_split_simple("^#include [\"<]([^\">]+)", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    GPtrArray *included = g_ptr_array_new_with_free_func(g_free);
    for (char **piece = pieces; piece[0] && piece[1]; piece += 2)
        g_ptr_array_add(included, resolve(path, piece[1]));
    g_hash_table_insert(includes, g_strdup(path), included);
}

static void for_includes(void (*check)(const char *source, const char *included, void *context),
                         void *context) {
    GHashTableIter each;
    void *source, *list;
    for (g_hash_table_iter_init(&each, includes); g_hash_table_iter_next(&each, &source, &list);)
        for (guint index = 0; index < ((GPtrArray *)list)->len; index++)
            check(source, ((GPtrArray *)list)->pdata[index], context);
}

typedef struct rule {
    char *folder;
    GRegex *forbidden;
    int checked;
} rule;

static void check_rule(const char *source, const char *included, void *context) {
    rule *one = context;
    if (!g_str_has_prefix(source, one->folder))
        return;
    REQUIRE(!g_regex_match(one->forbidden, included, 0, NULL), "%s includes %s", source, included);
    one->checked++;
}

TEST(dependencies_point_one_way) {
    for (size_t index = 0; index < G_N_ELEMENTS(RULES); index++) {
        g_autofree char *folder = g_strconcat(RULES[index][0], "/", NULL);
        g_autoptr(GRegex) forbidden = g_regex_new(RULES[index][1], G_REGEX_ANCHORED, 0, NULL);
        rule one = {folder, forbidden, 0};
        for_includes(check_rule, &one);
        AT_LEAST(one.checked, 1);
    }
}

static void check_plugins(const char *source, const char *included, G_GNUC_UNUSED void *context) {
    g_auto(GStrv) from = g_strsplit(source, "/", 3), to = g_strsplit(included, "/", 3);
    if (strcmp(from[0], "plugins") != 0 || strcmp(to[0], "plugins") != 0)
        return;
    const bool is_shared =
        strcmp(to[1], "sdk") == 0 || (strcmp(to[1], "common") == 0 && strcmp(from[1], "sdk") != 0);
    REQUIRE(is_shared || strcmp(from[1], to[1]) == 0, "%s includes %s", source, included);
}

TEST(no_plugin_includes_another) {
    for_includes(check_plugins, NULL);
}

/* The SDK's headers count as one folder, since their paths are promised to users. */
static const char *folder_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_intern_string(g_str_has_prefix(path, SDK) ? SDK : folder);
}

static void add_edge(const char *source, const char *included, void *edges) {
    const char *from = folder_of(source), *to = folder_of(included);
    if (from == to || !g_hash_table_contains(includes, included))
        return;
    if (!g_hash_table_contains(edges, from))
        g_hash_table_insert(edges, (void *)from, g_hash_table_new(NULL, NULL));
    g_hash_table_add(g_hash_table_lookup(edges, from), (void *)to);
}

/* Takes the edges that it has followed out of the table. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the longest chain of folders. */
static void assert_no_circle(GHashTable *edges, const char *folder, const char *way) {
    g_autofree char *mark = g_strconcat(" ", folder, " ", NULL),
                    *onward = g_strconcat(way, folder, " ", NULL);
    REQUIRE(!strstr(way, mark), "these folders include one another:%s", onward);
    g_autoptr(GHashTable) next = NULL;
    if (!g_hash_table_steal_extended(edges, folder, NULL, (void **)&next))
        return;
    g_autoptr(GList) folders = g_hash_table_get_keys(next);
    for (const GList *one = folders; one; one = one->next)
        assert_no_circle(edges, one->data, onward);
}

TEST(no_folders_include_one_another) {
    g_autoptr(GHashTable) edges = g_hash_table_new(NULL, NULL);
    for_includes(add_edge, edges);
    AT_LEAST(g_hash_table_size(edges), 50U);
    g_autoptr(GList) folders = g_hash_table_get_keys(edges);
    for (const GList *one = folders; one; one = one->next)
        assert_no_circle(edges, one->data, " ");
}

TEST(no_folder_is_crowded) {
    g_autoptr(GList) sources = g_hash_table_get_keys(includes);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const GList *one = sources; one; one = one->next) {
        char *folder = g_path_get_dirname(one->data);
        const int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, folder)) + 1;
        REQUIRE(count <= MOST_SOURCES, "%s has over %d sources", folder, MOST_SOURCES);
        g_hash_table_replace(counts, folder, GINT_TO_POINTER(count));
    }
}

int main(void) {
    includes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    static const char *const folders[] = {"app", "plugins", "python", "render", "scene", "tests"};
    for (size_t index = 0; index < G_N_ELEMENTS(folders); index++)
        read_includes(folders[index]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dependencies_point_one_way), cmocka_unit_test(no_plugin_includes_another),
        cmocka_unit_test(no_folders_include_one_another), cmocka_unit_test(no_folder_is_crowded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
