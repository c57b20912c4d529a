/* Lists the operations and the backends. */
#include "app/cli/commands/commands.h"

void vlp_plugins_help(void) {
    printf("Usage: voxloupe plugins [--json]\n\n"
           "Lists the operations, the backends that work here, and the plugins that were skipped.\n"
           "VOXLOUPE_PLUGIN_PATH names more folders or files, separated by colons, and\n"
           "VOXLOUPE_PYTHON the interpreter of those in Python [default: python3].\n\n");
    vlp_common_help(VLP_FLAG_JSON);
}

static json_t *ports_json(const vlp_port *ports, int count) {
    json_t *list = json_array();
    for (const vlp_port *port = ports; port < ports + count; port++) {
        json_t *kinds = json_array();
        for (uint32_t kind = 1; vlp_kind_name(kind); kind <<= 1)
            if (port->kinds & kind)
                json_array_append_new(kinds, json_string(vlp_kind_name(kind)));
        json_array_append_new(list, json_pack("{ss so so so sb sb}", "key", port->key, "help",
                                              vlp_json_text(port->help), "unit",
                                              vlp_json_text(port->unit), "kinds", kinds, "optional",
                                              port->flags & VLP_OPTIONAL, "per_view",
                                              port->flags & VLP_PER_VIEW));
    }
    return list;
}

static json_t *parameter_json(const vlp_parameter *parameter) {
    static const char *const types[] = {"switch", "integer", "real", "choice",
                                        "reals",  "text",    "file"};
    json_t *entry =
        json_pack("{ss so so ss so}", "key", parameter->key, "help", vlp_json_text(parameter->help),
                  "unit", vlp_json_text(parameter->unit), "type", types[parameter->type], "default",
                  vlp_json_text(parameter->initial));
    if (vlp_parameter_is_bounded(parameter))
        json_object_set_new(entry, "range",
                            json_pack("[oo]", vlp_json_number(parameter->minimum),
                                      vlp_json_number(parameter->maximum)));
    if (parameter->flags & VLP_REQUIRED)
        json_object_set_new(entry, "required", json_true());
    if (parameter->type == VLP_CHOICE) {
        g_auto(GStrv) words = vlp_parameter_words(parameter);
        json_t *choices = json_array();
        for (char **word = words; *word; word++)
            json_array_append_new(choices, vlp_json_text(*word));
        json_object_set_new(entry, "choices", choices);
    }
    return entry;
}

/* The operation's backends. With a runtime, only those that work here are listed. */
static json_t *backends_json(const vlp_declaration *operation, vlp_runtime *runtime) {
    json_t *backends = json_array();
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++)
        if (operation->run[backend] &&
            (!runtime || vlp_runtime_device_for(runtime, backend, operation->file, NULL)))
            json_array_append_new(backends, json_string(vlp_backend_name(backend)));
    return backends;
}

static json_t *operation_json(const vlp_declaration *operation, vlp_runtime *runtime) {
    json_t *parameters = json_array();
    for (int index = 0; index < operation->parameter_count; index++)
        json_array_append_new(parameters, parameter_json(&operation->parameters[index]));
    return json_pack(
        "{ss so so so so so so so so so}", "name", operation->name, "summary",
        vlp_json_text(operation->summary), "plugin", vlp_json_text(operation->plugin_name),
        "version", vlp_json_text(operation->plugin_version), "file", vlp_json_text(operation->file),
        "backends", backends_json(operation, NULL), "available_backends",
        backends_json(operation, runtime), "inputs",
        ports_json(operation->inputs, operation->input_count), "outputs",
        ports_json(operation->outputs, operation->output_count), "parameters", parameters);
}

static void print_operation(const vlp_declaration *operation) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++)
        if (operation->run[backend])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", vlp_backend_name(backend));
    g_string_append_printf(text, "; from %s", operation->file);
    vlp_print_row(operation->name, operation->summary);
    vlp_print_row("", text->str);
}

static void print_backends(const vlp_registry *registry, vlp_runtime *runtime) {
    printf("\nBackends:\n");
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++) {
        g_autoptr(GError) error = NULL;
        const vlp_device *device = vlp_runtime_device(runtime, backend, &error);
        vlp_print_row(vlp_backend_name(backend), error ? error->message : device->name);
        for (guint index = 0; device && index < registry->libraries->len; index++) {
            const vlp_library *library = registry->libraries->pdata[index];
            g_autoptr(GError) lack = NULL;
            if (!vlp_runtime_device_for(runtime, backend, library->path, &lack))
                vlp_print_row("", lack->message);
        }
    }
}

bool vlp_plugins_command(const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(VLP_FLAG_JSON);
    if (!vlp_words_read(words, NULL, 0, (vlp_option[]){{0}}, &common, error))
        return false;
    vlp_say_warnings(registry->problems);
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(0, NULL);
    if (common.json) {
        json_t *list = json_array();
        for (size_t index = 0; index < registry->operations->len; index++)
            json_array_append_new(list, operation_json(vlp_registry_at(registry, index), runtime));
        vlp_print_json(list);
        return true;
    }
    printf("Operations:\n");
    for (size_t index = 0; index < registry->operations->len; index++)
        print_operation(vlp_registry_at(registry, index));
    print_backends(registry, runtime);
    return true;
}
