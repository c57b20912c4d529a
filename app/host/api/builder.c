/* The public functions that make values from the caller's data. */
#include "app/host/api/handles.h"
#include "app/host/jobs/ports/scene_output.h"
#include "app/host/jobs/ports/views_output.h"
#include "app/host/values/placement.h"
#include "scene/io/table/table_file.h"
#include "scene/octree/voxels.h"

/* The widest load of a CUDA kernel. */
enum { CUDA_ALIGNMENT = 16 };

struct voxloupe_builder {
    voxloupe_context *context;
    vlp_value *value;
};

voxloupe_value *voxloupe_value_of_json(voxloupe_context *context, const char *rows,
                                       voxloupe_error **error) {
    vlp_table *table = vlp_table_parse(rows, "the table", vlp_api_error(error));
    if (!table)
        return NULL;
    vlp_value *value = vlp_value_new(context->runtime, VLP_TABLE, "the table", 1);
    value->table = table;
    return vlp_api_value(context, value);
}

voxloupe_value *voxloupe_value_of_rig(voxloupe_context *context, const vlp_camera *left,
                                      const vlp_camera *right, voxloupe_error **error) {
    GError **failure = vlp_api_error(error);
    const vlp_rig rig = {.cameras = {vlp_posed_camera_copy(left), vlp_posed_camera_copy(right)}};
    const double *turn = left->rotation, *centre = left->centre;
    vlp_rigs rigs = {.format = "cameras", .unit = ""};
    if (!vlp_posed_camera_check(&rig.cameras[0], failure) ||
        !vlp_posed_camera_check(&rig.cameras[1], failure))
        return NULL;
    if (turn[0] + turn[4] + turn[8] != 3 || centre[0] != 0 || centre[1] != 0 || centre[2] != 0)
        return VLP_REFUSE_NULL(failure,
                               "a rig's left camera lies at the origin, and is not turned");
    if (!vlp_rigs_add(&rigs, rig, failure)) {
        vlp_blame(failure, "the calibration");
        return NULL;
    }
    vlp_value *value = vlp_value_new(context->runtime, VLP_CALIBRATION, "the calibration", 1);
    value->rigs = g_memdup2(&rigs, sizeof rigs);
    return vlp_api_value(context, value);
}

static void fill_row(vlp_voxels *voxels, const uint8_t *row, int32_t length, int32_t y, int32_t z) {
    for (int32_t start = 0, end = 0; start < length; start = end) {
        while (end < length && row[end] == row[start])
            end++;
        if (row[start])
            vlp_voxels_fill(voxels, &(vlp_voxel_box){{start, y, z}, {end, y + 1, z + 1}},
                            VLP_OCCUPIED + (voxels->has_palette ? row[start] : 0));
    }
}

voxloupe_value *voxloupe_value_of_voxels(voxloupe_context *context, const vlp_array *voxels,
                                         const uint8_t *palette, const double origin[3],
                                         double edge, voxloupe_error **error) {
    GError **failure = vlp_api_error(error);
    const vlp_shape *shape = &voxels->shape;
    if (!vlp_shape_check(shape, SIZE_MAX, failure))
        return NULL;
    if (shape->rank != 3 || shape->channels != 1 || shape->type != VLP_U8 ||
        MAX(shape->extent[0], MAX(shape->extent[1], shape->extent[2])) > VLP_VOXEL_REACH)
        return VLP_REFUSE_NULL(failure, "voxels are bytes on 3 axes of at most %d",
                               VLP_VOXEL_REACH);
    if (!(edge > 0) || !isfinite(edge + origin[0] + origin[1] + origin[2]))
        return VLP_REFUSE_NULL(failure, "voxels need a finite origin, and an edge above 0");
    vlp_voxels *tree = vlp_voxels_new(vlp_runtime_read_limit(context->runtime));
    tree->edge = edge;
    memcpy(tree->origin, origin, sizeof tree->origin);
    tree->has_palette = palette != NULL;
    if (palette)
        memcpy(tree->palette, palette, sizeof tree->palette);
    const vlp_voxel_box whole = {
        .most = {(int32_t)shape->extent[2], (int32_t)shape->extent[1], (int32_t)shape->extent[0]}};
    vlp_voxels_clear_trees(tree, &whole);
    const uint8_t *row = voxels->data;
    for (int32_t z = 0; z < whole.most[2]; z++)
        for (int32_t y = 0; y < whole.most[1]; y++, row += whole.most[0])
            fill_row(tree, row, whole.most[0], y, z);
    vlp_scene *scene = vlp_scene_of_voxels(tree, failure);
    return scene ? vlp_api_value(context, vlp_value_of_scene(context->runtime, "the voxels", scene))
                 : NULL;
}

