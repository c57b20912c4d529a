/* Finds a scene's files: its XML, its data folder, and the parts stored there. */
#include "scene/io/octree/boxm2/private.h"
#include "scene/io/octree/source/provenance.h"
#include "scene/io/text.h"

enum { MAX_REMEMBERED_MIB = 128 };

char *vlp_boxm2_scene_find(const char *path) {
    static const char *const usual[] = {"scene.xml", "model/scene.xml", "uscene.xml", "rscene.xml"};
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return vlp_path_has_extension(path, ".xml") ? g_strdup(path) : NULL;
    for (size_t index = 0; index < G_N_ELEMENTS(usual); index++) {
        g_autofree char *file = g_build_filename(path, usual[index], NULL);
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&file);
    }
    return NULL;
}

static size_t count_stored_blocks(const vlp_scene *scene, const char *folder) {
    size_t count = 0;
    for (size_t index = 0; index < scene->blocks->len; index++) {
        const vlp_block *block = &vlp_scene_block_at(scene, index)->geometry;
        g_autofree char *trees = vlp_boxm2_part_path(folder, "trees", block);
        g_autofree char *alpha = vlp_boxm2_part_path(folder, "alpha", block);
        count += g_file_test(trees, G_FILE_TEST_EXISTS) || g_file_test(alpha, G_FILE_TEST_EXISTS);
    }
    return count;
}

/* The stated path is often stale or from another machine, so places near the XML come first. */
static char *find_data_folder(const vlp_scene *scene, const char *xml_path, const char *stated) {
    g_autofree char *home = g_path_get_dirname(xml_path);
    g_autofree char *named = g_strdelimit(g_strdup(stated ? stated : ""), "\\", '/');
    g_autofree char *last = g_path_get_basename(named);
    g_autofree char *relative =
        g_build_filename(home, g_str_has_prefix(named, "./") ? named + 2 : named, NULL);
    g_autofree char *moved = g_build_filename(home, last, NULL);
    const char *const candidates[] = {relative, home, moved, named};
    for (size_t index = 0; index < G_N_ELEMENTS(candidates); index++)
        if (candidates[index][0] && count_stored_blocks(scene, candidates[index]) > 0)
            return g_strdup(candidates[index]);
    return g_steal_pointer(&home);
}

/* Real scenes have data files that their XML does not declare. */
static bool add_stored_parts(vlp_scene *scene, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    g_autoptr(GRegex) pattern =
        g_regex_new("^((?:alpha|boxm2)_[\\w.-]+)_id(?:_-?\\d+){3}\\.bin$", G_REGEX_RAW, 0, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, names->pdata[index], 0, &match))
            continue;
        g_autofree char *prefix = g_match_info_fetch(match, 1);
        g_autofree char *part = vlp_boxm2_part_name(prefix);
        vlp_scene_add_part(scene, part);
        if (!vlp_scene_check_part_count(scene->parts->len, error))
            return vlp_blame(error, folder);
    }
    return true;
}

char *vlp_boxm2_remembered_path(const char *xml_path) {
    g_autofree char *stem = vlp_path_stem(xml_path);
    return g_strconcat(stem, ".views.json", NULL);
}

static bool read_remembered(vlp_scene *scene, const char *xml_path, GError **error) {
    g_autofree char *path = vlp_boxm2_remembered_path(xml_path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_auto_t *root = vlp_json_read(path, MAX_REMEMBERED_MIB, 0, error);
    return (root && vlp_provenance_read(root, path, scene, error)) || vlp_blame(error, path);
}

vlp_scene *vlp_boxm2_scene_read(const char *path, GError **error) {
    g_autoptr(vlp_scene) scene = vlp_scene_new();
    g_autofree char *stated = NULL;
    g_autoptr(GMappedFile) xml = vlp_file_map(path, error);
    if (!xml || !vlp_boxm2_xml_parse(g_mapped_file_get_contents(xml), g_mapped_file_get_length(xml),
                                     scene, &stated, error)) {
        vlp_blame(error, path);
        return NULL;
    }
    if (!read_remembered(scene, path, error))
        return NULL;
    char *folder = find_data_folder(scene, path, stated);
    scene->source = folder;
    scene->free_source = g_free;
    scene->read_part = vlp_boxm2_part_read;
    const size_t stored = count_stored_blocks(scene, folder), total = scene->blocks->len;
    if (stored > 0 && !add_stored_parts(scene, folder, error))
        return NULL;
    if (total == 0)
        g_ptr_array_add(scene->warnings, g_strdup_printf("%s: the scene has no blocks", path));
    else if (stored < total)
        g_ptr_array_add(scene->warnings,
                        g_strdup_printf("%s: %zu of %zu blocks have no files in %s, and count as "
                                        "never observed",
                                        path, total - stored, total, folder));
    return g_steal_pointer(&scene);
}

const char *vlp_boxm2_block_folder(const vlp_scene *scene) {
    return scene->read_part == vlp_boxm2_part_read ? scene->source : NULL;
}
