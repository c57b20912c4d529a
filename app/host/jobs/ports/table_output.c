#include "app/host/jobs/ports/table_output.h"

#include "scene/io/json.h"
#include "scene/io/text.h"

static const char *const SHAPES[] = {[VLP_COLUMN_NUMBERS] = "rank 1",
                                     [VLP_COLUMN_CHOICE] = "rank 1, with one channel of int32",
                                     [VLP_COLUMN_VIEWS] =
                                         "the extents (rows, views), with one channel of uint8",
                                     [VLP_COLUMN_BOX] = "rank 1, with six channels of float64"};

static bool has_shape_of(vlp_column_type type, const vlp_shape *shape, const vlp_value *views) {
    if (type == VLP_COLUMN_VIEWS)
        return shape->rank == 2 && shape->extent[1] == views->count && shape->channels == 1 &&
               shape->type == VLP_U8;
    if (type == VLP_COLUMN_CHOICE)
        return shape->rank == 1 && shape->channels == 1 && shape->type == VLP_I32;
    return shape->rank == 1 &&
           (type == VLP_COLUMN_NUMBERS || (shape->channels == 6 && shape->type == VLP_F64));
}

static json_t *number_at(const vlp_array *array, size_t index) {
    const double number = vlp_array_get(array, index);
    if (!isfinite(number))
        return json_null();
    if (array->shape.type & VLP_REAL_TYPES)
        return json_real(array->shape.type == VLP_F32 ? vlp_float_as_decimal((float)number)
                                                      : number);
    if (array->shape.type == VLP_U64 && ((const uint64_t *)array->data)[index] > INT64_MAX)
        return json_real(number);
    /* A double would round these. */
    return json_integer(array->shape.type & (VLP_I64 | VLP_U64)
                            ? ((const int64_t *)array->data)[index]
                            : (json_int_t)number);
}

static json_t *numbers_cell(const vlp_array *array, size_t row) {
    const size_t channels = (size_t)array->shape.channels;
    if (channels == 1)
        return number_at(array, row);
    json_t *list = json_array();
    for (size_t channel = 0; channel < channels; channel++)
        json_array_append_new(list, number_at(array, row * channels + channel));
    return list;
}

static json_t *box_cell(const vlp_array *array, size_t row, GError **error) {
    const double *box = (const double *)array->data + 6 * row;
    if (!(box[0] > box[3] || box[1] > box[4] || box[2] > box[5]))
        return numbers_cell(array, row);
    return VLP_REFUSE_NULL(error, "the box at index %zu does not have its least corner first", row);
}

static json_t *choice_cell(const vlp_array *array, size_t row, const char *choices,
                           GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    const int32_t choice = ((const int32_t *)array->data)[row];
    if (choice >= 0 && (guint)choice < g_strv_length(words))
        return vlp_json_text(words[choice]);
    return VLP_REFUSE_NULL(error, "%d at index %zu is none of the choices %s", choice, row,
                           choices);
}

static json_t *views_cell(const vlp_array *array, size_t row, const vlp_views *views) {
    const uint8_t *listed = (const uint8_t *)array->data + row * views->list->len;
    json_t *names = json_array();
    for (size_t view = 0; view < views->list->len; view++)
        if (listed[view])
            json_array_append_new(names, vlp_json_text(vlp_views_at(views, view)->name));
    return names;
}

static json_t *cell_of(const vlp_column *column, const vlp_array *array, size_t row,
                       const vlp_value *views, GError **error) {
    if (column->type == VLP_COLUMN_CHOICE)
        return choice_cell(array, row, column->choices, error);
    if (column->type == VLP_COLUMN_VIEWS)
        return views_cell(array, row, views->views);
    return column->type == VLP_COLUMN_BOX ? box_cell(array, row, error) : numbers_cell(array, row);
}

/* The first column makes the rows. */
static bool add_column(const vlp_job *job, int port, int index, json_t *rows, GError **error) {
    const vlp_column *column = &job->operation->columns[port].of[index];
    const vlp_value *views = job->inputs[MAX(vlp_views_input_find(job->operation), 0)];
    g_autoptr(vlp_buffer) buffer = vlp_value_held_part(job->outputs[port], 0, column->key);
    vlp_array array;
    if (!buffer)
        return VLP_REFUSE(error, "it was not written; write it even with no rows");
    if (!vlp_buffer_view(buffer, VLP_CPU, &array, error))
        return false;
    if (!has_shape_of(column->type, &array.shape, views))
        return VLP_REFUSE(error, "it must have %s", SHAPES[column->type]);
    const size_t count = (size_t)array.shape.extent[0];
    while (index == 0 && json_array_size(rows) < count)
        json_array_append_new(rows, json_object());
    if (count != json_array_size(rows))
        return VLP_REFUSE(error, "it has %zu rows, and the first column has %zu", count,
                          json_array_size(rows));
    for (size_t row = 0; row < count; row++) {
        json_t *cell = cell_of(column, &array, row, views, error);
        if (!cell)
            return false;
        json_object_set_new(json_array_get(rows, row), column->key, cell);
    }
    return true;
}

static char *first_key_of(const vlp_columns *columns, vlp_column_type type) {
    for (int index = 0; index < columns->count; index++)
        if (columns->of[index].type == type)
            return g_strdup(columns->of[index].key);
    return NULL;
}

bool vlp_table_output_finish(const vlp_job *job, int port, GError **error) {
    const vlp_columns *columns = &job->operation->columns[port];
    vlp_table *table = job->outputs[port]->table = vlp_table_new(json_array());
    table->box_key = first_key_of(columns, VLP_COLUMN_BOX);
    table->choice_key = first_key_of(columns, VLP_COLUMN_CHOICE);
    table->views_key = first_key_of(columns, VLP_COLUMN_VIEWS);
    table->keys = g_new0(char *, (size_t)columns->count + 1);
    for (int index = 0; index < columns->count; index++)
        table->keys[index] = g_strdup(columns->of[index].key);
    for (int index = 0; index < columns->count; index++)
        if (!add_column(job, port, index, table->rows, error)) {
            g_prefix_error(error, "column '%s': ", columns->of[index].key);
            return false;
        }
    return true;
}
