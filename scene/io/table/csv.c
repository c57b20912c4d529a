#include "scene/io/table/csv.h"

/* Where the decimal mark is a comma, a spreadsheet parts cells at semicolons and so overlooks our
 * quotes. A cell may then begin after any of these too. */
static const char CELL_BREAKS[] = ";\t\r\n";

static bool starts_formula(const char *text) {
    text += strspn(text, " \"\t\r\n");
    return *text && strchr("=+-@", *text);
}

static void put_text(FILE *file, const char *text) {
    (void)fputc('"', file);
    for (const char *at = text; *at; at++) {
        if ((at == text || strchr(CELL_BREAKS, at[-1])) && starts_formula(at))
            (void)fputc('\'', file);
        if (*at == '"')
            (void)fputc('"', file);
        (void)fputc(*at, file);
    }
    (void)fputc('"', file);
}

static void append_plain(GString *text, const json_t *item) {
    g_autofree char *dump =
        json_is_string(item) ? NULL : json_dumps(item, JSON_ENCODE_ANY | VLP_TABLE_PRECISION);
    g_string_append(text, dump ? dump : json_string_value(item));
}

static void put_cell(FILE *file, const json_t *cell) {
    if (!cell || json_is_null(cell))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!json_is_array(cell))
        append_plain(text, cell);
    for (size_t index = 0; index < json_array_size(cell); index++) {
        g_string_append(text, index ? ", " : "");
        append_plain(text, json_array_get(cell, index));
    }
    if (json_is_number(cell) || json_is_boolean(cell))
        (void)fputs(text->str, file);
    else
        put_text(file, text->str);
}

/* 0 unless it is a list of numbers, of which some may be unknown. */
static json_int_t count_numbers(const json_t *cell) {
    for (size_t index = 0; index < json_array_size(cell); index++)
        if (!json_is_number(json_array_get(cell, index)) &&
            !json_is_null(json_array_get(cell, index)))
            return 0;
    return (json_int_t)json_array_size(cell);
}

/* Each key, in the order in which they appear, with the length of its longest list of numbers. */
static json_t *find_widths(const vlp_table *table) {
    json_t *widths = json_object(), *cell;
    const char *key;
    for (char **declared = table->keys; declared && *declared; declared++)
        json_object_set_new(widths, *declared, json_integer(0));
    for (size_t row = 0; row < vlp_table_row_count(table); row++)
        json_object_foreach(json_array_get(table->rows, row), key, cell) {
            const json_int_t known = json_integer_value(json_object_get(widths, key));
            json_object_set_new(widths, key, json_integer(MAX(known, count_numbers(cell))));
        }
    return widths;
}

static void put_heading(FILE *file, const char *key, size_t index, size_t width) {
    g_autofree char *heading = width ? g_strdup_printf("%s-%zu", key, index + 1) : g_strdup(key);
    put_text(file, heading);
}

/* With NULL for the row, it writes the headings. */
static void put_line(FILE *file, json_t *widths, const json_t *row) {
    const char *key, *separator = "";
    json_t *entry;
    json_object_foreach(widths, key, entry) {
        const size_t width = (size_t)json_integer_value(entry);
        const json_t *cell = json_object_get(row, key);
        for (size_t index = 0; index < MAX(width, 1); index++, separator = ",") {
            (void)fputs(separator, file);
            if (!row)
                put_heading(file, key, index, width);
            else if (width && json_is_array(cell))
                put_cell(file, json_array_get(cell, index));
            else if (index == 0)
                put_cell(file, cell);
        }
    }
    (void)fputs("\r\n", file);
}

bool vlp_csv_encode(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const vlp_table *table = content;
    json_auto_t *widths = find_widths(table);
    /* Without this mark, Excel takes the text for the system's own encoding. */
    (void)fputs("\xEF\xBB\xBF", file);
    put_line(file, widths, NULL);
    for (size_t row = 0; row < vlp_table_row_count(table); row++)
        put_line(file, widths, json_array_get(table->rows, row));
    return true;
}
