#include "app/host/value_file.h"

#include "scene/io/array_file.h"
#include "scene/io/boxm2.h"
#include "scene/io/calibration_file.h"
#include "scene/io/ply.h"
#include "scene/io/text.h"

static vlp_value *open_array(vlp_runtime *runtime, const char *path, uint32_t kinds,
                             GError **error) {
    const bool one_kind = (kinds & (kinds - 1)) == 0;
    vlp_read_options options = {.kind = kinds, .upright = true};
    vlp_array array;
    if (!one_kind) {
        if (!vlp_array_read(path, (vlp_read_options){.shape_only = true}, &array, error))
            return NULL;
        const vlp_kind likely = vlp_shape_likely_kind(array.shape);
        options.kind = kinds & likely ? likely : kinds & -kinds;
    }
    options.max_bytes = vlp_runtime_read_limit(runtime);
    if (!vlp_array_read(path, options, &array, error))
        return NULL;
    g_autoptr(vlp_buffer) buffer = vlp_buffer_adopt(runtime, &array, error);
    if (!buffer) {
        vlp_blame(error, path);
        return NULL;
    }
    vlp_value *value = vlp_value_new(runtime, options.kind, path, 1);
    value->is_file = true;
    vlp_value_set_part(value, 0, NULL, buffer);
    return value;
}

vlp_value *vlp_value_open_calibration(vlp_runtime *runtime, const char *const *paths,
                                      GError **error) {
    vlp_rigs rigs;
    if (!vlp_calibration_read(paths, &rigs, error))
        return NULL;
    g_autofree char *name = g_strjoinv(" + ", (char **)paths);
    vlp_value *value = vlp_value_new(runtime, VLP_CALIBRATION, name, 1);
    value->rigs = g_memdup2(&rigs, sizeof rigs);
    return value;
}

vlp_value *vlp_value_open(vlp_runtime *runtime, const char *path, uint32_t kinds,
                          vlp_view_filter filter, GError **error) {
    g_autofree char *xml = kinds & VLP_SCENE ? vlp_boxm2_scene_find(path) : NULL;
    if (xml || kinds == VLP_SCENE) {
        vlp_scene *scene = vlp_boxm2_scene_read(xml ? xml : path, error);
        return scene ? vlp_value_of_scene(runtime, path, scene) : NULL;
    }
    if (kinds == VLP_CALIBRATION || (kinds & VLP_CALIBRATION && vlp_calibration_is_likely(path))) {
        g_autofree char *partner = vlp_calibration_partner(path);
        return vlp_value_open_calibration(runtime, (const char *[]){path, partner, NULL}, error);
    }
    const bool like_views =
        g_file_test(path, G_FILE_TEST_IS_DIR) || vlp_path_has_extension(path, ".txt");
    if (kinds & VLP_VIEWS && (like_views || !(kinds & VLP_ARRAY_KINDS))) {
        vlp_views *views = vlp_boxm2_views_read(path, filter, error);
        return views ? vlp_value_of_views(runtime, path, views) : NULL;
    }
    if (kinds & VLP_ARRAY_KINDS)
        return open_array(runtime, path, kinds & VLP_ARRAY_KINDS, error);
    g_autofree char *wanted = vlp_kinds_describe(kinds);
    VLP_REFUSE(error, "%s: this version reads no file format for %s", path, wanted);
    return NULL;
}

const GPtrArray *vlp_value_warnings(const vlp_value *value) {
    if (value->scene)
        return value->scene->warnings;
    return value->views ? value->views->warnings : NULL;
}

bool vlp_value_path_check(const char *path, vlp_kind kind, GError **error) {
    if (kind & VLP_ARRAY_KINDS)
        return vlp_array_path_check(path, kind, error);
    if (kind == VLP_POINTS)
        return vlp_path_has_extension(path, ".ply") ||
               VLP_MISUSE(error, "%s: points are saved as .ply", path);
    if (kind != VLP_SCENE)
        return VLP_MISUSE(error, "%s: this version writes no file format for %s", path,
                          vlp_kind_name(kind));
    return vlp_path_has_extension(path, ".xml") ||
           VLP_MISUSE(error, "%s: a scene is saved as FOLDER/scene.xml", path);
}

static bool save_points(vlp_staging *staging, const char *path, vlp_value *value, int64_t item,
                        const vlp_array *positions, GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, "colour", NULL);
    vlp_array colours;
    return (!buffer || vlp_buffer_view(buffer, VLP_CPU, &colours, error)) &&
           vlp_ply_write_points(staging, path, positions, buffer ? &colours : NULL, error);
}

bool vlp_value_save(vlp_staging *staging, const char *path, vlp_value *value, int64_t item,
                    GError **error) {
    if (!vlp_value_path_check(path, value->kind, error))
        return false;
    if (value->scene)
        return vlp_boxm2_scene_write(staging, path, value->scene, error);
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, NULL, error);
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, VLP_CPU, &array, error))
        return false;
    return value->kind == VLP_POINTS ? save_points(staging, path, value, item, &array, error)
                                     : vlp_array_write(staging, path, &array, value->kind, error);
}
