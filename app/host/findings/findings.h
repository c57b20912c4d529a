/* What a comparison of two visits found, gathered for the report that is handed over. It refers to
 * no graph, and belongs to one thread at a time. */
#pragma once

#include "app/host/jobs/state/job_state.h"
#include "scene/io/staging.h"

typedef struct vlp_visit {
    char *name;       /* of its folder or file */
    vlp_value *views; /* NULL if its photographs are not known */
    GArray *posing;   /* the vlp_metric of the step that posed it, or NULL */
    GArray *building; /* and of the one that made its scene */
} vlp_visit;

typedef struct vlp_findings {
    const vlp_declaration *operation;
    vlp_settings settings;
    vlp_visit visits[2];
    bool is_metric;
    vlp_box bounds;      /* of the earlier scene */
    GPtrArray *warnings; /* of text, from all the steps */
    /* For each later view, if the operation compares views: what was expected, reduced and in bytes
     * of RGBA, transparent where the comparison is unknown. It has no data until it is taken. */
    GArray *expected;

    vlp_value *table;
    GArray *metrics; /* of vlp_metric */
} vlp_findings;

/* The operation's picture of each view as the earlier visit would have shown it, or -1. */
int vlp_expected_output_find(const vlp_declaration *operation);
bool vlp_findings_path_check(const char *path, GError **error);

/* Starts with the operation's inputs, by port. */
vlp_findings *vlp_findings_new(const vlp_declaration *operation, const vlp_settings *settings,
                               vlp_value *const inputs[VLP_MAX_PORTS]);
void vlp_findings_free(vlp_findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_findings, vlp_findings_free)
/* `warnings` holds text, or is NULL. */
void vlp_findings_warn(const vlp_findings *findings, const GPtrArray *warnings);
/* Takes the little that it needs of one view, whose outputs may then be dropped. */
bool vlp_findings_take_view(const vlp_findings *findings, vlp_value *const outputs[VLP_MAX_PORTS],
                            int64_t item, GError **error);
/* Takes the table and the metrics, once the run is over. */
void vlp_findings_conclude(vlp_findings *findings, vlp_value *const outputs[VLP_MAX_PORTS],
                           GArray *metrics);
