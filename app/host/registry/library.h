/* One build of a plugin's file, and the operations that it declares. Read-only once loaded. */
#pragma once

#include "app/host/process/worker.h"
#include "app/host/registry/declaration.h"

typedef struct vlp_isolation {
    bool in_process;
    double patience_s;  /* how long a worker may stay silent; 0 for ever */
    const char *python; /* interned; NULL for VOXLOUPE_PYTHON, or else python3 */
    /* Whether a Python plugin that failed to load, and has not changed, is skipped untried. */
    bool trusts_failures;
} vlp_isolation;

static const vlp_isolation VLP_USUAL_ISOLATION = {.patience_s = 60};

typedef struct vlp_library {
    char *path;
    char *stamp;        /* as vlp_library_stamp gave it when it was loaded */
    GArray *operations; /* of vlp_declaration; NULL if it could not be loaded */
    char *problem;      /* why it could not be loaded, or NULL */
    /* For one that runs in a worker. */
    GBytes *description;
    double patience_s;
    /* For one in Python, which has a worker even if it is asked to run in the process. */
    char *python;       /* the interpreter's path, or else NULL */
    bool is_debugged;   /* that is asked */
    bool is_untried;    /* its problem is one from the cache */
    vlp_worker **spare; /* holds the worker that described it, until a run takes that; atomic */
} vlp_library;

/* Loads the file into this process for good: its tables are used to the end, and its threads may
 * outlive a run. */
const vlp_plugin *vlp_plugin_load(const char *path, GError **error);

/* The path is absolute. Never NULL. */
vlp_library *vlp_library_load(const char *path, vlp_isolation isolation);
void vlp_library_free(void *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_library, vlp_library_free)

const vlp_declaration *vlp_library_find(const vlp_library *library, const char *name);
vlp_worker *vlp_library_start_worker(const vlp_library *library, size_t memory_limit,
                                     GError **error);

/* Ends a worker that was kept for the first run of a plugin that has since changed. */
void vlp_library_dismiss_spare(const vlp_library *library);

/* The paths of a plugin's file and, in Python, of the modules that it imports from its folder. */
GPtrArray *vlp_library_files(const char *path);
/* A text that changes whenever one of those is written or replaced. */
char *vlp_library_stamp(const char *path);
