/* The host's own, validated copy of an operation's tables, in this version's layout. */
#pragma once

#include "app/host/registry/parameter.h"

enum { VLP_MAX_PORTS = 16, VLP_MAX_PARAMETERS = 64, VLP_MAX_COLUMNS = 32 };

typedef struct vlp_columns {
    vlp_column of[VLP_MAX_COLUMNS];
    int count;
} vlp_columns;

typedef struct vlp_declaration {
    const char *name, *summary;
    const char *plugin_name, *plugin_version, *file;
    const struct vlp_library *isolated; /* what a worker must load; NULL if it runs here */
    vlp_port inputs[VLP_MAX_PORTS], outputs[VLP_MAX_PORTS];
    vlp_columns columns[VLP_MAX_PORTS]; /* by output; a port's own are in the plugin's layout */
    vlp_parameter parameters[VLP_MAX_PARAMETERS];
    int input_count, output_count, parameter_count;
    /* By vlp_backend. Of an isolated operation, these and `pool` only tell which exist. */
    vlp_run_function run[3];
    vlp_status (*pool)(vlp_run *run, const double *sums);
} vlp_declaration;

/* The plugin's operations, as an array of vlp_declaration whose text stays the plugin's. */
GArray *vlp_declarations_read(const vlp_plugin *plugin, GError **error);

/* Each gives an index, or -1. */
int vlp_input_find(const vlp_declaration *operation, const char *key);
int vlp_output_find(const vlp_declaration *operation, const char *key);
int vlp_parameter_find(const vlp_declaration *operation, const char *key);
int vlp_output_of_kind(const vlp_declaration *operation, vlp_kind kind);
int vlp_column_find(const vlp_columns *columns, const char *key);
/* The input whose views the VLP_PER_VIEW outputs follow. */
int vlp_views_input_find(const vlp_declaration *operation);
/* The first that takes photographs with no cameras. */
int vlp_bare_input_find(const vlp_declaration *operation);
/* An operation compares two visits if it starts from a scene and lists boxes as "objects". These
 * give that table, and the optional input for a scene of the later visit. */
int vlp_changes_output_find(const vlp_declaration *operation);
int vlp_later_scene_input_find(const vlp_declaration *operation);
