/* The host's own, validated copy of an operation's tables, in this version's layout. */
#ifndef VLP_APP_HOST_DECLARATION_H
#define VLP_APP_HOST_DECLARATION_H

#include "scene/error.h"

#include <voxloupe/plugin.h>

enum { VLP_MAX_PORTS = 16, VLP_MAX_PARAMETERS = 64 };

typedef struct vlp_declaration {
    const char *name, *summary;
    const char *plugin_name, *plugin_version, *file;
    vlp_port inputs[VLP_MAX_PORTS], outputs[VLP_MAX_PORTS];
    vlp_parameter parameters[VLP_MAX_PARAMETERS];
    int input_count, output_count, parameter_count;
    vlp_run_function run[3]; /* by vlp_backend */
} vlp_declaration;

/* The plugin's operations, as an array of vlp_declaration whose text stays the plugin's. */
GArray *vlp_declarations_read(const vlp_plugin *plugin, GError **error);

/* Each gives an index, or -1. */
int vlp_input_find(const vlp_declaration *operation, const char *key);
int vlp_output_find(const vlp_declaration *operation, const char *key);
int vlp_parameter_find(const vlp_declaration *operation, const char *key);
int vlp_output_of_kind(const vlp_declaration *operation, vlp_kind kind);
/* The input whose views the VLP_PER_VIEW outputs follow. */
int vlp_views_input_find(const vlp_declaration *operation);

#endif
