#include "scene/table.h"

vlp_table *vlp_table_new(json_t *rows) {
    vlp_table *table = g_new(vlp_table, 1);
    *table = (vlp_table){.rows = rows, .warnings = g_ptr_array_new_with_free_func(g_free)};
    return table;
}

vlp_table *vlp_table_copy(const vlp_table *table) {
    vlp_table *copy = vlp_table_new(json_deep_copy(table->rows));
    copy->box_key = g_strdup(table->box_key);
    copy->choice_key = g_strdup(table->choice_key);
    copy->views_key = g_strdup(table->views_key);
    copy->keys = g_strdupv(table->keys);
    return copy;
}

void vlp_table_free(vlp_table *table) {
    g_strfreev(table->keys);
    json_decref(table->rows);
    g_free(table->box_key);
    g_free(table->choice_key);
    g_free(table->views_key);
    g_ptr_array_unref(table->warnings);
    g_free(table);
}

bool vlp_box_from_json(const json_t *list, vlp_box *box) {
    bool sound = json_array_size(list) == 6;
    for (size_t axis = 0; sound && axis < 3; axis++) {
        const json_t *least = json_array_get(list, axis), *most = json_array_get(list, 3 + axis);
        box->least[axis] = json_number_value(least);
        box->most[axis] = json_number_value(most);
        sound =
            json_is_number(least) && json_is_number(most) && box->least[axis] <= box->most[axis];
    }
    return sound;
}

bool vlp_table_lists_view(const vlp_table *table, size_t row, const char *name) {
    const json_t *names = vlp_table_cell(table, row, table->views_key);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    json_auto_t *wanted = json_string(valid);
    for (size_t index = 0; index < json_array_size(names); index++)
        if (json_equal(json_array_get(names, index), wanted))
            return true;
    return false;
}
