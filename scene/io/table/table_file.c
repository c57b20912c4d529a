#include "scene/io/table/table_file.h"

#include "scene/io/json.h"
#include "scene/io/table/csv.h"
#include "scene/io/text.h"

enum { MAX_MIB = 16, SNIFFED_BYTES = 4096 };

bool vlp_table_is_likely(const char *path) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, NULL);
    if (!file)
        return false;
    g_autofree char *start = g_strndup(g_mapped_file_get_contents(file),
                                       MIN(g_mapped_file_get_length(file), SNIFFED_BYTES));
    return g_regex_match_simple(vlp_path_has_extension(path, ".json")
                                    ? "^(\\xEF\\xBB\\xBF)?\\s*\\["
                                    : "^(\\xEF\\xBB\\xBF)?\\s*\\[\\s*[]{]",
                                start, G_REGEX_RAW, 0);
}

static bool check_rows(const json_t *rows, GError **error) {
    size_t row = 0;
    while (json_is_object(json_array_get(rows, row)))
        row++;
    return (json_is_array(rows) && row == json_array_size(rows)) ||
           VLP_REFUSE(error, "row %zu is no object; a table is a list such as [{\"size\": 1}, ...]",
                      row + 1);
}

static bool is_box(const json_t *cell) {
    return vlp_box_from_json(cell, &(vlp_box){0});
}

static bool is_choice(const json_t *cell) {
    return json_is_string(cell);
}

static bool is_names(const json_t *cell) {
    return json_is_string(json_array_get(cell, 0));
}

/* A file declares no types. A column of the usual name wins, and else the first that fits. */
static char *find_column(const json_t *rows, const char *usual, bool (*fits)(const json_t *cell)) {
    const char *found = NULL, *key;
    json_t *cell;
    for (size_t row = 0; row < json_array_size(rows); row++)
        json_object_foreach(json_array_get(rows, row), key, cell) {
            if (strcmp(key, usual) == 0)
                return g_strdup(usual);
            found = !found && fits(cell) ? key : found;
        }
    return g_strdup(found);
}

static void check_boxes(vlp_table *table, const char *path) {
    size_t faulty = 0, first = 0;
    for (size_t row = 0; table->box_key && row < vlp_table_row_count(table); row++)
        if (!is_box(vlp_table_cell(table, row, table->box_key)) && faulty++ == 0)
            first = row;
    if (faulty)
        g_ptr_array_add(
            table->warnings,
            g_strdup_printf("%s: row %zu: \"%s\" is not six numbers [x0, y0, z0, x1, y1, "
                            "z1], least corner first; rows with no box: %zu",
                            path, first + 1, table->box_key, faulty));
}

/* Takes over the rows, which are NULL after an error. */
static vlp_table *table_of(json_t *rows, const char *path, GError **error) {
    if (!rows || !check_rows(rows, error)) {
        json_decref(rows);
        vlp_blame(error, path);
        return NULL;
    }
    vlp_table *table = vlp_table_new(rows);
    table->box_key = find_column(rows, "box", is_box);
    table->choice_key = find_column(rows, "kind", is_choice);
    table->views_key = find_column(rows, "views", is_names);
    check_boxes(table, path);
    return table;
}

vlp_table *vlp_table_read(const char *path, GError **error) {
    return table_of(vlp_json_read(path, MAX_MIB, JSON_REJECT_DUPLICATES, error), path, error);
}

vlp_table *vlp_table_parse(const char *text, const char *name, GError **error) {
    return table_of(vlp_json_parse(text, strlen(text), JSON_REJECT_DUPLICATES, error), name, error);
}

static bool write_rows(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const json_t *rows = content;
    (void)fputc('[', file);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        (void)fputs(row ? ",\n  " : "\n  ", file);
        json_dumpf(json_array_get(rows, row), file, VLP_TABLE_PRECISION);
    }
    (void)fputs(json_array_size(rows) ? "\n]\n" : "]\n", file);
    return true;
}

bool vlp_table_write(vlp_staging *staging, const char *path, const vlp_table *table,
                     GError **error) {
    if (vlp_path_has_extension(path, ".csv"))
        return vlp_staging_write(staging, path, vlp_csv_encode, table, error);
    return vlp_staging_write(staging, path, write_rows, table->rows, error);
}
