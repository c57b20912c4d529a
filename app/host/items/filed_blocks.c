#include "app/host/items/filed_blocks.h"

#include "scene/io/octree/vlp/vlp.h"

enum { MOST_OPEN = 16 };

typedef struct place {
    const char *path; /* NULL if the block is not filed */
    size_t block;     /* in that file */
} place;

/* Reference-counted, since a thread may be reading one that makes room. */
typedef struct open_file {
    const char *path;
    vlp_scene *scene;
} open_file;

struct vlp_filed_blocks {
    vlp_work_folder *folder;
    GPtrArray *paths;
    GArray *places;          /* by the scene's block */
    GHashTable *whole_parts; /* the path for each name */
    GMutex lock;
    GPtrArray *open; /* of open_file, oldest first */
};

static void open_file_clear(void *file) {
    vlp_scene_free(((open_file *)file)->scene);
}

static void open_file_unref(void *file) {
    g_atomic_rc_box_release_full(file, open_file_clear);
}

vlp_filed_blocks *vlp_filed_blocks_new(vlp_work_folder *folder) {
    vlp_filed_blocks *filed = g_new(vlp_filed_blocks, 1);
    *filed = (vlp_filed_blocks){vlp_work_folder_ref(folder), g_ptr_array_new_with_free_func(g_free),
                                g_array_new(FALSE, TRUE, sizeof(place)),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                .open = g_ptr_array_new_with_free_func(open_file_unref)};
    g_mutex_init(&filed->lock);
    return filed;
}

void vlp_filed_blocks_free(vlp_filed_blocks *filed) {
    g_ptr_array_unref(filed->open);
    g_mutex_clear(&filed->lock);
    g_hash_table_unref(filed->whole_parts);
    g_array_unref(filed->places);
    g_ptr_array_unref(filed->paths);
    vlp_work_folder_unref(filed->folder);
    g_free(filed);
}

static bool adopt_part_names(vlp_scene *scene, const vlp_scene *item, GError **error) {
    const guint before = scene->parts->len;
    for (guint part = 0; part < item->parts->len; part++)
        vlp_scene_add_part(scene, item->parts->pdata[part]);
    return !scene->blocks->len || (scene->parts->len == before && item->parts->len == before) ||
           VLP_REFUSE(error, "the blocks of its items do not all have the same parts");
}

bool vlp_filed_blocks_add(vlp_filed_blocks *filed, vlp_scene *scene, const vlp_scene *item,
                          const char *path, GError **error) {
    char *own = g_strdup(path);
    g_ptr_array_add(filed->paths, own);
    if (item->blocks->len && !adopt_part_names(scene, item, error))
        return false;
    for (guint index = 0; index < item->blocks->len; index++) {
        vlp_scene_block block = *vlp_scene_block_at(item, index);
        for (int32_t id = (int32_t)scene->blocks->len;
             vlp_scene_find_block(scene, block.geometry.id); id++)
            block.geometry.id[0] = id;
        g_array_set_size(filed->places, scene->blocks->len);
        if (!vlp_scene_add_block(scene, &block, error))
            return false;
        g_array_append_vals(filed->places, &(place){own, index}, 1);
    }
    for (guint part = 0; part < item->whole_parts->len; part++) {
        vlp_scene_add_whole_part(scene, item->whole_parts->pdata[part]);
        g_hash_table_insert(filed->whole_parts, g_strdup(item->whole_parts->pdata[part]), own);
    }
    return true;
}

bool vlp_filed_blocks_have(const vlp_filed_blocks *filed, size_t block) {
    return filed && block < filed->places->len && g_array_index(filed->places, place, block).path;
}

static open_file *open_path(vlp_filed_blocks *filed, const char *path, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&filed->lock);
    for (guint index = 0; index < filed->open->len; index++)
        if (((open_file *)filed->open->pdata[index])->path == path)
            return g_atomic_rc_box_acquire(filed->open->pdata[index]);
    vlp_scene *scene = vlp_native_read(path, error);
    if (!scene)
        return NULL;
    open_file *file = g_atomic_rc_box_new(open_file);
    *file = (open_file){path, scene};
    if (filed->open->len == MOST_OPEN)
        g_ptr_array_remove_index(filed->open, 0);
    g_ptr_array_add(filed->open, file);
    return g_atomic_rc_box_acquire(file);
}

bool vlp_filed_blocks_read(vlp_filed_blocks *filed, size_t block, const char *part,
                           size_t max_bytes, vlp_array *array, GError **error) {
    place where = {NULL, block};
    if (vlp_filed_blocks_have(filed, block))
        where = g_array_index(filed->places, place, block);
    else if (filed && block == (size_t)VLP_WHOLE_SCENE)
        where.path = g_hash_table_lookup(filed->whole_parts, part);
    array->data = NULL;
    open_file *file = where.path ? open_path(filed, where.path, error) : NULL;
    if (!file)
        return !where.path;
    const vlp_scene *scene = file->scene;
    const bool is_read = where.block < scene->blocks->len || block == (size_t)VLP_WHOLE_SCENE
                             ? scene->read_part(scene, where.block, part, max_bytes, array, error)
                             : VLP_REFUSE(error, "%s: it has been replaced", where.path);
    open_file_unref(file);
    return is_read;
}
