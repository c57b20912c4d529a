#include "app/host/items/job_key.h"

#include "app/host/registry/library.h"
#include "scene/io/views/views_file.h"

vlp_origins vlp_origins_of_job(const vlp_job *job) {
    g_autofree char *stamp = vlp_library_stamp(job->operation->file);
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    vlp_settings_list_files(job->operation, &job->settings, named);
    vlp_origins origins = {.parameters = vlp_sources_of_paths(named),
                           .plugin_stamp = g_intern_string(stamp)};
    for (int port = 0; port < job->operation->input_count; port++)
        if (job->inputs[port])
            origins.inputs[port].sources = vlp_sources_of_value(job->inputs[port]);
    return origins;
}

static bool visit_list(const vlp_scene *scene, size_t block, const GPtrArray *parts,
                       void (*visit)(const vlp_array *, void *user), void *user, GError **error) {
    for (guint part = 0; part < parts->len; part++) {
        g_auto(vlp_array) array = {0};
        if (!scene->read_part(scene, block, parts->pdata[part], SIZE_MAX, &array, error))
            return false;
        if (visit && array.data)
            visit(&array, user);
    }
    return true;
}

bool vlp_scene_visit_parts(const vlp_scene *scene, void (*visit)(const vlp_array *, void *user),
                           void *user, GError **error) {
    for (size_t block = 0; block < scene->blocks->len; block++)
        if (!visit_list(scene, block, scene->parts, visit, user, error))
            return false;
    return visit_list(scene, (size_t)VLP_WHOLE_SCENE, scene->whole_parts, visit, user, error);
}

static void hash_array(const vlp_array *array, void *hash) {
    const vlp_shape *shape = &array->shape;
    const int64_t form[] = {shape->type, shape->channels, shape->rank};
    g_checksum_update(hash, (const guchar *)form, sizeof form);
    g_checksum_update(hash, (const guchar *)shape->extent, shape->rank * (gssize)sizeof(int64_t));
    g_checksum_update(hash, array->data, (gssize)vlp_shape_bytes(shape));
}

/* What the sources leave out: a scene's blocks, and what lies only in memory. */
static bool hash_content(vlp_value *value, GChecksum *hash, GError **error) {
    for (size_t block = 0; value->scene && block < value->scene->blocks->len; block++) {
        const vlp_block *geometry = &vlp_scene_block_at(value->scene, block)->geometry;
        g_checksum_update(hash, (const guchar *)geometry->origin, sizeof geometry->origin);
        g_checksum_update(hash, (const guchar *)&geometry->tree_edge, sizeof geometry->tree_edge);
    }
    if (value->scene)
        return vlp_scene_visit_parts(value->scene, hash_array, hash, error);
    g_autofree char *rows = value->table ? json_dumps(value->table->rows, JSON_SORT_KEYS) : NULL;
    g_checksum_update(hash, (const guchar *)(rows ? rows : ""), -1);
    g_autoptr(GArray) parts = vlp_held_parts(value);
    for (guint index = 0; index < parts->len; index++) {
        const vlp_held_part *part = &g_array_index(parts, vlp_held_part, index);
        vlp_array array;
        /* Ties from files are held only once they have been read. */
        if (part->item == VLP_WHOLE_SET && value->views && vlp_views_have_ties(value->views))
            continue;
        if (!vlp_buffer_view(part->buffer, VLP_CPU, &array, error))
            return false;
        hash_array(&array, hash);
    }
    return true;
}

bool vlp_job_refuse_change(const vlp_job *job, GError **error) {
    return VLP_REFUSE(error, "a file that %s reads has changed while it ran; run it again",
                      job->operation->name);
}

/* A plan is made for a backend and for an amount of memory. */
bool vlp_job_key(vlp_origins *origins, const vlp_job *job, vlp_key *key, GError **error) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    for (int port = 0; port < job->operation->input_count; port++)
        if (job->inputs[port] && !hash_content(job->inputs[port], hash, error))
            return false;
    g_checksum_update(hash, (const guchar *)job->wanted, sizeof job->wanted);
    vlp_checksums *checksums = vlp_checksums_new(NULL);
    json_auto_t *basis = vlp_basis_of(origins, job, checksums);
    vlp_checksums_free(checksums);
    if (!basis)
        return !g_atomic_int_get(&job->cancelled) && vlp_job_refuse_change(job, error);
    json_object_set_new(basis, "items",
                        json_sprintf("%s %d %zu", g_checksum_get_string(hash), job->backend,
                                     vlp_runtime_memory_limit(job->runtime)));
    *key = vlp_basis_key(basis);
    return true;
}
