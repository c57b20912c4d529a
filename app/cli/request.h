/* What the command line asks of an operation. */
#ifndef VLP_APP_CLI_REQUEST_H
#define VLP_APP_CLI_REQUEST_H

#include "app/cli/arguments.h"

enum { VLP_MAX_INPUT_FILES = 8 };

typedef struct vlp_request {
    const vlp_declaration *operation;
    /* By port, each ending with NULL. Only a calibration has more than one file. */
    const char *inputs[VLP_MAX_PORTS][VLP_MAX_INPUT_FILES + 1];
    const char *outputs[VLP_MAX_PORTS];
    vlp_settings settings;
    vlp_common common;
} vlp_request;

/* Its text stays that of `words`. */
bool vlp_request_read(vlp_request *request, const vlp_declaration *operation, char **words,
                      GError **error);
/* The same, but it asks for no output. */
bool vlp_request_read_inputs(vlp_request *request, const vlp_declaration *operation, char **words,
                             GError **error);
/* A job that lacks only its inputs. */
vlp_job *vlp_request_job(const vlp_request *request, vlp_runtime *runtime);
/* Opens one of the job's inputs from `paths`, which end with NULL, and says its warnings. */
bool vlp_request_open(const vlp_request *request, vlp_job *job, int port, const char *const *paths,
                      GError **error);
bool vlp_request_open_all(const vlp_request *request, vlp_job *job, GError **error);

#endif
