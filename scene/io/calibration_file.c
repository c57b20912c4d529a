#include "scene/io/calibration_private.h"
#include "scene/io/text.h"

static bool is_yaml(const char *path, const char *text) {
    return strstr(text, "%YAML") || vlp_path_has_extension(path, ".yml") ||
           vlp_path_has_extension(path, ".yaml");
}

static bool parse(vlp_entries *entries, const char *path, bool *any_yaml, GError **error) {
    g_autofree char *text = vlp_text_read(path, error);
    if (!text)
        return false;
    if (!is_yaml(path, text)) {
        vlp_entries_parse_lines(entries, path, text);
        return true;
    }
    *any_yaml = true;
    return vlp_entries_parse_yaml(entries, path, text, error);
}

static bool interpret(vlp_entries *entries, bool yaml, vlp_rigs *rigs, GError **error) {
    static const char *const kitti_names[] = {"P_rect_00", "P_rect_02", "P0", "P2"};
    if (yaml)
        return vlp_opencv_rigs_read(entries, rigs, error);
    if (vlp_entries_find(entries, "cam0"))
        return vlp_middlebury_rigs_read(entries, rigs, error);
    for (size_t index = 0; index < G_N_ELEMENTS(kitti_names); index++)
        if (vlp_entries_find(entries, kitti_names[index]))
            return vlp_kitti_rigs_read(entries, rigs, error);
    return VLP_REFUSE(error, "it is no calibration from Middlebury (cam0=), KITTI (P_rect_00: or "
                             "P0:) or OpenCV (YAML)");
}

bool vlp_calibration_read(const char *const *paths, vlp_rigs *rigs, GError **error) {
    g_auto(vlp_entries) entries = vlp_entries_new();
    bool yaml = false;
    for (const char *const *path = paths; *path; path++)
        if (!parse(&entries, *path, &yaml, error))
            return vlp_blame(error, *path);
    *rigs = (vlp_rigs){0};
    g_autofree char *all = g_strjoinv(" + ", (char **)paths);
    return interpret(&entries, yaml, rigs, error) ||
           vlp_blame(error, entries.blamed ? entries.blamed : all);
}

bool vlp_calibration_is_likely(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(name, "calib.txt") == 0)
        return true;
    g_autofree char *text = vlp_path_has_extension(path, ".txt") ? vlp_text_read(path, NULL) : NULL;
    return is_yaml(path, text ? text : "") ||
           (text && g_regex_match_simple("\\b(cam[01]|P_rect_0\\d|P\\d)\\s*[=:]", text,
                                         G_REGEX_CASELESS, 0));
}

char *vlp_calibration_partner(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    const bool inner = g_str_has_prefix(name, "intrinsics.");
    if (!inner && !g_str_has_prefix(name, "extrinsics."))
        return NULL;
    g_autofree char *folder = g_strndup(path, strlen(path) - strlen(name));
    g_autofree char *partner = g_strconcat(folder, inner ? "ex" : "in", name + 2, NULL);
    return g_file_test(partner, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&partner) : NULL;
}
