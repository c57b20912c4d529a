/* The values of all of an operation's parameters. */
#pragma once

#include "app/host/registry/declaration.h"

typedef struct vlp_settings {
    vlp_setting of[VLP_MAX_PARAMETERS];
    bool is_typed[VLP_MAX_PARAMETERS];     /* as a flag, so that even "auto" is the user's choice */
    bool is_inherited[VLP_MAX_PARAMETERS]; /* from the scene that the operation goes on with */
} vlp_settings;

void vlp_settings_reset(vlp_settings *settings, const vlp_declaration *operation);
bool vlp_settings_equal(const vlp_declaration *operation, const vlp_settings *a,
                        const vlp_settings *b);
/* Adds a copy of the path of each file that is set. A result depends on what those files hold. */
void vlp_settings_list_files(const vlp_declaration *operation, const vlp_settings *settings,
                             GPtrArray *paths);
/* Refuses a required text that is empty, and a file that cannot be read. */
bool vlp_settings_check(const vlp_declaration *operation, const vlp_settings *settings,
                        GError **error);
