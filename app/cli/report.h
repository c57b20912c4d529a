/* What the command line says of finished jobs. */
#pragma once

#include "app/cli/terminal.h"
#include "app/host/graph/runner.h"

/* The operation, its backend and device, and the most memory used there so far. */
json_t *vlp_report_new(const vlp_job *job);
/* Adds a saved run's time, metrics and warnings, and the names of its outputs. */
void vlp_report_add_results(json_t *report, const vlp_step_run *run);
/* The sum of "compute_ms" over an array of reports. */
double vlp_report_total_ms(const json_t *reports);
/* `texts` holds text. */
json_t *vlp_report_list(const GPtrArray *texts);
/* `metrics` holds vlp_metric. */
json_t *vlp_report_metrics(const GArray *metrics);
/* A line for each, or all on one line after `label` if that is not NULL. */
char *vlp_report_metrics_text(const GArray *metrics, const char *label);
void vlp_report_print_metrics(const GArray *metrics, const char *label);
/* As JSON, or else its time as a message, after `what` was done. */
void vlp_report_print(json_t *report, const char *what, bool json);
