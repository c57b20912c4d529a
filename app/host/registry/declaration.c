#include "app/host/registry/declaration.h"

#include "scene/array.h"

enum { MAX_OPERATIONS = 256 };

/* The commands and common flags of the command line, present and planned. */
static const char *const RESERVED_NAMES[] = {"view",    "demo", "info",       "convert",      "run",
                                             "plugins", "help", "new-plugin", "check-plugin", NULL};
static const char *const RESERVED_KEYS[] = {
    "backend", "threads", "max-memory", "json",        "repeat",     "only", "except",
    "help",    "output",  "in-process", "depth-scale", "hang-after", NULL};

static bool is_key(const char *text) {
    return text && g_ascii_islower(text[0]) && !g_str_has_prefix(text, "no-") &&
           text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")] == '\0';
}

/* Copies a table, whose entries have the plugin's size, into entries of the host's size. Every
 * entry begins with a text that is NULL in the last. Gives the count, or -1 if it is too many. */
static int copy_table(const void *table, size_t stride, void *copy, size_t size, int capacity) {
    const char *entry = table;
    int count = 0;
    for (; entry && *(const char *const *)entry; entry += stride, count++) {
        if (count == capacity)
            return -1;
        memcpy((char *)copy + (size_t)count * size, entry, MIN(stride, size));
    }
    return count;
}

static bool check_key(GHashTable *seen, const char *key, const char *help, GError **error) {
    if (!is_key(key) || g_strv_contains(RESERVED_KEYS, key))
        return VLP_REFUSE(error, "the key '%s' is reserved, or is not a lower-case word", key);
    if (!g_hash_table_add(seen, (char *)key))
        return VLP_REFUSE(error, "the key '%s' is used twice", key);
    return help || VLP_REFUSE(error, "'%s' has no help", key);
}

static bool check_column(const vlp_declaration *operation, const vlp_columns *columns, int index,
                         GError **error) {
    const vlp_column *column = &columns->of[index];
    if (!is_key(column->key) || vlp_column_find(columns, column->key) != index)
        return VLP_REFUSE(error, "the column '%s' is declared twice, or is not a lower-case word",
                          column->key);
    if (!column->help || column->type > VLP_COLUMN_BOX ||
        (column->type == VLP_COLUMN_CHOICE && !column->choices))
        return VLP_REFUSE(error, "the column '%s' lacks help, a known type or its choices",
                          column->key);
    return column->type != VLP_COLUMN_VIEWS || vlp_views_input_find(operation) >= 0 ||
           VLP_REFUSE(error, "the column '%s' lists views, but no input is views", column->key);
}

static bool read_columns(const vlp_plugin *plugin, vlp_declaration *operation, GError **error) {
    const bool has_columns = plugin->size > offsetof(vlp_plugin, column_size) &&
                             plugin->column_size > offsetof(vlp_column, type);
    for (int port = 0; port < operation->output_count; port++) {
        const vlp_port *output = &operation->outputs[port];
        vlp_columns *columns = &operation->columns[port];
        if (output->kinds != VLP_TABLE)
            continue;
        if (has_columns)
            columns->count = copy_table(output->columns, plugin->column_size, columns->of,
                                        sizeof(vlp_column), VLP_MAX_COLUMNS);
        if (columns->count <= 0)
            return VLP_REFUSE(error, "the table '%s' needs 1 to %d columns", output->key,
                              VLP_MAX_COLUMNS);
        for (int index = 0; index < columns->count; index++)
            if (!check_column(operation, columns, index, error))
                return false;
    }
    return true;
}

static bool check_ports(const vlp_declaration *operation, GHashTable *seen, GError **error) {
    for (int index = 0; index < operation->input_count; index++) {
        const vlp_port *port = &operation->inputs[index];
        if (!check_key(seen, port->key, port->help, error))
            return false;
        if (!port->kinds)
            return VLP_REFUSE(error, "the input '%s' has no kind", port->key);
        if (port->kinds & VLP_TABLE)
            return VLP_REFUSE(error, "the input '%s' is a table, which only an output can be",
                              port->key);
    }
    for (int index = 0; index < operation->output_count; index++) {
        const vlp_port *port = &operation->outputs[index];
        if (!check_key(seen, port->key, port->help, error))
            return false;
        if (!vlp_kind_name(port->kinds))
            return VLP_REFUSE(error, "the output '%s' needs exactly one kind", port->key);
        if (port->flags & VLP_PER_VIEW && port->kinds & (VLP_SCENE | VLP_TABLE | VLP_VIEWS))
            return VLP_REFUSE(error, "the output '%s' is a %s, which cannot be per view", port->key,
                              vlp_kind_name(port->kinds));
        if (port->flags & VLP_PER_VIEW && vlp_views_input_find(operation) < 0)
            return VLP_REFUSE(error, "the output '%s' is per view, but no input is views",
                              port->key);
    }
    return true;
}

static bool check_parameters(const vlp_declaration *operation, GHashTable *seen, GError **error) {
    for (int index = 0; index < operation->parameter_count; index++) {
        const vlp_parameter *parameter = &operation->parameters[index];
        if (!check_key(seen, parameter->key, parameter->help, error))
            return false;
        if (!parameter->initial || parameter->type > VLP_FILE ||
            (parameter->type == VLP_CHOICE && !parameter->choices))
            return VLP_REFUSE(error, "'%s' lacks a default, a known type or its choices",
                              parameter->key);
        vlp_setting initial;
        if (!vlp_setting_parse(parameter, parameter->initial, &initial, error))
            return vlp_blame(error, "bad default");
    }
    return true;
}

