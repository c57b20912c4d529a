/* Writes a scene as BOXM2 version 2. */
#include "scene/io/destination.h"
#include "scene/io/octree/boxm2/private.h"
#include "scene/io/octree/source/provenance.h"
#include "scene/io/text.h"

#include <voxloupe/appearance.h>

static void append_text(GString *xml, const char *key, const char *value) {
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    g_string_append_printf(xml, " %s=\"%s\"", key, escaped);
}

static void append_number(GString *xml, const char *key, double value) {
    g_autofree char *text = vlp_number_format(value);
    append_text(xml, key, text);
}

static void append_triple(GString *xml, const char *prefix, const char axes[3],
                          const double values[3]) {
    for (int axis = 0; axis < 3; axis++) {
        g_autofree char *key = g_strdup_printf("%s%c", prefix, axes[axis]);
        append_number(xml, key, values[axis]);
    }
}

static void append_block(GString *xml, const vlp_scene_block *block) {
    const vlp_block *geometry = &block->geometry;
    const int32_t *id = geometry->id, *trees = geometry->trees;
    g_string_append(xml, "<block");
    append_triple(xml, "id_", "ijk", (double[]){id[0], id[1], id[2]});
    append_triple(xml, "origin_", "xyz", geometry->origin);
    append_triple(xml, "dim_", "xyz",
                  (double[]){geometry->tree_edge, block->edge_y, block->edge_z});
    append_triple(xml, "num_", "xyz", (double[]){trees[0], trees[1], trees[2]});
    append_number(xml, "init_level", block->initial_depth + 1);
    append_number(xml, "max_level", geometry->max_depth + 1);
    append_number(xml, "max_mb", block->max_megabytes);
    append_number(xml, "p_init", block->initial_probability);
    g_string_append(xml, " random=\"0\"/>\n");
}

/* Of a learned scene, BOXM2 gets only the cells' means. */
static bool is_exported(const char *part) {
    return !vlp_part_is(part, "radiance_corners") && !vlp_part_is(part, "radiance_slopes");
}

static void append_anchor(GString *xml, const vlp_scene *scene) {
    for (guint index = 0; index + 1 < scene->anchor->len; index += 2)
        append_text(xml, scene->anchor->pdata[index], scene->anchor->pdata[index + 1]);
    if (scene->anchor->len)
        return;
    const vlp_geodetic *origin = &scene->datum.origin;
    append_text(xml, "cs_name", "wgs84");
    append_number(xml, "origin_lon", origin->longitude);
    append_number(xml, "origin_lat", origin->latitude);
    append_number(xml, "origin_elev", origin->height);
    g_string_append(xml, " lon_scale=\"0\" lat_scale=\"0\" local_XYZ_unit=\"meters\""
                         " geo_angle_unit=\"degrees\" local_origin_x=\"0\" local_origin_y=\"0\""
                         " theta=\"0\"");
}

static GString *scene_xml(const vlp_scene *scene) {
    GString *xml = g_string_new("<scene>\n<lvcs");
    append_anchor(xml, scene);
    g_string_append(xml, "/>\n<local_origin");
    append_triple(xml, "", "xyz", scene->local_origin);
    g_string_append(xml, "/>\n<scene_paths path=\"./\" is_model_local=\"true\"/>\n"
                         "<version number=\"2\"/>\n");
    for (char **part = (char **)scene->parts->pdata; *part; part++)
        if (strcmp(*part, "trees") != 0 && !vlp_part_is(*part, "alpha") && is_exported(*part)) {
            g_string_append(xml, "<appearance");
            append_text(xml, "apm", *part);
            g_string_append(xml, "/>\n");
        }
    if (scene->illumination_bins)
        g_string_append_printf(xml, "<appearance num_illumination_bins=\"%d\"/>\n",
                               scene->illumination_bins);
    for (size_t index = 0; index < scene->blocks->len; index++)
        append_block(xml, vlp_scene_block_at(scene, index));
    return g_string_append(xml, "</scene>\n");
}

static bool write_part(vlp_staging *staging, const char *folder, const vlp_scene *scene,
                       size_t block, const char *part, GError **error) {
    g_auto(vlp_array) array = {0};
    if (!scene->read_part(scene, block, part, SIZE_MAX, &array, error))
        return false;
    if (!array.data)
        return true;
    const size_t size = vlp_shape_bytes(&array.shape);
    if (strcmp(part, "trees") == 0)
        for (vlp_tree *tree = array.data; (char *)tree < (char *)array.data + size; tree++)
            vlp_boxm2_tree_pack(*tree, (uint8_t *)tree);
    g_autofree char *path =
        vlp_boxm2_part_path(folder, part, &vlp_scene_block_at(scene, block)->geometry);
    return vlp_staging_write_bytes(staging, path, array.data, size, error);
}

bool vlp_boxm2_folder_check(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++)
        if (g_pattern_match_simple("*id_*_*_*.bin", names->pdata[index]))
            return VLP_REFUSE(error, "%s already holds a scene's blocks; choose another folder",
                              folder);
    g_autofree char *beside = vlp_boxm2_remembered_path(path);
    g_auto(vlp_destination) place = vlp_destination_of(beside);
    return !place.exists || vlp_destination_check(&place, error) || vlp_blame(error, beside);
}

/* An earlier scene's file is emptied, or this scene would take its views. */
static bool write_remembered(vlp_staging *staging, const char *xml_path, const vlp_scene *scene,
                             GError **error) {
    g_autofree char *path = vlp_boxm2_remembered_path(xml_path);
    json_auto_t *root = json_object();
    vlp_provenance_add(root, scene, path);
    if (!json_object_size(root) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    return vlp_staging_write_bytes(staging, path, text, strlen(text), error);
}

/* Other formats allow values and names that this one would refuse, or take for others. */
static bool check_reads_back(const vlp_scene *scene, const GString *xml, GError **error) {
    g_autoptr(vlp_scene) read = vlp_scene_new();
    g_autofree char *data_path = NULL;
    for (char **part = (char **)scene->parts->pdata; *part; part++) {
        g_autofree char *taken_for = vlp_boxm2_part_name(*part);
        if (strcmp(taken_for, *part) != 0)
            return VLP_REFUSE(error, "BOXM2 would take the part '%s' for '%s'", *part, taken_for);
    }
    return vlp_boxm2_xml_parse(xml->str, xml->len, read, &data_path, error) ||
           vlp_blame(error, "BOXM2 cannot hold this scene");
}

bool vlp_boxm2_scene_write(vlp_staging *staging, const char *path, const vlp_scene *scene,
                           GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GString) xml = scene_xml(scene);
    if (!vlp_boxm2_folder_check(path, error) || !check_reads_back(scene, xml, error))
        return vlp_blame(error, path);
    for (size_t block = 0; block < scene->blocks->len; block++)
        for (char **part = (char **)scene->parts->pdata; *part; part++)
            if (is_exported(*part) && !write_part(staging, folder, scene, block, *part, error))
                return false;
    return write_remembered(staging, path, scene, error) &&
           vlp_staging_write_bytes(staging, path, xml->str, xml->len, error);
}
