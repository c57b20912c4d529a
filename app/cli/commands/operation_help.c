/* An operation's --help, made from its declaration. */
#include "app/cli/commands/commands.h"
#include "app/cli/request.h"

static void print_port(const vlp_port *port, const char *label) {
    g_autofree char *kinds = vlp_kinds_describe(port->kinds);
    g_autofree char *text = g_strdup_printf(
        "%s [%s%s%s%s]", port->help, kinds, port->unit ? ", " : "", port->unit ? port->unit : "",
        port->flags & VLP_PER_VIEW       ? "; a file a view, with {name} in the path"
        : port->kinds == VLP_CALIBRATION ? "; repeat the flag for one in several files"
                                         : "");
    vlp_print_row(label, text);
}

static char *input_label(const vlp_port *port) {
    return port->flags & VLP_OPTIONAL ? g_strdup_printf("--%s FILE", port->key)
                                      : g_ascii_strup(port->key, -1);
}

static void print_parameter(const vlp_parameter *parameter) {
    static const char *const placeholders[] = {[VLP_INTEGER] = "N",
                                               [VLP_REAL] = "X",
                                               [VLP_REALS] = "X,Y,...",
                                               [VLP_TEXT] = "TEXT",
                                               [VLP_FILE] = "FILE"};
    const char *value =
        parameter->type == VLP_CHOICE ? parameter->choices : placeholders[parameter->type];
    g_autofree char *label = value ? g_strdup_printf("--%s %s", parameter->key, value)
                                   : g_strdup_printf("--[no-]%s", parameter->key);
    g_autoptr(GString) text = g_string_new(parameter->help);
    g_string_append(text, " [");
    if (parameter->unit)
        g_string_append_printf(text, "%s; ", parameter->unit);
    if (vlp_parameter_is_bounded(parameter))
        g_string_append_printf(text, "%.10g to %.10g; ", parameter->minimum, parameter->maximum);
    if (*parameter->initial)
        g_string_append_printf(text, "default: %s]", parameter->initial);
    else
        g_string_append(text, parameter->flags & VLP_REQUIRED ? "required]" : "default: none]");
    vlp_print_row(label, text->str);
}

static void print_parameters(const vlp_declaration *operation, const char *title, uint32_t level) {
    for (int index = 0; index < operation->parameter_count; index++) {
        if ((operation->parameters[index].flags & VLP_ADVANCED) != level)
            continue;
        if (title)
            printf("\n%s:\n", title);
        title = NULL;
        print_parameter(&operation->parameters[index]);
    }
}

static void print_columns(const vlp_columns *columns) {
    for (const vlp_column *column = columns->of; column < columns->of + columns->count; column++) {
        g_autofree char *label = g_strdup_printf("    \"%s\"", column->key);
        g_autofree char *text = column->type == VLP_COLUMN_CHOICE
                                    ? g_strdup_printf("%s [%s]", column->help, column->choices)
                                    : g_strdup(column->help);
        vlp_print_row(label, text);
    }
}

static void print_preparations(const vlp_registry *registry, const vlp_declaration *operation) {
    vlp_preparations preparations;
    vlp_preparations_find(&preparations, registry, operation);
    for (int kind = 0; kind < VLP_PREPARATION_COUNT; kind++) {
        const vlp_declaration *earlier = preparations.of[kind].operation;
        if (earlier)
            printf("  Where an input %s, %s runs first. Its flags, such as --%s, work here too.\n",
                   vlp_preparation_reason(kind), earlier->name, earlier->outputs->key);
    }
    if (!preparations.of[VLP_RECONSTRUCTING].operation)
        return;
    printf(
        "  So either visit may be bare photographs or a set of views. Scenes are drafts, unless\n"
        "  --quality says otherwise.\n");
    vlp_print_row("--keep FOLDER", "Save the cameras and scenes that are made on the way there");
    const int later = vlp_later_scene_input_find(operation);
    if (later < 0)
        return;
    g_autofree char *label = g_strconcat("--no-", operation->inputs[later].key, NULL);
    vlp_print_row(label, "Do not reconstruct the later visit, even if it has enough views");
}

void vlp_operation_help(const vlp_registry *registry, const vlp_declaration *operation) {
    printf("%s\n\nUsage: voxloupe %s", operation->summary, operation->name);
    for (int port = 0; port < operation->input_count; port++) {
        g_autofree char *label = input_label(&operation->inputs[port]);
        if (!(operation->inputs[port].flags & VLP_OPTIONAL))
            printf(" %s", label);
    }
    if (operation->output_count)
        printf(vlp_changes_output_find(operation) >= 0      ? " --report FILE"
               : operation->outputs[0].flags & VLP_OPTIONAL ? " [-o FILE]"
                                                            : " -o FILE");
    printf(" [FLAGS]\n%s", operation->input_count ? "\nInputs:\n" : "");
    for (int port = 0; port < operation->input_count; port++) {
        g_autofree char *label = input_label(&operation->inputs[port]);
        print_port(&operation->inputs[port], label);
    }
    if (operation->input_count && vlp_port_takes_folder(operation, 0))
        printf(
            "  Folders of images give a run for each name, with {name} in the outputs' paths.\n");
    print_preparations(registry, operation);
    printf("%s", operation->output_count ? "\nOutputs:\n" : "");
    for (int port = 0; port < operation->output_count; port++) {
        g_autofree char *label =
            g_strdup_printf("%s--%s FILE", port ? "" : "-o, ", operation->outputs[port].key);
        print_port(&operation->outputs[port], label);
        print_columns(&operation->columns[port]);
    }
    if (vlp_changes_output_find(operation) >= 0)
        vlp_print_row("--report FILE", "The changes with their pictures and sizes, as one .html "
                                       "file. Any output may stand in for -o.");
    print_parameters(operation, "Parameters", 0);
    print_parameters(operation, "Advanced parameters", VLP_ADVANCED);
    printf("\nGeneral:\n");
    vlp_common_help(vlp_operation_flags(operation));
    if (operation->isolated)
        vlp_isolation_help();
}
