/* Joins the runner of graphs to the terminal, which shows its progress, warnings and reports, and
 * stops it on Ctrl-C. */
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "app/host/graph/runner.h"

typedef struct vlp_console {
    vlp_meter meter;
    bool json;
    const char *work; /* as in vlp_common */
    json_t *reports;  /* for a session, the array that collects its steps' reports; else NULL */
    json_t *earlier;  /* for a command, the same of the steps that prepare its inputs */
} vlp_console;

/* A runner with the command's flags, which reports to `console`. */
vlp_runner vlp_console_runner(vlp_console *console, vlp_runtime *runtime, const vlp_common *common);
/* Plans the graph's outputs as vlp_outputs_plan does, and runs it with such a runner. Its
 * steps share a work folder, which stays until the last has saved its outputs. */
bool vlp_console_run(const vlp_runner *runner, vlp_graph *graph, const char *folder,
                     const char *session, GError **error);
