/* Rows of named values, held as the JSON that they are saved as. Read-only once made. */
#pragma once

#include "scene/error.h"

#include <jansson.h>
#include <math.h>

/* A hundredth of a millimetre at the Earth's radius, and short of the noise of arithmetic. */
enum { VLP_TABLE_PRECISION = JSON_REAL_PRECISION(12) };

typedef struct vlp_table {
    json_t *rows; /* a list of objects */
    /* The columns that say where a row is, what it is and who saw it. Each may be NULL. */
    char *box_key, *choice_key, *views_key;
    GStrv keys;          /* of the columns that its operation declares, or NULL */
    GPtrArray *warnings; /* of text, from reading */
} vlp_table;

typedef struct vlp_box {
    double least[3], most[3];
} vlp_box;

/* Takes over the rows. */
vlp_table *vlp_table_new(json_t *rows);
vlp_table *vlp_table_copy(const vlp_table *table);
void vlp_table_free(vlp_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_table, vlp_table_free)

/* False unless it is a list of six numbers: the least corner, and then the greatest. */
bool vlp_box_from_json(const json_t *list, vlp_box *box);

static inline size_t vlp_table_row_count(const vlp_table *table) {
    return json_array_size(table->rows);
}

/* NULL if there is no such row or key. */
static inline json_t *vlp_table_cell(const vlp_table *table, size_t row, const char *key) {
    return key ? json_object_get(json_array_get(table->rows, row), key) : NULL;
}

/* NaN if the cell is no number. */
static inline double vlp_table_number(const vlp_table *table, size_t row, const char *key) {
    const json_t *cell = vlp_table_cell(table, row, key);
    return json_is_number(cell) ? json_number_value(cell) : NAN;
}

static inline bool vlp_table_box(const vlp_table *table, size_t row, vlp_box *box) {
    return vlp_box_from_json(vlp_table_cell(table, row, table->box_key), box);
}

/* NULL if the row has none. */
static inline const char *vlp_table_choice(const vlp_table *table, size_t row) {
    return json_string_value(vlp_table_cell(table, row, table->choice_key));
}

bool vlp_table_lists_view(const vlp_table *table, size_t row, const char *name);
