#include "app/host/values/value_file.h"

#include "scene/io/array/array_file.h"
#include "scene/io/calibration/calibration_file.h"
#include "scene/io/mesh/glb.h"
#include "scene/io/mesh/obj.h"
#include "scene/io/mesh/ply.h"
#include "scene/io/octree/boxm2/boxm2.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/table/table_file.h"
#include "scene/io/text.h"
#include "scene/io/views/views_file.h"
#include "scene/io/views/writing/set_file.h"

static vlp_value *file_value(vlp_runtime *runtime, vlp_kind kind, const char *path) {
    vlp_value *value = vlp_value_new(runtime, kind, path, 1);
    value->is_file = true;
    return value;
}

static bool adopt_part(vlp_value *value, const char *part, vlp_array *array, GError **error) {
    return vlp_value_adopt_part(value, 0, part, array, error) || vlp_blame(error, value->name);
}

/* Of several kinds. A port that takes only some of them may ask more of a file than its looks. */
static vlp_kind choose_kind(const vlp_array_header *header, uint32_t kinds,
                            vlp_view_filter filter) {
    const vlp_kind likely = vlp_array_likely_kind(header);
    if (kinds == VLP_ARRAY_KINDS || kinds & header->metadata.kind & ~(VLP_IMAGE | VLP_FIELD))
        return likely;
    const bool integers = !(header->shape.type & VLP_REAL_TYPES);
    if (integers && kinds & VLP_DISPARITY && filter.disparity_scale > 0)
        return VLP_DISPARITY;
    if (integers && kinds & VLP_DEPTH && filter.depth_scale > 0)
        return VLP_DEPTH;
    const bool is_coded =
        header->indexed || header->low_bits || (header->has_no_data && likely == VLP_IMAGE);
    const bool takes_maps = !(kinds & VLP_IMAGE) || kinds & (VLP_LABELS | VLP_DISPARITY);
    if (is_coded && takes_maps && kinds & (VLP_MASK | VLP_LABELS))
        return kinds & VLP_MASK ? VLP_MASK : VLP_LABELS;
    if (kinds & likely)
        return likely;
    /* Plain colours, and what may be a mask or a measure, are left for the operation to judge. */
    const bool as_stored = kinds & VLP_DISPARITY || (header->shape.channels == 3 && !header->lossy);
    return kinds & VLP_FIELD && as_stored ? VLP_FIELD : kinds & -kinds;
}

/* Only a port that could take a picture has spare axes dropped. */
static bool keeps_axes(uint32_t kinds) {
    return kinds == VLP_ARRAY_KINDS ||
           !(kinds & VLP_IMAGE || (kinds & VLP_DISPARITY && kinds & VLP_MASK));
}

/* For a port that decides itself whether a file is a measure, and in what unit. */
static bool note_steps(vlp_value *value, double steps, GError **error) {
    vlp_array array = {g_memdup2(&steps, sizeof steps), {{1}, 1, 1, VLP_F64}};
    return adopt_part(value, "steps", &array, error);
}

static vlp_value *open_array(vlp_runtime *runtime, const char *path, uint32_t kinds,
                             vlp_view_filter filter, GError **error) {
    const bool one_kind = (kinds & (kinds - 1)) == 0;
    vlp_array_header header = {0};
    if (!one_kind && !vlp_array_header_read(path, &header, error))
        return NULL;
    const vlp_kind kind = one_kind ? kinds : choose_kind(&header, kinds, filter);
    g_autoptr(vlp_value) value = file_value(runtime, kind, path);
    const vlp_read_options options = {.max_bytes = vlp_runtime_read_limit(runtime),
                                      .kind = kind,
                                      .upright = true,
                                      .volume = keeps_axes(kinds),
                                      .marks = true,
                                      .scale = kind == VLP_DEPTH ? filter.depth_scale
                                                                 : filter.disparity_scale,
                                      .metadata = &value->metadata};
    vlp_array array;
    if (!vlp_array_read(path, options, &array, error) || !adopt_part(value, NULL, &array, error))
        return NULL;
    const bool is_measure = kind & (VLP_DISPARITY | VLP_DEPTH);
    const double steps = is_measure ? value->metadata.steps : header.disparity_steps;
    const bool has_steps =
        !one_kind && kinds & VLP_DISPARITY && steps > 0 && !(header.shape.type & VLP_REAL_TYPES);
    return !has_steps || note_steps(value, steps, error) ? g_steal_pointer(&value) : NULL;
}