voxloupe_builder *voxloupe_builder_new(voxloupe_context *context, vlp_kind kind, const char *name,
                                       voxloupe_error **error) {
    if (!vlp_kind_name(kind) || kind & (VLP_CALIBRATION | VLP_TABLE)) {
        VLP_MISUSE(vlp_api_error(error), "a builder makes exactly one kind, and none but those of "
                                         "arrays, points, meshes, views and scenes");
        return NULL;
    }
    vlp_runtime *runtime = context->runtime;
    const voxloupe_builder builder = {voxloupe_context_ref(context),
                                      kind == VLP_SCENE ? vlp_scene_output_new(runtime, name)
                                      : kind == VLP_VIEWS
                                          ? vlp_value_of_views(runtime, name, vlp_views_new())
                                          : vlp_value_new(runtime, kind, name, 1)};
    return g_memdup2(&builder, sizeof builder);
}

void voxloupe_builder_free(voxloupe_builder *builder) {
    if (!builder)
        return;
    g_clear_pointer(&builder->value, vlp_value_unref);
    voxloupe_context_unref(builder->context);
    g_free(builder);
}

static bool is_building(const voxloupe_builder *builder, uint32_t kinds, voxloupe_error **error) {
    return (builder->value && builder->value->kind & kinds) ||
           VLP_MISUSE(vlp_api_error(error), "the builder has finished, or is of another kind");
}

/* Names the value in the error of a step that has failed. */
static bool blame_unless(bool is_done, const voxloupe_builder *builder, voxloupe_error **error) {
    return is_done || vlp_blame(vlp_api_error(error), builder->value->name);
}

static bool check_view(const vlp_views *views, const vlp_camera *camera, GError **error) {
    if (camera->width < 1 || camera->height < 1)
        return VLP_REFUSE(error, "a view's camera needs a width and a height");
    if (views->list->len && vlp_views_are_bare(views) != (camera->unknown & VLP_UNKNOWN_POSE))
        return VLP_REFUSE(error, "either all views have cameras, or none has");
    return vlp_posed_camera_check(camera, error);
}

bool voxloupe_builder_add_view(voxloupe_builder *builder, const char *name,
                               const vlp_camera *camera, voxloupe_error **error) {
    if (!is_building(builder, VLP_VIEWS, error))
        return false;
    const bool is_bare =
        camera->size > offsetof(vlp_camera, unknown) && camera->unknown & VLP_UNKNOWN_POSE;
    const vlp_camera copy = is_bare ? vlp_bare_camera(camera->width, camera->height, camera->fx)
                                    : vlp_posed_camera_copy(camera);
    vlp_value *set = builder->value;
    if (!blame_unless(check_view(set->views, &copy, vlp_api_error(error)), builder, error))
        return false;
    vlp_views_add(set->views, name, NULL, &copy);
    vlp_views_edit(set->views, (size_t)set->count++)->depth_scale = 1;
    return true;
}

bool voxloupe_builder_copy_view(voxloupe_builder *builder, const voxloupe_value *set, int64_t item,
                                const vlp_camera *camera, voxloupe_error **error) {
    if (!is_building(builder, VLP_VIEWS, error))
        return false;
    if (set->context != builder->context || !voxloupe_value_view_name(set, item))
        return VLP_MISUSE(vlp_api_error(error), "there is no such view in this context");
    vlp_value *made = builder->value;
    vlp_view view = *vlp_views_at(set->value->views, (size_t)item);
    const vlp_camera own = view.camera;
    view.camera = camera ? vlp_posed_camera_copy(camera) : own;
    view.camera.width = own.width;
    view.camera.height = own.height;
    if (!blame_unless(check_view(made->views, &view.camera, vlp_api_error(error)), builder, error))
        return false;
    vlp_views_append(made->views, &view);
    if (made->count == 0 && !camera)
        made->views->datum = set->value->views->datum;
    vlp_value_share_part(made, made->count, set->value, item, NULL);
    vlp_value_share_part(made, made->count++, set->value, item, "depth");
    return true;
}

bool voxloupe_builder_add_block(voxloupe_builder *builder, const vlp_block *block,
                                voxloupe_error **error) {
    return is_building(builder, VLP_SCENE, error) &&
           blame_unless(
               vlp_scene_output_add_block(NULL, builder->value, block, vlp_api_error(error)),
               builder, error);
}

static bool check_picture(const vlp_view *view, const char *part, const vlp_shape *shape,
                          GError **error) {
    if (part && (strcmp(part, "depth") != 0 || shape->type != VLP_F32))
        return VLP_REFUSE(error, "a view has only a photograph, and a depth in float32");
    if (!vlp_kind_shape_check(part ? VLP_DEPTH : VLP_IMAGE, shape, error))
        return false;
    const vlp_camera *camera = &view->camera;
    return (shape->extent[1] == camera->width && shape->extent[0] == camera->height) ||
           VLP_REFUSE(error, "the %s of %s is %lld×%lld, and its camera %d×%d",
                      part ? part : "photograph", view->name, (long long)shape->extent[1],
                      (long long)shape->extent[0], camera->width, camera->height);
}

