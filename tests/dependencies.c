/* Each folder includes only what the architecture allows it. The linker alone would miss a header's
 * types and inline functions. */
#include "tests/support/workspace.h"

#include "scene/io/text.h"

#define GL "SDL|GL/|EGL/|imgui"
#define GPU "cuda|CL/"

/* A folder, and what its includes must not begin with. */
static const char *const RULES[][2] = {{"plugins", "app/|render/|scene/|tests/|glib|jansson|" GL},
                                       {"plugins/sdk/include", "[.]"},
                                       {"scene", "app/|render/|plugins/|" GL "|" GPU},
                                       {"render", "app/|plugins/|imgui"},
                                       {"app", "plugins/|tests/|[.][.]"},
                                       {"app/device", "app/(?!device)|render/|" GL},
                                       {"app/host", "app/(?!host|device)|render/|" GL},
                                       {"app/worker", "app/(?!worker|host|device)|render/|" GL},
                                       {"app/check", "app/(?!check|host|device)|render/|" GL},
                                       {"app/demo", "app/(?!demo)|render/|" GL "|" GPU},
                                       {"app/ui", "app/(?!ui)|scene/"},
                                       {"app/viewer", "app/cli|imgui"}};

/* Gives the number of files. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the folders. */
static int assert_keeps(const char *path, const GRegex *forbidden) {
    g_autoptr(GPtrArray) names = vlp_folder_list(path, NULL);
    int files = !names;
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[index], NULL);
        files += assert_keeps(inner, forbidden);
    }
    g_autofree char *text = names ? NULL : read_bytes(path, &(size_t){0});
    g_autoptr(GMatchInfo) match = NULL;
    REQUIRE(!text || !g_regex_match(forbidden, text, 0, &match), "%s has %s", path,
            g_match_info_fetch(match, 0));
    return files;
}

TEST(dependencies_point_one_way) {
    for (size_t index = 0; index < G_N_ELEMENTS(RULES); index++) {
        g_autofree char *folder = g_build_filename(SOURCE_FOLDER, RULES[index][0], NULL);
        g_autofree char *pattern = g_strdup_printf("#include [\"<](%s).*", RULES[index][1]);
        g_autoptr(GRegex) forbidden = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        AT_LEAST(assert_keeps(folder, forbidden), 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(dependencies_point_one_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
