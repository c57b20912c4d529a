#include "app/host/store/result_file.h"
#include "scene/io/compression.h"
#include "scene/io/octree/source/source_views.h"
#include "scene/io/octree/vlp/chunk.h"
#include "scene/io/octree/vlp/vlp.h"
#include "scene/io/text.h"

typedef struct chunk {
    const char *frame;
    size_t size;
    char *records;
    size_t count, record_bytes;
} chunk;

typedef struct reading {
    vlp_runtime *runtime;
    const char *path;
    const char *next, *end; /* of the file's chunks */
    GArray *chunks;         /* that are still to be unpacked */
} reading;

static bool read_shape(json_t *entry, vlp_shape *shape, GError **error) {
    json_t *extents;
    int type;
    *shape = (vlp_shape){0};
    if (!vlp_json_unpack(entry, error, "{si si so}", "type", &type, "channels", &shape->channels,
                         "extents", &extents))
        return false;
    shape->type = (vlp_type)type;
    shape->rank = (int32_t)MIN(json_array_size(extents), VLP_MAX_RANK + 1);
    for (int axis = 0; axis < VLP_MAX_RANK; axis++)
        shape->extent[axis] = json_integer_value(json_array_get(extents, (size_t)axis));
    return vlp_type_name(shape->type) || VLP_REFUSE(error, "%d is no type", type);
}

static bool list_chunks(reading *from, const vlp_array *array, GError **error) {
    const size_t record_bytes = (size_t)array->shape.channels * vlp_type_bytes(array->shape.type);
    const size_t count = vlp_shape_bytes(&array->shape) / record_bytes,
                 step = vlp_result_chunk_records(record_bytes);
    for (size_t first = 0; first < count; first += step) {
        uint64_t size = UINT64_MAX;
        if ((size_t)(from->end - from->next) >= sizeof size) {
            memcpy(&size, from->next, sizeof size);
            from->next += sizeof size;
        }
        if (size > (size_t)(from->end - from->next))
            return VLP_REFUSE(error, "it is cut short");
        const chunk piece = {from->next, size, (char *)array->data + first * record_bytes,
                             MIN(step, count - first), record_bytes};
        g_array_append_val(from->chunks, piece);
        from->next += size;
    }
    return true;
}

static bool read_part(reading *from, json_t *entry, vlp_value *value, GError **error) {
    json_int_t item;
    const char *name = NULL;
    vlp_shape shape;
    if (!vlp_json_unpack(entry, error, "{sI s?s}", "item", &item, "name", &name) ||
        !read_shape(entry, &shape, error) ||
        !vlp_kind_shape_check(value->views ? VLP_POINTS : value->kind, &shape, error))
        return false;
    g_autoptr(vlp_buffer) earlier = vlp_value_held_part(value, item, name);
    if (earlier || (value->views ? item != VLP_WHOLE_SET : item < 0 || item >= value->count))
        return VLP_REFUSE(error, "a part has no item of its own");
    if (vlp_shape_bytes(&shape) / VLP_ZSTD_RATIO > (size_t)(from->end - from->next))
        return VLP_REFUSE(error, "it is cut short");
    g_autoptr(vlp_buffer) buffer = vlp_buffer_new(from->runtime, &shape, VLP_CPU, error);
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, VLP_CPU, &array, error))
        return false;
    vlp_value_set_part(value, item, name, buffer);
    return list_chunks(from, &array, error);
}

static bool unpack_chunks(const reading *from, GError **error) {
    const chunk *chunks = (const chunk *)(const void *)from->chunks->data;
    const guint count = from->chunks->len;
    bool is_sound = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_sound) if (count > 1)
    for (guint index = 0; index < count; index++)
        is_sound = is_sound &&
                   vlp_chunk_unpack(chunks[index].frame, chunks[index].size, chunks[index].records,
                                    chunks[index].count, chunks[index].record_bytes, NULL);
    g_array_set_size(from->chunks, 0);
    return is_sound || VLP_REFUSE(error, "its numbers are damaged");
}

