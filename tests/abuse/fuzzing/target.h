/* The fuzz targets: each turns any bytes into the files of one format, and opens them. */
#pragma once

#include "scene/error.h"

enum { MAX_TARGET_FILES = 8 };

/* An input is the content of the first file. Where there are several, a line "==> NAME <==" starts
 * each of the others, as `tail -n +1` prints them. */
typedef struct fuzz_target {
    const char *name;
    const char *files[MAX_TARGET_FILES + 1];
    void (*add_seeds)(GPtrArray *seeds); /* of GBytes, besides those in seeds/NAME; or NULL */
    /* Gets the input past checksums and compression; or NULL. It may change any content. */
    void (*seal)(GString *contents[MAX_TARGET_FILES]);
    const char *inner; /* a folder within, to open in place of the whole; or NULL */
    bool is_folder;    /* the folder is opened, and not the first file */
    char *(*account)(const char *path, GError **error); /* of what is no value; or NULL */
} fuzz_target;

/* The first target for NULL, and NULL after the last. */
const fuzz_target *fuzz_target_after(const fuzz_target *previous);
const fuzz_target *fuzz_target_find(const char *name);
/* Of GBytes. Each is sound, and so must open. */
GPtrArray *fuzz_target_seeds(const fuzz_target *target);
/* Each file's content, or NULL where the input has no such file. Free it with fuzz_files_free. */
GString **fuzz_files_split(const fuzz_target *target, const void *input, size_t size);
void fuzz_files_free(GString **contents);

/* Fills the working folder with what all inputs share, such as photographs. */
void fuzz_target_prepare(const fuzz_target *target);
/* Gives an account of all that was read, or NULL and an error. Aborts if a promise is broken. */
char *fuzz_target_open(const fuzz_target *target, GString **contents, GError **error);
char *fuzz_target_run(const fuzz_target *target, const void *input, size_t size, GError **error);
