/* The commands. Each takes the words after its name, and has a function that prints its help. */
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/terminal.h"
#include "app/host/registry/registry.h"

bool vlp_operation_command(const vlp_registry *registry, const vlp_declaration *operation,
                           char **words, GError **error);
void vlp_operation_help(const vlp_registry *registry, const vlp_declaration *operation);

bool vlp_view_command(const vlp_registry *registry, char **words, GError **error);
void vlp_view_help(void);
bool vlp_demo_command(const vlp_registry *registry, char **words, GError **error);
void vlp_demo_help(void);
bool vlp_info_command(const vlp_registry *registry, char **words, GError **error);
void vlp_info_help(void);
bool vlp_convert_command(const vlp_registry *registry, char **words, GError **error);
void vlp_convert_help(void);
bool vlp_run_command(const vlp_registry *registry, char **words, GError **error);
void vlp_run_help(void);
bool vlp_plugins_command(const vlp_registry *registry, char **words, GError **error);
void vlp_plugins_help(void);
bool vlp_new_plugin_command(const vlp_registry *registry, char **words, GError **error);
void vlp_new_plugin_help(void);
bool vlp_check_plugin_command(const vlp_registry *registry, char **words, GError **error);
void vlp_check_plugin_help(void);