static bool read_metadata(json_t *entry, vlp_array_metadata *metadata, GError **error) {
    const char *unit, *space;
    int kind, has_origin;
    double direction[9];
    if (!vlp_json_unpack(entry, error, "{si sF sb ss ss}", "kind", &kind, "steps", &metadata->steps,
                         "has_origin", &has_origin, "unit", &unit, "space", &space) ||
        !vlp_json_reals_at(entry, "spacing", metadata->spacing, VLP_MAX_RANK, error) ||
        !vlp_json_reals_at(entry, "origin", metadata->origin, VLP_MAX_RANK, error) ||
        !vlp_json_reals_at(entry, "direction", direction, 9, error))
        return false;
    metadata->kind = (vlp_kind)(kind & VLP_ARRAY_KINDS);
    metadata->has_origin = has_origin;
    memcpy(metadata->direction, direction, sizeof direction);
    g_strlcpy(metadata->length_unit, unit, sizeof metadata->length_unit);
    g_strlcpy(metadata->space, space, sizeof metadata->space);
    return true;
}

static bool read_table(json_t *entry, vlp_value *value, GError **error) {
    json_t *rows, *keys;
    const char *box = NULL, *choice = NULL, *views = NULL;
    if (!vlp_json_unpack(entry, error, "{so so s?s s?s s?s}", "rows", &rows, "keys", &keys, "box",
                         &box, "choice", &choice, "views", &views))
        return false;
    vlp_table *table = value->table = vlp_table_new(json_incref(rows));
    table->box_key = g_strdup(box);
    table->choice_key = g_strdup(choice);
    table->views_key = g_strdup(views);
    table->keys = g_new0(char *, json_array_size(keys) + 1);
    bool is_sound = json_is_array(rows);
    for (size_t index = 0; is_sound && index < json_array_size(keys); index++)
        is_sound = (table->keys[index] = g_strdup(json_string_value(json_array_get(keys, index))));
    for (size_t row = 0; is_sound && row < json_array_size(rows); row++)
        is_sound = json_is_object(json_array_get(rows, row));
    return is_sound || VLP_REFUSE(error, "its table is damaged");
}

/* As much as a run's outputs are, since whatever reads them next trusts them. */
static bool check_value(vlp_value *value, GError **error) {
    if (value->views)
        return vlp_value_ties(value, &(vlp_marks){0}, error);
    for (int64_t item = 0; item < value->count; item++)
        if (!vlp_value_has_item(value, item))
            return VLP_REFUSE(error, "an item has no parts");
        else if (value->kind == VLP_MESH && !vlp_value_mesh(value, item, &(vlp_mesh){0}, error))
            return false;
    return true;
}

static bool fill_value(reading *from, json_t *entry, vlp_value *value, GError **error) {
    const json_t *parts = json_object_get(entry, "parts");
    for (size_t part = 0; part < json_array_size(parts); part++)
        if (!read_part(from, json_array_get(parts, part), value, error))
            return false;
    value->vantage = vlp_vantage_from_json(json_object_get(entry, "vantage"));
    return unpack_chunks(from, error) &&
           read_metadata(json_object_get(entry, "metadata"), &value->metadata, error) &&
           (value->kind != VLP_TABLE ||
            read_table(json_object_get(entry, "table"), value, error)) &&
           check_value(value, error);
}

static vlp_value *start_value(const reading *from, json_t *entry, int index, GError **error) {
    const char *name;
    int kind;
    json_int_t count;
    if (!vlp_json_unpack(entry, error, "{ss si sI}", "name", &name, "kind", &kind, "count", &count))
        return NULL;
    if (kind == VLP_SCENE) {
        g_autofree char *path = vlp_result_scene_path(from->path, index);
        vlp_scene *scene = vlp_native_read(path, error);
        return scene ? vlp_value_of_scene(from->runtime, name, scene) : NULL;
    }
    if (kind == VLP_VIEWS) {
        g_autoptr(vlp_views) views = vlp_views_new();
        if (!vlp_remembered_read(entry, from->path, views, error) ||
            !vlp_datum_read(entry, &views->datum, error))
            return NULL;
        return views->list->len ? vlp_value_of_views(from->runtime, name, g_steal_pointer(&views))
                                : VLP_REFUSE_NULL(error, "a set has no views");
    }
    if (count < 1 || __builtin_popcount((unsigned)kind) != 1 ||
        !(kind & (VLP_ARRAY_KINDS | VLP_GEOMETRY_KINDS | VLP_TABLE)))
        return VLP_REFUSE_NULL(error, "a value is of no known kind, or has no items");
    return vlp_value_new(from->runtime, (vlp_kind)kind, name, count);
}

