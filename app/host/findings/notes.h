/* What a reviewer said of changes. A note belongs to a place and not to a row, so that it outlives
 * a new threshold, which renumbers the rows and may hide its change for a while. */
#pragma once

#include "scene/table.h"

typedef struct vlp_note {
    const char *name, *text; /* never NULL */
    bool is_dismissed;
} vlp_note;

enum { VLP_MAX_NOTES = 10000 };

/* The row whose box is most like that one, or -1 if none is like it. */
int vlp_table_row_at(const vlp_table *table, const vlp_box *place);
/* What vlp_notes_apply left in the row. The text stays the table's. */
vlp_note vlp_table_note(const vlp_table *table, size_t row);

/* `notes` is a list of objects, each with a "box", "name", "note" and "dismissed". */
bool vlp_notes_check(const json_t *notes, GError **error);
/* Gives every row those last three columns, unless there are no notes. */
void vlp_notes_apply(const json_t *notes, vlp_table *table);
/* Replaces the note on that row. `*notes` may be NULL. */
void vlp_notes_set(json_t **notes, const vlp_table *table, size_t row, vlp_note note);
