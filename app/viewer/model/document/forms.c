#include "app/viewer/model/document/forms.h"

static bool is_loaded(const vlp_registry *registry, const vlp_declaration *operation) {
    return !operation->isolated || g_ptr_array_find(registry->libraries, operation->isolated, NULL);
}

vlp_form *vlp_forms_new(const vlp_registry *registry) {
    vlp_form *forms = g_new0(vlp_form, registry->operations->len + 1);
    for (guint index = 0; index < registry->operations->len; index++) {
        vlp_form *form = &forms[index];
        form->operation = vlp_registry_at(registry, index);
        form->is_gone = !is_loaded(registry, form->operation);
        vlp_settings_reset(&form->recipe.settings, form->operation);
        vlp_form_reset_ports(form);
    }
    return forms;
}

vlp_form *vlp_form_of(const vlp_document *document, const vlp_declaration *operation) {
    for (vlp_form *form = document->forms; form->operation; form++)
        if (form->operation == operation)
            return form;
    return NULL;
}

/* Whether an optional output is made without being asked for. Such results cover no other: they
 * wait in the list, or behind a key. */
static bool is_made_from_the_start(const vlp_port *output) {
    return output->kinds & (VLP_MESH | VLP_TABLE) || vlp_port_makes_stand_ins(output);
}

void vlp_form_reset_ports(vlp_form *form) {
    memset(form->recipe.inputs, 0, sizeof form->recipe.inputs);
    /* With every output optional, a run would otherwise show nothing. */
    for (int port = 0; port < form->operation->output_count; port++)
        form->recipe.wanted[port] =
            port == 0 || is_made_from_the_start(&form->operation->outputs[port]);
}

int vlp_form_box_parameter(const vlp_form *form) {
    const int index = vlp_parameter_find(form->operation, "box");
    return index >= 0 && form->operation->parameters[index].type == VLP_REALS ? index : -1;
}

/* The box is rounded to a few digits, since the user will read and copy them. */
void vlp_form_take_clip_box(const vlp_document *document, vlp_form *form) {
    const vlp_box *box = &document->clip.box;
    const double steps = pow(10, 3 - floor(log10(vlp_orbit_around(box->least, box->most).radius)));
    vlp_setting setting = vlp_clip_setting(document);
    for (int index = 0; index < setting.count; index++)
        setting.numbers[index] = round(setting.numbers[index] * steps) / steps;
    form->recipe.settings.of[vlp_form_box_parameter(form)] = setting;
}

bool vlp_recipes_equal(const vlp_declaration *operation, const vlp_recipe *a, const vlp_recipe *b) {
    bool equal = vlp_settings_equal(operation, &a->settings, &b->settings);
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        equal &=
            vlp_link_equal(a->inputs[port], b->inputs[port]) && a->wanted[port] == b->wanted[port];
    return equal;
}