static bool read_values(reading *from, const json_t *list, vlp_result *result, GError **error) {
    if (json_array_size(list) > VLP_MAX_PORTS)
        return VLP_REFUSE(error, "it has over %d values", VLP_MAX_PORTS);
    for (int index = 0; index < (int)json_array_size(list); index++) {
        json_t *entry = json_array_get(list, (size_t)index);
        vlp_value *value = start_value(from, entry, index, error);
        if (!value)
            return false;
        result->values[result->count++] = value;
        if (!value->scene && !fill_value(from, entry, value, error))
            return false;
        result->tables[index] = value->table ? vlp_table_copy(value->table) : NULL;
    }
    return true;
}

static bool read_reports(const json_t *index, vlp_result *result, GError **error) {
    const json_t *metrics = json_object_get(index, "metrics"),
                 *warnings = json_object_get(index, "warnings");
    for (size_t place = 0; place < json_array_size(metrics); place++) {
        const char *key, *number, *choice = NULL;
        if (!vlp_json_unpack(json_array_get(metrics, place), error, "{ss ss s?s}", "key", &key,
                             "value", &number, "choice", &choice))
            return false;
        const vlp_metric metric = {g_strdup(key), g_ascii_strtod(number, NULL), g_strdup(choice)};
        g_array_append_val(result->metrics, metric);
    }
    for (size_t place = 0; place < json_array_size(warnings); place++) {
        const char *warning = json_string_value(json_array_get(warnings, place));
        g_ptr_array_add(result->warnings, g_strdup(warning ? warning : ""));
    }
    return true;
}

static json_t *read_index(reading *from, GError **error) {
    const size_t magic = strlen(VLP_RESULT_MAGIC), size = (size_t)(from->end - from->next);
    if (size < magic || memcmp(from->next, VLP_RESULT_MAGIC, magic) != 0)
        return VLP_REFUSE_NULL(error, "it is no result of this version");
    const char *text = from->next + magic;
    const char *end = memchr(text, '\n', MIN(size - magic, (size_t)VLP_RESULT_MAX_INDEX_MIB << 20));
    if (!end)
        return VLP_REFUSE_NULL(error, "its index is cut short, or over %d MiB",
                               VLP_RESULT_MAX_INDEX_MIB);
    from->next = end + 1;
    return vlp_json_parse(text, (size_t)(end - text), 0, error);
}

static bool read_result(reading *from, vlp_result *result, GError **error) {
    json_auto_t *index = read_index(from, error);
    const char *identity;
    int backend, rectified;
    if (!index ||
        !vlp_json_unpack(index, error, "{ss si sF sb}", "identity", &identity, "backend", &backend,
                         "compute_ms", &result->compute_ms, "rectified", &rectified))
        return false;
    if (backend < 0 || backend >= VLP_BACKEND_COUNT)
        return VLP_REFUSE(error, "%d is no backend", backend);
    g_strlcpy(result->identity.text, identity, sizeof result->identity.text);
    result->backend = (vlp_backend)backend;
    result->rectified = rectified;
    return read_reports(index, result, error) &&
           read_values(from, json_object_get(index, "values"), result, error);
}

vlp_result *vlp_result_read(vlp_runtime *runtime, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(chunk));
    g_autoptr(vlp_result) result = vlp_result_new();
    if (file) {
        const char *bytes = g_mapped_file_get_contents(file);
        reading from = {runtime, path, bytes, bytes + g_mapped_file_get_length(file), chunks};
        if (read_result(&from, result, error))
            return g_steal_pointer(&result);
    }
    vlp_blame(error, path);
    return NULL;
}
