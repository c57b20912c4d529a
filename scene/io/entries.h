/* The named lists of numbers in some text files. Names are compared by their letters and digits, in
 * either case. Files hold other things too, so a fault in an entry shows only when it is used. */
#ifndef VLP_SCENE_IO_ENTRIES_H
#define VLP_SCENE_IO_ENTRIES_H

#include "scene/error.h"

typedef struct vlp_entry {
    char *name; /* as written */
    const char *path;
    size_t line;
    GArray *numbers; /* of double */
    char *fault;     /* or NULL */
} vlp_entry;

typedef struct vlp_entries {
    GHashTable *by_name;
    const char *blamed; /* the file at fault for the last error, if it was a single one */
} vlp_entries;

vlp_entries vlp_entries_new(void);
void vlp_entries_clear(vlp_entries *entries);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_entries, vlp_entries_clear)

/* Each adds a file's entries. `path` must outlive them. */
void vlp_entries_parse_lines(vlp_entries *entries, const char *path, const char *text);
bool vlp_entries_parse_yaml(vlp_entries *entries, const char *path, const char *text,
                            GError **error);

vlp_entry *vlp_entry_new(const char *name, const char *path, size_t line);
void vlp_entry_append(vlp_entry *entry, const char *word);
/* Takes over the entry. */
void vlp_entries_add(vlp_entries *entries, vlp_entry *entry);

/* NULL if there is none. */
const vlp_entry *vlp_entries_find(const vlp_entries *entries, const char *name);
/* Refuses an entry that is missing, faulty or of another length. */
bool vlp_entries_get(vlp_entries *entries, const char *name, size_t count, double *numbers,
                     GError **error);
/* An error such as "line 3: cam0 " followed by the complaint. Always false. */
bool vlp_entries_refuse(vlp_entries *entries, const char *name, const char *complaint,
                        GError **error);

#endif