static bool check_part(const vlp_value *value, int64_t item, const char *part,
                       const vlp_shape *shape, GError **error) {
    if (!value->views)
        return vlp_value_check_part(value, item, part, shape, error);
    return item >= 0 && item < value->count
               ? check_picture(vlp_views_at(value->views, (size_t)item), part, shape, error)
               : vlp_views_output_check_part(item, part, shape, error);
}

static bool can_wrap(const vlp_value *value, int64_t item, const char *part, const vlp_array *array,
                     vlp_backend where, GError **error) {
    if (where != VLP_CPU && where != VLP_CUDA)
        return VLP_MISUSE(error, "only arrays on the CPU or in CUDA can be wrapped");
    g_autoptr(GError) flaw = NULL;
    if (!check_part(value, item, part, &array->shape, &flaw))
        return VLP_MISUSE(error, "%s: %s", value->name, flaw->message);
    const size_t alignment = where == VLP_CPU ? vlp_type_bytes(array->shape.type) : CUDA_ALIGNMENT;
    return (array->data && (uintptr_t)array->data % alignment == 0) ||
           VLP_MISUSE(error, "%s: its data is NULL, or not aligned to %zu bytes", value->name,
                      alignment);
}

static void release_nothing(G_GNUC_UNUSED void *owner) {}

bool voxloupe_builder_wrap(voxloupe_builder *builder, int64_t item, const char *part,
                           const vlp_array *array, vlp_backend where, void (*release)(void *owner),
                           void *owner, voxloupe_error **error) {
    release = release ? release : release_nothing;
    if (!is_building(builder, UINT32_MAX, error) ||
        !can_wrap(builder->value, item, part, array, where, vlp_api_error(error))) {
        release(owner);
        return false;
    }
    g_autoptr(vlp_buffer) buffer = vlp_buffer_wrap(builder->context->runtime, array, where, release,
                                                   owner, vlp_api_error(error));
    if (buffer)
        vlp_value_set_part(builder->value, item, part, buffer);
    return buffer != NULL;
}

bool voxloupe_builder_place(voxloupe_builder *builder, const vlp_placement *placement,
                            voxloupe_error **error) {
    return is_building(builder, VLP_ARRAY_KINDS, error) &&
           (vlp_placement_apply(placement, &builder->value->metadata) ||
            VLP_MISUSE(vlp_api_error(error),
                       "an array's place has finite numbers, and no spacing below 0"));
}

static bool finish(vlp_value *value, GError **error) {
    if (value->count == 0 || (!value->scene && !value->views && !vlp_value_has_item(value, 0)))
        return VLP_REFUSE(error, "it is empty");
    if (value->scene)
        return vlp_scene_output_finish(NULL, value, error);
    if (value->kind & VLP_GEOMETRY_KINDS)
        return vlp_value_mesh(value, 0, &(vlp_mesh){0}, error);
    if (!value->views)
        return true;
    if (vlp_views_count_depths(value->views) && !value->parts->len)
        g_ptr_array_add(value->parts, g_strdup("depth"));
    /* Bare photographs that were copied know their cameras better, from EXIF. */
    const vlp_view *first = vlp_views_at(value->views, 0);
    return (vlp_views_are_bare(value->views) && first->path) ||
           vlp_views_output_finish(value, error);
}

voxloupe_value *voxloupe_builder_finish(voxloupe_builder *builder, voxloupe_error **error) {
    if (!is_building(builder, UINT32_MAX, error))
        return NULL;
    if (blame_unless(finish(builder->value, vlp_api_error(error)), builder, error))
        return vlp_api_value(builder->context, g_steal_pointer(&builder->value));
    g_clear_pointer(&builder->value, vlp_value_unref);
    return NULL;
}

voxloupe_value *voxloupe_value_wrap(voxloupe_context *context, vlp_kind kind,
                                    const vlp_array *array, vlp_backend where,
                                    void (*release)(void *owner), void *owner,
                                    voxloupe_error **error) {
    if (!(kind & VLP_ARRAY_KINDS) || !vlp_kind_name(kind)) {
        VLP_MISUSE(vlp_api_error(error),
                   "an array is wrapped as exactly one of the kinds of arrays");
        (release ? release : release_nothing)(owner);
        return NULL;
    }
    voxloupe_builder *builder = voxloupe_builder_new(context, kind, "the array", error);
    voxloupe_value *value =
        voxloupe_builder_wrap(builder, 0, NULL, array, where, release, owner, error)
            ? voxloupe_builder_finish(builder, error)
            : NULL;
    voxloupe_builder_free(builder);
    return value;
}
