#include "app/host/store/result_file.h"
#include "scene/io/octree/source/source_views.h"
#include "scene/io/octree/vlp/chunk.h"
#include "scene/io/octree/vlp/vlp.h"
#include "scene/io/text.h"

typedef struct request {
    const char *path;
    const vlp_result *result;
} request;

char *vlp_result_scene_path(const char *path, int index) {
    g_autofree char *stem = vlp_path_stem(path);
    return g_strdup_printf("%s-%d.vlp", stem, index);
}

static json_t *part_json(const vlp_held_part *part) {
    const vlp_shape *shape = vlp_buffer_shape(part->buffer);
    json_t *extents = json_array();
    for (int axis = 0; axis < shape->rank; axis++)
        json_array_append_new(extents, json_integer(shape->extent[axis]));
    return json_pack("{sI ss* si si so}", "item", (json_int_t)part->item, "name", part->name,
                     "type", (int)shape->type, "channels", shape->channels, "extents", extents);
}

static json_t *metadata_json(const vlp_array_metadata *metadata) {
    double direction[9];
    memcpy(direction, metadata->direction, sizeof direction);
    return json_pack("{si sf so sb so so so so}", "kind", (int)metadata->kind, "steps",
                     metadata->steps, "spacing", vlp_json_reals(metadata->spacing, VLP_MAX_RANK),
                     "has_origin", metadata->has_origin, "origin",
                     vlp_json_reals(metadata->origin, VLP_MAX_RANK), "direction",
                     vlp_json_reals(direction, 9), "unit", vlp_json_text(metadata->length_unit),
                     "space", vlp_json_text(metadata->space));
}

static json_t *table_json(const vlp_table *table) {
    json_t *keys = json_array();
    for (char **key = table->keys; key && *key; key++)
        json_array_append_new(keys, json_string(*key));
    return json_pack("{so so ss* ss* ss*}", "rows", json_deep_copy(table->rows), "keys", keys,
                     "box", table->box_key, "choice", table->choice_key, "views", table->views_key);
}

/* Adds the parts that it lists to `listed`. */
static json_t *value_json(const request *asked, int index, GPtrArray *listed) {
    vlp_value *value = asked->result->values[index];
    json_t *entry = json_pack("{ss si sI}", "name", value->name, "kind", (int)value->kind, "count",
                              (json_int_t)value->count);
    if (value->scene)
        return entry;
    GArray *parts = vlp_held_parts(value);
    json_t *list = json_array();
    for (guint part = 0; part < parts->len; part++)
        json_array_append_new(list, part_json(&g_array_index(parts, vlp_held_part, part)));
    g_ptr_array_add(listed, parts);
    json_object_set_new(entry, "parts", list);
    json_object_set_new(entry, "metadata", metadata_json(&value->metadata));
    json_object_set_new(entry, "vantage", vlp_vantage_to_json(&value->vantage));
    if (asked->result->tables[index])
        json_object_set_new(entry, "table", table_json(asked->result->tables[index]));
    if (value->views) {
        vlp_remembered_add(entry, value->views, asked->path);
        vlp_datum_add(entry, &value->views->datum);
    }
    return entry;
}

/* A metric is text, since it need not be finite. */
static json_t *index_of(const request *asked, GPtrArray *listed) {
    const vlp_result *result = asked->result;
    json_t *values = json_array(), *metrics = json_array(), *warnings = json_array();
    for (int index = 0; index < result->count; index++)
        json_array_append_new(values, value_json(asked, index, listed));
    for (guint index = 0; index < result->metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(result->metrics, vlp_metric, index);
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        json_array_append_new(metrics,
                              json_pack("{ss ss ss*}", "key", metric->key, "value",
                                        g_ascii_dtostr(number, sizeof number, metric->value),
                                        "choice", metric->choice));
    }
    for (guint index = 0; index < result->warnings->len; index++)
        json_array_append_new(warnings, vlp_json_text(result->warnings->pdata[index]));
    return json_pack("{ss si sf sb so so so}", "identity", result->identity.text, "backend",
                     (int)result->backend, "compute_ms", result->compute_ms, "rectified",
                     result->rectified, "values", values, "metrics", metrics, "warnings", warnings);
}

/* A copy from a GPU is not left with the buffer, and does not hold it up while the queue is busy.
 */
static bool fetch(vlp_runtime *runtime, vlp_buffer *buffer, vlp_array *view, vlp_array *copy,
                  GError **error) {
    if (vlp_buffer_is_resident(buffer, VLP_CPU) || !vlp_shape_bytes(vlp_buffer_shape(buffer)))
        return vlp_buffer_view(buffer, VLP_CPU, view, error);
    vlp_device *device = vlp_runtime_device(runtime, vlp_buffer_home(buffer), error);
    if (!device || !vlp_buffer_view(buffer, vlp_buffer_home(buffer), view, error) ||
        !vlp_array_allocate(copy, view->shape, vlp_runtime_read_limit(runtime), error) ||
        !device->download(device, copy->data, view->data, vlp_shape_bytes(&view->shape), error))
        return false;
    *view = *copy;
    return true;
}

static bool write_part(FILE *file, vlp_runtime *runtime, vlp_buffer *buffer, GError **error) {
    g_auto(vlp_array) copy = {0};
    vlp_array array;
    if (!fetch(runtime, buffer, &array, &copy, error))
        return false;
    const size_t record_bytes = (size_t)array.shape.channels * vlp_type_bytes(array.shape.type);
    const size_t count = vlp_shape_bytes(&array.shape) / record_bytes,
                 step = vlp_result_chunk_records(record_bytes);
    for (size_t first = 0; first < count; first += step) {
        g_autoptr(GBytes) frame = vlp_chunk_pack((const char *)array.data + first * record_bytes,
                                                 MIN(step, count - first), record_bytes);
        if (!frame)
            return VLP_REFUSE(error, "out of memory for compressing");
        const uint64_t size = g_bytes_get_size(frame);
        if (!vlp_file_put(file, &size, sizeof size, error) ||
            !vlp_file_put(file, g_bytes_get_data(frame, NULL), size, error))
            return false;
    }
    return true;
}

static bool write_file(FILE *file, const void *content, GError **error) {
    const request *asked = content;
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    json_auto_t *index = index_of(asked, listed);
    g_autofree char *text = json_dumps(index, JSON_COMPACT);
    if (!text || strlen(text) >= (size_t)VLP_RESULT_MAX_INDEX_MIB << 20)
        return VLP_REFUSE(error, "its index would be over the limit of %d MiB",
                          VLP_RESULT_MAX_INDEX_MIB);
    (void)fprintf(file, "%s%s\n", VLP_RESULT_MAGIC, text);
    for (guint value = 0; value < listed->len; value++) {
        const GArray *parts = listed->pdata[value];
        for (guint part = 0; part < parts->len; part++)
            if (!write_part(file, asked->result->values[0]->runtime,
                            g_array_index(parts, vlp_held_part, part).buffer, error))
                return false;
    }
    return true;
}

bool vlp_result_write(vlp_staging *staging, const char *path, const vlp_result *result,
                      GError **error) {
    for (int index = 0; index < result->count; index++) {
        const vlp_scene *scene = result->values[index]->scene;
        g_autofree char *scene_path = vlp_result_scene_path(path, index);
        if (scene && !vlp_native_write(staging, scene_path, scene, error))
            return false;
    }
    return vlp_staging_write(staging, path, write_file, &(request){path, result}, error);
}
