/* The viewer, as the command line starts it. */
#pragma once

#include "app/host/jobs/job.h"
#include "app/host/registry/registry.h"

typedef struct vlp_viewer vlp_viewer;

static const size_t VLP_USUAL_MAX_RESULTS = (size_t)4 << 30;

/* Where to cut the volume that is shown once the files are open and the run is over. */
typedef struct vlp_slice_request {
    char axis;     /* 'x', 'y' or 'z'; 0 for no request */
    int64_t index; /* negative to leave it to the viewer */
} vlp_slice_request;

typedef struct vlp_viewer_request {
    const char *const *paths;     /* ends with NULL */
    bool reads_stdin;             /* for more paths, one a line */
    const vlp_declaration *run;   /* once the paths are open; or NULL */
    const vlp_settings *settings; /* for `run`; NULL for its defaults */
    const char *show;             /* an output of `run` to make and select; or NULL */
    vlp_slice_request slice;
    int64_t view;           /* of the set that is then shown, from 1; or 0 */
    int64_t row;            /* of the table that is then selected, from 1; or 0 */
    const char *screenshot; /* save the window once it is at rest, and return; or NULL */
    int backend;            /* a vlp_backend or VLP_AUTO_BACKEND */
    int threads;
    size_t max_memory;
    size_t max_results; /* the bytes that a store of results may take; 0 to keep none */
    vlp_view_filter filter;
    int width, height; /* of the window, or 0 */
    /* For a program that drives the viewer from within, which then needs no display. It is called
     * after each frame, and says whether it wants another. */
    bool (*on_frame)(vlp_viewer *viewer, void *listener);
    void *listener;
} vlp_viewer_request;

/* What the status bar said last. */
typedef struct vlp_viewer_report {
    vlp_backend backend;
    double compute_ms;
    const char *transfer; /* static text */
} vlp_viewer_report;

/* Whether a window would be seen. */
bool vlp_viewer_has_display(void);
/* Returns when the window closes. Errors appear in it, unless it is there for a screenshot. */
bool vlp_viewer_run(const vlp_registry *registry, const vlp_viewer_request *request,
                    vlp_viewer_report *report, GError **error);