static bool read_operation(const vlp_plugin *plugin, const vlp_operation *declared,
                           vlp_declaration *operation, GError **error) {
    *operation =
        (vlp_declaration){.name = declared->name,
                          .summary = declared->summary,
                          .plugin_name = plugin->name,
                          .plugin_version = plugin->version,
                          .run = {declared->run_cpu, declared->run_cuda, declared->run_opencl},
                          .pool = declared->pool};
    operation->input_count = copy_table(declared->inputs, plugin->port_size, operation->inputs,
                                        sizeof(vlp_port), VLP_MAX_PORTS);
    operation->output_count = copy_table(declared->outputs, plugin->port_size, operation->outputs,
                                         sizeof(vlp_port), VLP_MAX_PORTS);
    operation->parameter_count =
        copy_table(declared->parameters, plugin->parameter_size, operation->parameters,
                   sizeof(vlp_parameter), VLP_MAX_PARAMETERS);
    if (!is_key(operation->name) || g_strv_contains(RESERVED_NAMES, operation->name))
        return VLP_REFUSE(error, "the name is reserved, or is not a lower-case word");
    if (!operation->summary || !(declared->run_cpu || declared->run_cuda || declared->run_opencl))
        return VLP_REFUSE(error, "it needs a summary and a run function");
    if (operation->input_count < 0 || operation->output_count < 0 || operation->parameter_count < 0)
        return VLP_REFUSE(error, "the limits are %d inputs, %d outputs and %d parameters",
                          VLP_MAX_PORTS, VLP_MAX_PORTS, VLP_MAX_PARAMETERS);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    return check_ports(operation, seen, error) && read_columns(plugin, operation, error) &&
           check_parameters(operation, seen, error);
}

/* The sizes are those of the first ABI, which later fields will not change. */
static bool check_header(const vlp_plugin *plugin, GError **error) {
    if (plugin->abi_version != VLP_ABI_VERSION)
        return VLP_REFUSE(error, "it was built for plugin ABI %u, and this program has ABI %d",
                          plugin->abi_version, VLP_ABI_VERSION);
    if (plugin->size <= offsetof(vlp_plugin, operations) ||
        plugin->operation_size <= offsetof(vlp_operation, run_opencl) ||
        plugin->port_size <= offsetof(vlp_port, flags) ||
        plugin->parameter_size <= offsetof(vlp_parameter, flags) || !plugin->name ||
        !plugin->version)
        return VLP_REFUSE(error, "its entry is incomplete; declare it with VLP_PLUGIN");
    return true;
}

GArray *vlp_declarations_read(const vlp_plugin *plugin, GError **error) {
    if (!check_header(plugin, error))
        return NULL;
    vlp_operation declared[MAX_OPERATIONS] = {0};
    const int count = copy_table(plugin->operations, plugin->operation_size, declared,
                                 sizeof *declared, MAX_OPERATIONS);
    if (count <= 0)
        return VLP_REFUSE_NULL(error, "a plugin declares 1 to %d operations", MAX_OPERATIONS);
    g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(vlp_declaration));
    for (int index = 0; index < count; index++) {
        vlp_declaration operation;
        if (!read_operation(plugin, &declared[index], &operation, error)) {
            g_prefix_error(error, "operation '%s': ", declared[index].name);
            return NULL;
        }
        g_array_append_val(operations, operation);
    }
    return g_steal_pointer(&operations);
}

static int port_find(const vlp_port *ports, int count, const char *key) {
    for (int index = 0; index < count; index++)
        if (g_strcmp0(ports[index].key, key) == 0)
            return index;
    return -1;
}

int vlp_input_find(const vlp_declaration *operation, const char *key) {
    return port_find(operation->inputs, operation->input_count, key);
}

int vlp_output_find(const vlp_declaration *operation, const char *key) {
    return port_find(operation->outputs, operation->output_count, key);
}

int vlp_parameter_find(const vlp_declaration *operation, const char *key) {
    for (int index = 0; index < operation->parameter_count; index++)
        if (g_strcmp0(operation->parameters[index].key, key) == 0)
            return index;
    return -1;
}

int vlp_column_find(const vlp_columns *columns, const char *key) {
    for (int index = 0; index < columns->count; index++)
        if (g_strcmp0(columns->of[index].key, key) == 0)
            return index;
    return -1;
}

int vlp_views_input_find(const vlp_declaration *operation) {
    for (int index = 0; index < operation->input_count; index++) {
        const vlp_port *port = &operation->inputs[index];
        if (port->kinds == VLP_VIEWS && !(port->flags & VLP_OPTIONAL))
            return index;
    }
    return -1;
}

int vlp_bare_input_find(const vlp_declaration *operation) {
    for (int index = 0; index < operation->input_count; index++)
        if (operation->inputs[index].flags & VLP_UNPOSED)
            return index;
    return -1;
}

int vlp_changes_output_find(const vlp_declaration *operation) {
    const int port = vlp_output_find(operation, "objects");
    for (int index = 0; port >= 0 && index < operation->columns[port].count; index++)
        if (operation->columns[port].of[index].type == VLP_COLUMN_BOX &&
            operation->inputs[0].kinds == VLP_SCENE)
            return port;
    return -1;
}

int vlp_later_scene_input_find(const vlp_declaration *operation) {
    if (vlp_changes_output_find(operation) < 0 || vlp_views_input_find(operation) < 0)
        return -1;
    for (int index = 1; index < operation->input_count; index++) {
        const vlp_port *port = &operation->inputs[index];
        if (port->kinds == VLP_SCENE && port->flags & VLP_OPTIONAL)
            return index;
    }
    return -1;
}

int vlp_output_of_kind(const vlp_declaration *operation, vlp_kind kind) {
    for (int port = 0; port < operation->output_count; port++)
        if (operation->outputs[port].kinds == kind)
            return port;
    return -1;
}
