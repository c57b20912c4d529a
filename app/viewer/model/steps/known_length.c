#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"

static vlp_form *scaling_form(const vlp_document *document) {
    const vlp_declaration *operation = vlp_registry_find(document->registry, "set-scale");
    /* A user's plugin may have taken the name. */
    return operation && vlp_parameter_find(operation, "measured") >= 0 &&
                   vlp_parameter_find(operation, "length") >= 0 &&
                   vlp_views_input_find(operation) == 0
               ? vlp_form_of(document, operation)
               : NULL;
}

vlp_layer *vlp_layer_scalable_set(const vlp_document *document, const vlp_layer *layer) {
    vlp_layer *set = vlp_layers_nearest_source(&document->layers, layer, VLP_VIEWS);
    return set && vlp_layer_is_posed(set) && !set->is_preview && scaling_form(document) ? set
                                                                                        : NULL;
}

static bool set_parameter(const vlp_declaration *operation, vlp_settings *settings, const char *key,
                          const char *text, GError **error) {
    const int index = vlp_parameter_find(operation, key);
    return vlp_setting_parse(&operation->parameters[index], text, &settings->of[index], error);
}

void vlp_set_scale(vlp_document *document, vlp_layer *set, double measured, const char *metres) {
    vlp_form *form = scaling_form(document);
    vlp_settings settings = form->recipe.settings;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GError) error = NULL;
    if (!set_parameter(form->operation, &settings, "length", metres, &error) ||
        !set_parameter(form->operation, &settings, "measured",
                       g_ascii_formatd(digits, sizeof digits, "%.7g", measured), &error)) {
        vlp_messages_fail(&document->messages, error);
        return;
    }
    form->inputs[0] = set->id;
    vlp_form_bind(document, form);
    const vlp_recipe before = form->recipe;
    form->recipe.settings = settings;
    document->form = (int)(form - document->forms);
    vlp_form_edited(document, form, &before);
    vlp_form_run(document, form, 0);
    /* Its cameras would be drawn beside the new ones, at the old scale. */
    set->visible &= set->in_3d;
}
