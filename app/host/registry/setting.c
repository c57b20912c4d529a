#include "app/host/registry/setting.h"

#include <errno.h>
#include <unistd.h>

bool vlp_settings_equal(const vlp_declaration *operation, const vlp_settings *a,
                        const vlp_settings *b) {
    bool equal = true;
    for (int index = 0; equal && index < operation->parameter_count; index++)
        equal = vlp_setting_equal(&a->of[index], &b->of[index]);
    return equal;
}

void vlp_settings_reset(vlp_settings *settings, const vlp_declaration *operation) {
    *settings = (vlp_settings){0};
    for (int index = 0; index < operation->parameter_count; index++) {
        const vlp_parameter *parameter = &operation->parameters[index];
        vlp_setting_parse(parameter, parameter->initial, &settings->of[index], NULL);
    }
}

void vlp_settings_list_files(const vlp_declaration *operation, const vlp_settings *settings,
                             GPtrArray *paths) {
    for (int index = 0; index < operation->parameter_count; index++)
        if (operation->parameters[index].type == VLP_FILE && *settings->of[index].text)
            g_ptr_array_add(paths, g_strdup(settings->of[index].text));
}

bool vlp_settings_check(const vlp_declaration *operation, const vlp_settings *settings,
                        GError **error) {
    for (int index = 0; index < operation->parameter_count; index++) {
        const vlp_parameter *parameter = &operation->parameters[index];
        const char *text = settings->of[index].text;
        if (text && !*text && parameter->flags & VLP_REQUIRED)
            return VLP_MISUSE(error, "%s needs --%s (%s)", operation->name, parameter->key,
                              parameter->help);
        if (text && *text && parameter->type == VLP_FILE && access(text, R_OK) != 0)
            return VLP_REFUSE(error, "--%s %s: %s", parameter->key, text, g_strerror(errno));
    }
    return true;
}
