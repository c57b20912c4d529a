#include "app/host/findings/notes.h"

#include "scene/io/json.h"

/* Of their union, that two boxes of one change share. A speck that was dismissed must not take
 * with it a large change that it has become part of. */
static const double LEAST_OVERLAP = 0.15;
/* Of a box's longest side, added all round so that flat boxes overlap too. */
static const double PADDING = 0.1;

static vlp_box padded(vlp_box box) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, box.most[axis] - box.least[axis]);
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] -= PADDING * longest;
        box.most[axis] += PADDING * longest;
    }
    return box;
}

static double overlap(const vlp_box *one, const vlp_box *other) {
    const vlp_box a = padded(*one), b = padded(*other);
    double shared = 1, of_a = 1, of_b = 1;
    bool same = true;
    for (int axis = 0; axis < 3; axis++) {
        shared *= fmax(fmin(a.most[axis], b.most[axis]) - fmax(a.least[axis], b.least[axis]), 0);
        of_a *= a.most[axis] - a.least[axis];
        of_b *= b.most[axis] - b.least[axis];
        same &= a.least[axis] == b.least[axis] && a.most[axis] == b.most[axis];
    }
    return same ? 1 : shared / (of_a + of_b - shared);
}

static int find_row(const vlp_table *table, const vlp_box *place, double *most) {
    int found = -1;
    *most = LEAST_OVERLAP;
    for (size_t row = 0; row < vlp_table_row_count(table); row++) {
        vlp_box box;
        const double likeness = vlp_table_box(table, row, &box) ? overlap(&box, place) : 0;
        if (likeness > *most) {
            *most = likeness;
            found = (int)row;
        }
    }
    return found;
}

int vlp_table_row_at(const vlp_table *table, const vlp_box *place) {
    return find_row(table, place, &(double){0});
}

static vlp_note note_in(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "name")),
               *text = json_string_value(json_object_get(object, "note"));
    return (vlp_note){name ? name : "", text ? text : "",
                      json_is_true(json_object_get(object, "dismissed"))};
}

static json_t *note_json(vlp_note note) {
    return json_pack("{so so sb}", "name", vlp_json_text(note.name), "note",
                     vlp_json_text(note.text), "dismissed", note.is_dismissed);
}

vlp_note vlp_table_note(const vlp_table *table, size_t row) {
    return note_in(json_array_get(table->rows, row));
}

bool vlp_notes_check(const json_t *notes, GError **error) {
    if (!json_is_array(notes) || json_array_size(notes) > VLP_MAX_NOTES)
        return VLP_REFUSE(error, "\"notes\" must be a list of at most %d", VLP_MAX_NOTES);
    for (size_t index = 0; index < json_array_size(notes); index++)
        if (!vlp_box_from_json(json_object_get(json_array_get(notes, index), "box"), &(vlp_box){0}))
            return VLP_REFUSE(error, "note %zu needs a \"box\" of six numbers, least corner first",
                              index + 1);
    return true;
}

typedef struct claim {
    json_t *note;
    double likeness;
} claim;

/* By row. Each note goes to the row that is most like its box, which keeps the likest. */
static claim *assign(const json_t *notes, const vlp_table *table) {
    claim *claims = g_new0(claim, vlp_table_row_count(table) + 1);
    for (size_t index = 0; index < json_array_size(notes); index++) {
        claim own = {.note = json_array_get(notes, index)};
        vlp_box place;
        const int row = vlp_box_from_json(json_object_get(own.note, "box"), &place)
                            ? find_row(table, &place, &own.likeness)
                            : -1;
        if (row >= 0 && own.likeness > claims[row].likeness)
            claims[row] = own;
    }
    return claims;
}

void vlp_notes_apply(const json_t *notes, vlp_table *table) {
    g_autofree claim *claims = notes ? assign(notes, table) : NULL;
    for (size_t row = 0; claims && row < vlp_table_row_count(table); row++)
        json_object_update_new(json_array_get(table->rows, row),
                               note_json(note_in(claims[row].note)));
}

void vlp_notes_set(json_t **notes, const vlp_table *table, size_t row, vlp_note note) {
    claim *claims = assign(*notes, table);
    const json_t *replaced = claims[row].note;
    g_free(claims);
    json_t *kept = json_array();
    for (size_t index = 0; index < json_array_size(*notes); index++)
        if (json_array_get(*notes, index) != replaced)
            json_array_append(kept, json_array_get(*notes, index));
    /* Even an empty one stays, lest another from near by take its place. */
    json_t *entry = note_json(note);
    json_object_set_new(entry, "box", json_deep_copy(vlp_table_cell(table, row, table->box_key)));
    json_array_append_new(kept, entry);
    json_decref(*notes);
    *notes = kept;
}
