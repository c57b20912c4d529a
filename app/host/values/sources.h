/* The files that a value was read from, and whether they still hold what they did. */
#pragma once

#include "app/host/values/value.h"

/* Reference-counted, and read-only once made. */
typedef struct vlp_sources {
    GPtrArray *files;   /* the paths of those whose content counts, which need not exist */
    GPtrArray *watched; /* those, and the folders and files that may bring in others */
    char *stamp;        /* of `watched`, as they were read */
    char *files_stamp;  /* of `files`, likewise; empty if they could not be read */
    char *layout;       /* a digest of a set's names and cameras, or else empty */
} vlp_sources;

/* Opens the path as whatever it holds, and gives its sources even if that fails. `earlier` are
 * those from its last opening, or NULL. If they change meanwhile, the stamps are empty, and so
 * never current. */
vlp_value *vlp_sources_open(vlp_runtime *runtime, const char *path, vlp_view_filter filter,
                            const vlp_sources *earlier, vlp_sources **sources, GError **error);
/* Of files that a plugin reads by itself. A folder stands for the files directly in it. */
vlp_sources *vlp_sources_of_paths(const GPtrArray *paths);
/* Of a value that is open, as they stand now: its photographs and their cameras, or its file. A
 * scene's own file is not among them. */
vlp_sources *vlp_sources_of_value(const vlp_value *value);
vlp_sources *vlp_sources_ref(vlp_sources *sources);
void vlp_sources_unref(void *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_sources, vlp_sources_unref)

/* Whether both openings gave the same value. */
bool vlp_sources_equal(const vlp_sources *a, const vlp_sources *b);
/* Whether none of `files` has been written since. */
bool vlp_sources_are_current(const vlp_sources *sources);

/* A text that changes whenever one of the paths is written, replaced, made or removed. */
char *vlp_paths_stamp(const GPtrArray *paths);
