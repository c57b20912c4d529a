/* The properties of a table: the list of its rows, and the values of the current one. */
#include "app/viewer/base/format.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/panels/properties/sections.h"

enum { ROW_LINES = 9, PHOTOGRAPH_LINES = 5, LONGEST_VALUE = 300 };

/* Large numbers are coordinates, whose last places matter. */
static void append_item(GString *text, const json_t *item) {
    const double number = json_number_value(item);
    if (json_is_real(item)) {
        g_string_append_printf(text, fabs(number) >= 100 && fabs(number) < 1e12 ? "%.3f" : "%.4g",
                               number);
    } else if (json_is_string(item) || json_is_null(item)) {
        g_string_append(text, json_is_null(item) ? "unknown" : json_string_value(item));
    } else {
        g_autofree char *plain = json_dumps(item, JSON_ENCODE_ANY);
        g_string_append(text, plain);
    }
}

static char *cell_text(const json_t *cell, bool is_box) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (!json_is_array(cell))
        append_item(text, cell);
    for (size_t index = 0; index < json_array_size(cell); index++) {
        g_string_append(text, index == 0 ? "" : is_box && index == 3 ? " to\n" : ", ");
        append_item(text, json_array_get(cell, index));
    }
    return g_utf8_strlen(text->str, -1) > LONGEST_VALUE
               ? g_utf8_substring(text->str, 0, LONGEST_VALUE)
               : g_strdup(text->str);
}

/* The first entry stands for no row. A row's detail is its first lone number. */
static void describe_row(const void *content, int index, vlp_entry *entry) {
    const vlp_table *table = content;
    if (index == 0) {
        g_snprintf(entry->text, sizeof entry->text, "All %zu", vlp_table_row_count(table));
        return;
    }
    const size_t row = (size_t)index - 1;
    g_autofree char *title = vlp_row_title(table, row);
    g_strlcpy(entry->text, title, sizeof entry->text);
    entry->colour = vlp_row_colour(table, row);
    if (vlp_table_note(table, row).is_dismissed)
        g_strlcpy(entry->detail, "dismissed", sizeof entry->detail);
    const char *key;
    json_t *cell;
    json_object_foreach(json_array_get(table->rows, row), key, cell) {
        if (json_is_number(cell) && !entry->detail[0])
            g_snprintf(entry->detail, sizeof entry->detail,
                       json_is_real(cell) ? "%.12s %.3g" : "%.12s %.0f", key,
                       json_number_value(cell));
    }
}

typedef struct photographs {
    const vlp_views *views;
    GArray *items; /* of int64_t */
} photographs;

static void describe_photograph(const void *content, int index, vlp_entry *entry) {
    const photographs *listed = content;
    g_autofree char *name = g_filename_display_name(
        vlp_views_at(listed->views, (size_t)g_array_index(listed->items, int64_t, index))->name);
    g_strlcpy(entry->text, name, sizeof entry->text);
}

static void draw_photographs(vlp_document *document, const vlp_layer *layer, vlp_layer *views) {
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const photographs listed = {views->value->views, items};
    for (int64_t item = 0; item < views->value->count; item++)
        if (vlp_table_lists_view(layer->value->table, (size_t)layer->row,
                                 vlp_views_at(listed.views, (size_t)item)->name))
            g_array_append_val(items, item);
    if (!items->len)
        return;
    if (vlp_ui_button("Show in a photograph (Enter)"))
        vlp_rows_cross_over(document);
    const int clicked = vlp_ui_list("photographs", (int)items->len, -1, PHOTOGRAPH_LINES,
                                    describe_photograph, &listed);
    if (clicked >= 0)
        vlp_rows_show_photograph(document, views, g_array_index(items, int64_t, clicked));
}

static const char *column_help(const vlp_document *document, const vlp_layer *layer,
                               const char *key) {
    for (const vlp_form *form = document->forms; form->operation; form++)
        if (vlp_layer_is_made_by(layer, form->operation)) {
            const vlp_columns *columns =
                &form->operation->columns[layer->origin - form->operation->outputs];
            const int index = vlp_column_find(columns, key);
            return index < 0 ? NULL : columns->of[index].help;
        }
    return NULL;
}

static void draw_values(vlp_document *document, const vlp_layer *layer) {
    const vlp_table *table = layer->value->table;
    vlp_layer *views = vlp_layers_views_of_table(&document->layers, layer);
    g_autofree char *heading = g_strdup_printf("Row %d", layer->row + 1);
    vlp_ui_heading(heading);
    const char *key;
    json_t *cell;
    json_object_foreach(json_array_get(table->rows, (size_t)layer->row), key, cell) {
        g_autofree char *text = views && g_strcmp0(key, table->views_key) == 0
                                    ? g_strdup_printf("%zu", json_array_size(cell))
                                    : cell_text(cell, g_strcmp0(key, table->box_key) == 0);
        vlp_ui_fact(key, text, column_help(document, layer, key));
    }
    if (views)
        draw_photographs(document, layer, views);
}

void vlp_table_panel_draw(vlp_view3d *view3d, vlp_layer *layer) {
    const int count = (int)vlp_table_row_count(layer->value->table);
    if (!count) {
        vlp_ui_paragraph(VLP_DIM, "Nothing was found: the table has no rows");
        vlp_review_panel_draw(view3d->document, layer);
        return;
    }
    const int clicked = vlp_ui_list("rows", count + 1, layer->row + 1, ROW_LINES, describe_row,
                                    layer->value->table);
    if (clicked >= 0)
        vlp_rows_go_to(view3d, layer, clicked - 1);
    if (vlp_ui_button("Previous (Left)"))
        vlp_rows_go_to(view3d, layer, layer->row - 1);
    vlp_ui_same_line();
    if (vlp_ui_button("Next (Right)"))
        vlp_rows_go_to(view3d, layer, layer->row + 1);
    vlp_review_panel_draw(view3d->document, layer);
    if (layer->row != VLP_NO_ROW &&
        (!vlp_review_step(view3d->document, layer) || vlp_ui_fold("All its values")))
        draw_values(view3d->document, layer);
}
