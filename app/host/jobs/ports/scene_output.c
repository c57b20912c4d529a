#include "app/host/jobs/ports/scene_output.h"

#include "app/host/items/filed_blocks.h"
#include "app/host/jobs/ports/kept_settings.h"
#include "scene/io/text.h"
#include "scene/octree/observed.h"

typedef struct made_parts {
    vlp_value *owner;        /* of the scene, and of the parts in memory */
    vlp_filed_blocks *filed; /* or NULL */
} made_parts;

static void made_parts_free(void *memory) {
    made_parts *made = memory;
    g_clear_pointer(&made->filed, vlp_filed_blocks_free);
    g_free(made);
}

static bool read_made_part(const vlp_scene *scene, size_t block, const char *part, size_t max_bytes,
                           vlp_array *array, GError **error) {
    const made_parts *made = scene->source;
    g_autoptr(vlp_buffer) buffer = vlp_value_held_part(made->owner, (int64_t)block, part);
    vlp_array held;
    array->data = NULL;
    if (!buffer)
        return vlp_filed_blocks_read(made->filed, block, part, max_bytes, array, error);
    if (!vlp_buffer_view(buffer, VLP_CPU, &held, error) ||
        !vlp_array_allocate(array, held.shape, max_bytes, error))
        return false;
    memcpy(array->data, held.data, vlp_shape_bytes(&held.shape));
    return true;
}

vlp_value *vlp_scene_output_new(vlp_runtime *runtime, const char *name) {
    vlp_value *value = vlp_value_of_scene(runtime, name, vlp_scene_new());
    value->scene->source = g_memdup2(&(made_parts){value, NULL}, sizeof(made_parts));
    value->scene->free_source = made_parts_free;
    value->scene->read_part = read_made_part;
    return value;
}

static vlp_value *first_input(const vlp_job *job, vlp_kind kind) {
    for (int port = 0; job && port < job->operation->input_count; port++)
        if (job->inputs[port] && job->inputs[port]->kind == kind)
            return job->inputs[port];
    return NULL;
}

bool vlp_scene_output_add_block(const vlp_job *job, vlp_value *output, const vlp_block *block,
                                GError **error) {
    if (!output || !output->scene)
        return VLP_REFUSE(error, "it is %s", output ? "no scene" : "not wanted");
    if (!block || block->size <= offsetof(vlp_block, tree_edge))
        return VLP_REFUSE(error, "set a block's `size` to sizeof(vlp_block)");
    vlp_block geometry = {0};
    memcpy(&geometry, block, MIN(block->size, sizeof geometry));
    geometry.size = sizeof geometry;
    const vlp_value *from = first_input(job, VLP_SCENE);
    const vlp_scene_block *earlier = from ? vlp_scene_find_block(from->scene, geometry.id) : NULL;
    vlp_scene_block added = earlier && earlier->geometry.tree_edge == geometry.tree_edge
                                ? *earlier
                                : vlp_scene_block_of(&geometry);
    added.geometry = geometry;
    if (!vlp_scene_add_block(output->scene, &added, error))
        return false;
    output->count++;
    return true;
}

bool vlp_scene_output_is_empty(const vlp_value *output) {
    return !output->count && !output->scene->whole_parts->len;
}

static void list_written_parts(vlp_value *output) {
    for (guint index = 0; index < output->parts->len; index++)
        vlp_scene_add_part(output->scene, output->parts->pdata[index]);
}

bool vlp_scene_output_add_filed(vlp_value *output, const vlp_scene *item, vlp_work_folder *folder,
                                const char *path, GError **error) {
    made_parts *made = output->scene->source;
    if (!made->filed)
        made->filed = vlp_filed_blocks_new(folder);
    list_written_parts(output);
    const bool is_added = vlp_filed_blocks_add(made->filed, output->scene, item, path, error);
    output->count = output->scene->blocks->len;
    return is_added;
}

