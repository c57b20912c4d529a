/* Checksums of files, remembered so that a file is read for one only once. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct vlp_checksums vlp_checksums;

/* `path` is the file that remembers them from one start to the next, or NULL. */
vlp_checksums *vlp_checksums_new(const char *path);
void vlp_checksums_free(vlp_checksums *checksums);
/* Appends a word that stands for the file's content, or for its absence. */
void vlp_checksums_describe(vlp_checksums *checksums, const char *path, GString *text);
/* Writes that file if there is anything new. A failure only costs time later. */
void vlp_checksums_save(vlp_checksums *checksums);
