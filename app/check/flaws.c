#include "app/check/flaws.h"

#include "scene/array.h"

static bool is_text(const char *text) {
    return *text && g_utf8_validate(text, -1, NULL);
}

static const char *help_flaw(const char *help, const char *unit) {
    return !is_text(help) || (unit && !g_utf8_validate(unit, -1, NULL))
               ? "has a help that is empty, or a help or unit that is not UTF-8"
               : NULL;
}

static const char *port_flaw(const vlp_port *port, bool is_input) {
    if (!vlp_kind_name(1U << (g_bit_storage(port->kinds) - 1)))
        return "has a kind that this version does not know";
    if (port->types >= 2 * VLP_F64)
        return "has types that are no vlp_type";
    if (is_input && port->flags & VLP_PER_VIEW)
        return "is VLP_PER_VIEW, which only an output can be";
    if (port->flags & VLP_UNPOSED && !(is_input && port->kinds & VLP_VIEWS))
        return "is VLP_UNPOSED, which only an input of views can be";
    if (!is_input && port->kinds & VLP_CALIBRATION)
        return "is of a kind that operations cannot make";
    return help_flaw(port->help, port->unit);
}

static const char *parameter_flaw(const vlp_parameter *parameter) {
    if (!(parameter->minimum <= parameter->maximum))
        return "has a minimum above its maximum";
    if (parameter->choices && parameter->type != VLP_CHOICE)
        return "has choices, but its type is not VLP_CHOICE";
    if (parameter->flags & VLP_REQUIRED && !vlp_parameter_takes_text(parameter))
        return "is VLP_REQUIRED, which only a text or a file can be";
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    for (char **word = words; word && *word; word++)
        if (!is_text(*word) || g_strv_contains((const char *const *)word + 1, *word))
            return "has a choice that is empty, or is there twice";
    return help_flaw(parameter->help, parameter->unit);
}

char *vlp_declaration_flaw(const vlp_declaration *operation) {
    if (!is_text(operation->summary) || strchr(operation->summary, '\n'))
        return g_strdup("its summary is not one line of UTF-8");
    const char *key = NULL, *flaw = NULL;
    for (int index = 0; !flaw && index < operation->input_count; index++) {
        key = operation->inputs[index].key;
        flaw = port_flaw(&operation->inputs[index], true);
    }
    for (int index = 0; !flaw && index < operation->output_count; index++) {
        key = operation->outputs[index].key;
        flaw = port_flaw(&operation->outputs[index], false);
    }
    for (int index = 0; !flaw && index < operation->parameter_count; index++) {
        key = operation->parameters[index].key;
        flaw = parameter_flaw(&operation->parameters[index]);
    }
    return flaw ? g_strdup_printf("'%s' %s", key, flaw) : NULL;
}