static bool check_block(vlp_value *output, int64_t item, GError **error) {
    const vlp_block *block = &vlp_scene_block_at(output->scene, (size_t)item)->geometry;
    size_t cells = 0;
    for (const char *const *part = vlp_value_part_names(output); *part; part++) {
        g_autoptr(vlp_buffer) buffer = vlp_value_held_part(output, item, *part);
        vlp_array trees;
        if (!buffer)
            return VLP_REFUSE(error, "the part '%s' was not written", *part);
        if (strcmp(*part, "trees") != 0) {
            if (!vlp_part_shape_check(*part, vlp_buffer_shape(buffer), cells, error))
                return false;
        } else if (vlp_buffer_view(buffer, VLP_CPU, &trees, error) &&
                   vlp_trees_check(block, &trees, error)) {
            cells = vlp_trees_cell_count(&trees);
        } else {
            return false;
        }
    }
    return true;
}

static void inherit(vlp_scene *scene, const vlp_scene *from) {
    for (guint index = 0; index < from->anchor->len; index++)
        g_ptr_array_add(scene->anchor, g_strdup(from->anchor->pdata[index]));
    memcpy(scene->local_origin, from->local_origin, sizeof scene->local_origin);
    scene->illumination_bins = from->illumination_bins;
    vlp_views_merge(scene->views, from->views);
}

static void remember(vlp_scene *scene, const vlp_views *used) {
    g_autoptr(vlp_views) copies = vlp_views_new();
    vlp_views_merge(copies, used);
    for (guint index = 0; index < copies->list->len; index++) {
        vlp_view *view = &g_array_index(copies->list, vlp_view, index);
        view->checksum = vlp_file_checksum(view->path);
    }
    vlp_views_merge(scene->views, copies);
}

/* Photographs that were given as arrays have no file to be read from later. `used` may be NULL. */
static void share_pictures(vlp_value *remembered, vlp_value *used) {
    if (!used)
        return;
    g_autoptr(GHashTable) views = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int64_t item = 0; item < used->count; item++) {
        vlp_view *view = vlp_views_edit(used->views, (size_t)item);
        if (!view->path)
            g_hash_table_insert(views, vlp_view_name_and_pose(view), view);
    }
    for (int64_t item = 0; g_hash_table_size(views) && item < remembered->count; item++) {
        g_autofree char *key =
            vlp_view_name_and_pose(vlp_views_at(remembered->views, (size_t)item));
        const vlp_view *view = g_hash_table_lookup(views, key);
        if (view)
            vlp_value_share_part(remembered, item, used, view - vlp_views_at(used->views, 0), NULL);
    }
}

static bool add_observed_extent(vlp_value *output, GError **error) {
    if (!vlp_scene_is_learned(output->scene) ||
        vlp_scene_has_whole_part(output->scene, VLP_OBSERVED_EXTENT))
        return true;
    vlp_observed_extent extent;
    if (!vlp_scene_measure_observed(output->scene, &extent, error))
        return false;
    if (extent.usual_edge == 0)
        return true;
    vlp_array array = {g_memdup2(&extent, sizeof extent), VLP_OBSERVED_SHAPE};
    return vlp_value_adopt_part(output, VLP_WHOLE_SCENE, VLP_OBSERVED_EXTENT, &array, error);
}

bool vlp_scene_output_check(vlp_value *output, GError **error) {
    const vlp_filed_blocks *filed = ((const made_parts *)output->scene->source)->filed;
    const guint filed_parts = output->scene->parts->len;
    list_written_parts(output);
    if (filed && output->scene->parts->len != filed_parts)
        return VLP_REFUSE(error, "the blocks of its items lack a part that was written later");
    for (int64_t item = 0; item < output->count; item++)
        if (!vlp_filed_blocks_have(filed, (size_t)item) && !check_block(output, item, error)) {
            g_prefix_error(error, "block %lld: ", (long long)item);
            return false;
        }
    return true;
}

bool vlp_scene_output_finish(const vlp_job *job, vlp_value *output, GError **error) {
    if (!vlp_scene_output_check(output, error))
        return false;
    vlp_value *from = first_input(job, VLP_SCENE), *views = first_input(job, VLP_VIEWS);
    if (from)
        inherit(output->scene, from->scene);
    if (from || views)
        output->scene->datum = vlp_value_datum(from ? from : views);
    output->scene->painted = from && from->scene->painted && !views;
    if (views)
        remember(output->scene, views->views);
    if (job)
        vlp_kept_settings_store(job, from ? from->scene : NULL, output->scene);
    vlp_value_recall_views(output);
    share_pictures(output->remembered, from ? from->remembered : NULL);
    share_pictures(output->remembered, views);
    return add_observed_extent(output, error);
}