static vlp_value *open_geometry(vlp_runtime *runtime, const char *path, uint32_t kinds,
                                GError **error) {
    g_auto(vlp_mesh) mesh = {0};
    const size_t limit = vlp_runtime_read_limit(runtime);
    if (!(vlp_glb_is_likely(path) ? vlp_glb_read : vlp_ply_read)(path, limit, &mesh, error))
        return NULL;
    /* MeshLab declares faces even for points, with a count of 0. */
    const bool is_mesh =
        kinds & VLP_MESH && (vlp_triples_count(&mesh.triangles) || !(kinds & VLP_POINTS));
    if (is_mesh && !mesh.triangles.data) {
        VLP_REFUSE(error, "%s: it holds points with no faces, and a mesh is needed", path);
        return NULL;
    }
    g_autoptr(vlp_value) value = file_value(runtime, is_mesh ? VLP_MESH : VLP_POINTS, path);
    value->vantage = mesh.vantage;
    for (int index = 0; index < (is_mesh ? VLP_MESH_PARTS : VLP_POINTS_PARTS); index++) {
        const vlp_mesh_part part = vlp_mesh_part_at(&mesh, index);
        if (part.array->data && !adopt_part(value, part.name, part.array, error))
            return NULL;
    }
    return g_steal_pointer(&value);
}

static vlp_value *open_table(vlp_runtime *runtime, const char *path, GError **error) {
    vlp_table *table = vlp_table_read(path, error);
    if (!table)
        return NULL;
    vlp_value *value = vlp_value_new(runtime, VLP_TABLE, path, 1);
    value->table = table;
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
    if (kinds & VLP_TABLE && vlp_table_is_likely(path))
        return open_table(runtime, path, error);
    /* Before scenes, which take any XML. */
    if (kinds == VLP_CALIBRATION || (kinds & VLP_CALIBRATION && vlp_calibration_is_likely(path))) {
        g_autofree char *partner = vlp_calibration_partner(path);
        return vlp_value_open_calibration(runtime, (const char *[]){path, partner, NULL}, error);
    }
    if (kinds == VLP_SCENE || (kinds & VLP_SCENE && vlp_scene_is_likely(path))) {
        vlp_scene *scene = vlp_scene_read(path, vlp_runtime_read_limit(runtime), error);
        return scene ? vlp_value_of_scene(runtime, path, scene) : NULL;
    }
    if (kinds & VLP_GEOMETRY_KINDS &&
        (!(kinds & ~VLP_GEOMETRY_KINDS) || vlp_ply_is_likely(path) || vlp_glb_is_likely(path)))
        return open_geometry(runtime, path, kinds, error);
    if (kinds & VLP_VIEWS && (vlp_views_are_likely(path) || !(kinds & VLP_ARRAY_KINDS))) {
        vlp_views *views = vlp_views_or_photographs_read(path, filter, error);
        return views ? vlp_value_of_views(runtime, path, views) : NULL;
    }
    if (kinds & VLP_ARRAY_KINDS)
        return open_array(runtime, path, kinds & VLP_ARRAY_KINDS, filter, error);
    g_autofree char *wanted = vlp_kinds_describe(kinds);
    VLP_REFUSE(error, "%s: this version reads no file format for %s", path, wanted);
    return NULL;
}

const GPtrArray *vlp_value_warnings(const vlp_value *value) {
    if (value->scene)
        return value->scene->warnings;
    if (value->table)
        return value->table->warnings;
    return value->views ? value->views->warnings : NULL;
}

bool vlp_value_path_check(const char *path, vlp_kind kind, GError **error) {
    if (kind & VLP_ARRAY_KINDS)
        return vlp_array_path_check(path, kind, error);
    if (kind & VLP_GEOMETRY_KINDS)
        return vlp_path_has_extension(path, ".ply") || vlp_path_has_extension(path, ".obj") ||
               vlp_path_has_extension(path, ".glb") ||
               VLP_MISUSE(error, "%s: points and meshes are saved as .ply, .obj or .glb", path);
    if (kind == VLP_TABLE)
        return vlp_path_has_extension(path, ".json") || vlp_path_has_extension(path, ".csv") ||
               VLP_MISUSE(error, "%s: tables are saved as .json or .csv", path);
    if (kind == VLP_VIEWS)
        return vlp_set_path_check(path, error);
    if (kind != VLP_SCENE)
        return VLP_MISUSE(error, "%s: this version writes no file format for %s", path,
                          vlp_kind_name(kind));
    return vlp_scene_path_check(path, error);
}

