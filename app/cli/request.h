/* What the command line asks of an operation. */
#pragma once

#include "app/cli/arguments.h"
#include "app/host/graph/preparation.h"
#include "app/host/graph/runner.h"

enum { VLP_MAX_INPUT_FILES = 8 };

typedef struct vlp_request {
    const vlp_declaration *operation;
    /* By port, each ending with NULL. Only a calibration has more than one file. */
    const char *inputs[VLP_MAX_PORTS][VLP_MAX_INPUT_FILES + 1];
    const char *outputs[VLP_MAX_PORTS];
    const char *report; /* of an operation that compares two visits, or NULL */
    vlp_settings settings;
    vlp_common common;
    /* The flags that neither the operation nor the command knows are offered to these. */
    vlp_preparations preparations;
    const char *prepared_by[VLP_PREPARATION_COUNT]; /* the first such word that each took */
} vlp_request;

/* Whether a folder at that input means a run for each of its files. To an operation on views or
 * scenes, a folder is one value. */
bool vlp_port_takes_folder(const vlp_declaration *operation, int port);
/* The vlp_common_flag bits of the flags that the operation's command takes. */
uint32_t vlp_operation_flags(const vlp_declaration *operation);

/* The request points into `words`, which must outlive it. */
bool vlp_request_read(vlp_request *request, const vlp_registry *registry,
                      const vlp_declaration *operation, char **words, GError **error);
/* The same, but it asks for no output, and nothing is prepared. */
bool vlp_request_read_inputs(vlp_request *request, const vlp_declaration *operation, char **words,
                             GError **error);
/* Adds the request to a graph as one step, with a file that is not yet open for each input. */
vlp_node *vlp_request_add_step(const vlp_request *request, vlp_graph *graph);
/* Opens those files, adds the steps that they need first, and says so. Refuses the flags of
 * one that is not needed. */
bool vlp_request_prepare(vlp_request *request, const vlp_runner *runner, vlp_graph *graph,
                         vlp_node *step, GError **error);
