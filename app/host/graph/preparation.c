#include "app/host/graph/preparation.h"

/* Each is an operation that makes its first output from its first input. */
typedef struct rule {
    const char *operation;
    const char *reason; /* follows the file's name */
    bool (*serves)(const vlp_port *port);
    bool (*is_needed)(const vlp_value *file);
} rule;

static bool takes_posed_views(const vlp_port *port) {
    return port->kinds & VLP_VIEWS && !(port->flags & VLP_UNPOSED);
}

static bool is_bare(const vlp_value *file) {
    return vlp_views_are_bare(file->views);
}

static const rule RULES[VLP_PREPARATION_COUNT] = {
    [VLP_POSING] = {"pose", "has no cameras", takes_posed_views, is_bare}};

const char *vlp_preparation_reason(vlp_preparation_kind kind) {
    return RULES[kind].reason;
}

/* A user's plugin may have taken the name for something else. */
static bool fits(const vlp_declaration *earlier, const vlp_port *port) {
    for (int index = 1; index < earlier->input_count; index++)
        if (!(earlier->inputs[index].flags & VLP_OPTIONAL))
            return false;
    return earlier->input_count && earlier->output_count && earlier->outputs->kinds & port->kinds;
}

void vlp_preparations_find(vlp_preparations *preparations, const vlp_registry *registry,
                           const vlp_declaration *operation) {
    *preparations = (vlp_preparations){0};
    for (int kind = 0; registry && kind < VLP_PREPARATION_COUNT; kind++) {
        const vlp_declaration *earlier = vlp_registry_find(registry, RULES[kind].operation);
        vlp_preparation *preparation = &preparations->of[kind];
        for (int port = 0; earlier && earlier != operation && port < operation->input_count; port++)
            if (RULES[kind].serves(&operation->inputs[port]) &&
                fits(earlier, &operation->inputs[port]))
                preparation->operation = earlier;
        if (preparation->operation)
            vlp_settings_reset(&preparation->settings, earlier);
    }
}

/* Another of the step's inputs that has a frame by now, and that `from` takes; or none. */
static vlp_link frame_of(const vlp_graph *graph, const vlp_node *step, int own,
                         const vlp_port *from) {
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_link link = step->recipe.inputs[port];
        const vlp_node *source = port == own ? NULL : vlp_graph_source(graph, step, port);
        if (source && (source->operation ? source->operation->outputs[link.port].kinds & from->kinds
                                         : vlp_port_accepts(from, source->values[0])))
            return link;
    }
    return (vlp_link){0};
}

static void add_before(vlp_preparation *preparation, vlp_graph *graph, vlp_node *step, int port) {
    const vlp_declaration *operation = preparation->operation;
    vlp_recipe recipe = {.inputs = {step->recipe.inputs[port]}, .settings = preparation->settings};
    const int from = vlp_input_find(operation, "from");
    if (from > 0)
        recipe.inputs[from] = frame_of(graph, step, port, &operation->inputs[from]);
    vlp_node *earlier = vlp_graph_add_step(graph, operation, &recipe);
    earlier->is_typed = true;
    step->recipe.inputs[port] = (vlp_link){earlier->id, 0};
    preparation->step = earlier->id;
}

GPtrArray *vlp_preparations_add(vlp_preparations *preparations, vlp_graph *graph, vlp_node *step) {
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_node *file = vlp_graph_source(graph, step, port);
        for (int kind = 0; file && kind < VLP_PREPARATION_COUNT; kind++) {
            const rule *by = &RULES[kind];
            if (!preparations->of[kind].operation || !by->serves(&step->operation->inputs[port]) ||
                !by->is_needed(file->values[0]))
                continue;
            add_before(&preparations->of[kind], graph, step, port);
            g_ptr_array_add(notes, g_strdup_printf("%s %s, so %s runs first", file->path,
                                                   by->reason, by->operation));
        }
    }
    for (int kind = 0; kind < VLP_PREPARATION_COUNT; kind++) {
        vlp_node *last = vlp_graph_find(graph, preparations->of[kind].step);
        for (int port = 0; last && port < VLP_MAX_PORTS; port++)
            last->exports[port] = g_strdup(preparations->of[kind].exports[port]);
    }
    return notes;
}
