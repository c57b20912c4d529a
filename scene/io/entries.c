#include "scene/io/entries.h"

#include "scene/io/lines.h"
#include "scene/io/text.h"

#include <stdint.h>

static void entry_free(void *memory) {
    vlp_entry *entry = memory;
    g_array_unref(entry->numbers);
    g_free(entry->name);
    g_free(entry->fault);
    g_free(entry);
}

vlp_entries vlp_entries_new(void) {
    return (vlp_entries){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free), NULL};
}

void vlp_entries_clear(vlp_entries *entries) {
    g_hash_table_unref(entries->by_name);
}

vlp_entry *vlp_entry_new(const char *name, const char *path, size_t line) {
    vlp_entry *entry = g_new(vlp_entry, 1);
    *entry =
        (vlp_entry){g_strdup(name), path, line, g_array_new(FALSE, FALSE, sizeof(double)), NULL};
    return entry;
}

void vlp_entry_append(vlp_entry *entry, const char *word) {
    double number;
    if (vlp_number_parse(word, &number))
        g_array_append_val(entry->numbers, number);
    else if (!entry->fault)
        entry->fault = g_strdup_printf("has '%.40s', which is not a number such as 1.5", word);
}

static char *plain_name(const char *name) {
    GString *plain = g_string_new(NULL);
    for (; *name; name++)
        if (g_ascii_isalnum(*name))
            g_string_append_c(plain, g_ascii_tolower(*name));
    return g_string_free(plain, FALSE);
}

static bool have_same_numbers(const vlp_entry *a, const vlp_entry *b) {
    bool same = a->numbers->len == b->numbers->len;
    for (guint index = 0; same && index < a->numbers->len; index++)
        same = g_array_index(a->numbers, double, index) == g_array_index(b->numbers, double, index);
    return same;
}

void vlp_entries_add(vlp_entries *entries, vlp_entry *entry) {
    const vlp_entry *earlier = vlp_entries_find(entries, entry->name);
    if (earlier && !entry->fault && (earlier->fault || !have_same_numbers(earlier, entry)))
        entry->fault = g_strdup_printf("contradicts line %zu of %s", earlier->line, earlier->path);
    g_hash_table_insert(entries->by_name, plain_name(entry->name), entry);
}

/* NAME=NUMBERS or NAME: NUMBERS, where a matrix may be written as [1 2; 3 4]. */
static void parse_line(vlp_entries *entries, const char *path, size_t line, char *text) {
    text[strcspn(text, "#")] = '\0';
    char *value = strpbrk(text, "=:");
    if (!value)
        return;
    *value++ = '\0';
    vlp_entry *entry = vlp_entry_new(g_strstrip(text), path, line);
    g_auto(GStrv) words = g_strsplit_set(value, " \t[;]", -1);
    for (char **word = words; *word; word++)
        if (**word)
            vlp_entry_append(entry, *word);
    vlp_entries_add(entries, entry);
}

void vlp_entries_parse_lines(vlp_entries *entries, const char *path, const char *text) {
    /* Beside decimal points a comma could mean anything, and is refused. */
    const bool decimal_commas = !g_regex_match_simple("\\d\\.\\d", text, 0, 0);
    for (vlp_lines lines = vlp_lines_of_text(text, strlen(text)); vlp_lines_next(&lines);) {
        g_autofree char *line = vlp_lines_words(&lines, SIZE_MAX);
        parse_line(entries, path, lines.number,
                   decimal_commas ? g_strdelimit(line, ",", '.') : line);
    }
}

const vlp_entry *vlp_entries_find(const vlp_entries *entries, const char *name) {
    g_autofree char *plain = plain_name(name);
    return g_hash_table_lookup(entries->by_name, plain);
}

bool vlp_entries_refuse(vlp_entries *entries, const char *name, const char *complaint,
                        GError **error) {
    const vlp_entry *entry = vlp_entries_find(entries, name);
    entries->blamed = entry->path;
    return VLP_REFUSE(error, "line %zu: %s %s", entry->line, entry->name, complaint);
}

bool vlp_entries_get(vlp_entries *entries, const char *name, size_t count, double *numbers,
                     GError **error) {
    const vlp_entry *entry = vlp_entries_find(entries, name);
    if (!entry)
        return VLP_REFUSE(error, "it has no %s", name);
    if (entry->fault)
        return vlp_entries_refuse(entries, name, entry->fault, error);
    if (entry->numbers->len != count) {
        g_autofree char *complaint = g_strdup_printf("needs %zu number%s, and has %u", count,
                                                     count == 1 ? "" : "s", entry->numbers->len);
        return vlp_entries_refuse(entries, name, complaint, error);
    }
    memcpy(numbers, entry->numbers->data, count * sizeof *numbers);
    return true;
}