GStrv vlp_value_path_companions(const char *path) {
    return vlp_path_has_extension(path, ".obj") ? vlp_obj_companions(path) : g_new0(char *, 1);
}

bool vlp_value_path_wants_texture(const char *path) {
    return vlp_path_has_extension(path, ".glb");
}

static bool save_geometry(vlp_staging *staging, const char *path, vlp_value *value, int64_t item,
                          GError **error) {
    vlp_mesh mesh;
    if (!vlp_value_mesh(value, item, &mesh, error))
        return vlp_blame(error, path);
    if (vlp_path_has_extension(path, ".glb"))
        return vlp_glb_write(staging, path, &mesh, vlp_runtime_read_limit(value->runtime), error);
    return vlp_path_has_extension(path, ".obj") ? vlp_obj_write(staging, path, &mesh, error)
                                                : vlp_ply_write(staging, path, &mesh, error);
}

/* Gives a picture that lies in memory a file in the folder, which `file` then names. */
static bool save_held(vlp_staging *staging, const char *folder, vlp_value *set, int64_t item,
                      const char *part, char **file, GError **error) {
    g_autoptr(vlp_buffer) held = *file ? NULL : vlp_value_held_part(set, item, part);
    vlp_array picture;
    if (!held || !vlp_buffer_view(held, VLP_CPU, &picture, error))
        return !held;
    g_autofree char *name = g_path_get_basename(vlp_views_at(set->views, (size_t)item)->name);
    g_autofree char *stem = vlp_path_stem(name);
    *file = g_strconcat(folder, "/", stem, part ? "-depth" : "",
                        picture.shape.type & (VLP_U8 | VLP_U16) ? ".png" : ".tif", NULL);
    return vlp_array_write(staging, *file, &picture, part ? VLP_DEPTH : VLP_IMAGE, error);
}

/* They come first, since the writer of the cameras looks at them. */
static bool save_held_pictures(const char *path, vlp_value *set, vlp_views *filed, GError **error) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    g_autofree char *stem = vlp_path_stem(path);
    g_autofree char *folder = vlp_set_path_holds_ties(path)
                                  ? g_build_filename(path, "photographs", NULL)
                                  : g_strconcat(stem, "-photographs", NULL);
    for (int64_t item = 0; item < set->count; item++) {
        vlp_view *view = vlp_views_edit(filed, (size_t)item);
        if (!save_held(staging, folder, set, item, NULL, &view->path, error) ||
            !save_held(staging, folder, set, item, "depth", &view->depth_path, error))
            return false;
    }
    return vlp_staging_commit(staging, error);
}

static bool save_set(vlp_staging *staging, const char *path, vlp_value *value, GError **error) {
    g_autoptr(vlp_views) filed = vlp_views_new();
    vlp_views_merge(filed, value->views);
    filed->datum = value->views->datum;
    filed->source = g_strdup(value->views->source ? value->views->source : value->name);
    vlp_marks ties = {0};
    return (!vlp_set_path_holds_ties(path) || vlp_value_ties(value, &ties, error)) &&
           (vlp_views_are_bare(filed) || save_held_pictures(path, value, filed, error)) &&
           vlp_set_write(staging, path, filed, &ties, error);
}

bool vlp_value_save(vlp_staging *staging, const char *path, vlp_value *value, int64_t item,
                    GError **error) {
    if (!vlp_value_path_check(path, value->kind, error))
        return false;
    if (value->scene)
        return vlp_scene_write(staging, path, value->scene, error);
    if (value->views)
        return save_set(staging, path, value, error);
    if (value->table)
        return vlp_table_write(staging, path, value->table, error);
    if (value->kind & VLP_GEOMETRY_KINDS)
        return save_geometry(staging, path, value, item, error);
    vlp_array array;
    g_autoptr(vlp_buffer) buffer = vlp_value_read(value, item, NULL, &array, error);
    vlp_array_metadata metadata = value->metadata;
    metadata.kind = value->kind;
    return buffer && vlp_array_write_with(staging, path, &array, &metadata, error);
}
