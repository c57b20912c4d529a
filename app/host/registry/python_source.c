#include "app/host/registry/python_source.h"

#include <glib/gstdio.h>

enum { LONGEST_SOURCE = 16 << 20, MOST_FILES = 1000 };

bool vlp_path_is_python(const char *path) {
    return g_str_has_suffix(path, ".py");
}

/* It is read and not mapped, since an editor may cut it short at any time. */
static char *read_source(const char *path) {
    GStatBuf status;
    char *text = NULL;
    if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LONGEST_SOURCE)
        g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

bool vlp_python_source_is_plugin(const char *path) {
    g_autofree char *text = vlp_path_is_python(path) ? read_source(path) : NULL;
    return text && strstr(text, "voxloupe") &&
           g_regex_match_simple("^@(\\w+\\.)*operation\\b", text, G_REGEX_MULTILINE | G_REGEX_RAW,
                                0);
}

static void add_if_new(GPtrArray *files, const char *stem, const char *ending) {
    g_autofree char *path = g_strconcat(stem, ending, NULL);
    if (files->len < MOST_FILES && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !g_ptr_array_find_with_equal_func(files, path, g_str_equal, NULL))
        g_ptr_array_add(files, g_steal_pointer(&path));
}

/* Importing a.b runs both a and b, each of which is a file or a package. */
static void add_module(GPtrArray *files, const char *folder, const char *dotted) {
    g_auto(GStrv) names = g_strsplit(dotted, ".", -1);
    g_autoptr(GString) stem = g_string_new(folder);
    for (char **name = names; *name; name++) {
        if (!**name)
            continue;
        g_string_append_printf(stem, "/%s", *name);
        add_if_new(files, stem->str, ".py");
        add_if_new(files, stem->str, "/__init__.py");
    }
}

/* Each leading dot of "from ..a import b" goes up one level, from the file itself. */
static char *base_of(const char *root, const char *file, const char *module) {
    char *folder = g_strdup(*module == '.' ? file : root);
    for (; *module == '.'; module++) {
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
    return folder;
}

/* A word that is no module, such as "as", names no file either. */
static void add_imports(GPtrArray *files, const GRegex *imports, const char *root,
                        const char *file) {
    g_autofree char *text = read_source(file);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(imports, text ? text : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *module = g_match_info_fetch(match, 1);
        g_autofree char *list = g_match_info_fetch(match, 2);
        g_autofree char *folder = base_of(root, file, module);
        g_auto(GStrv) names = g_strsplit_set(list, "(), \t\r\n", -1);
        for (char **name = names; *name; name++) {
            g_autofree char *dotted = g_strconcat(module, ".", *name, NULL);
            if (**name)
                add_module(files, folder, dotted);
        }
    }
}

void vlp_python_source_add_imports(GPtrArray *files) {
    g_autoptr(GRegex) imports = g_regex_new(
        "^(?:\\xEF\\xBB\\xBF)?[ \\t]*(?:from +([\\w.]+) +)?import +(\\([^)]*\\)|[^#;\\n]+)",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *root = g_path_get_dirname(files->pdata[0]);
    for (guint index = 0; index < files->len; index++)
        add_imports(files, imports, root, files->pdata[index]);
}
