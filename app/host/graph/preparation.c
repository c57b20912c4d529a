#include "app/host/graph/preparation.h"

/* Fewer views confirm no depth. */
enum { LEAST_VIEWS_FOR_SCENE = 3 };

/* Each is an operation that makes its first output from its first input. */
static const struct {
    const char *operation;
    const char *reason;    /* follows the file's name */
    const char *kept_name; /* follows the visit's */
    vlp_kind makes;
} RULES[VLP_PREPARATION_COUNT] = {
    [VLP_POSING] = {"pose", "has no cameras", "-views", VLP_VIEWS},
    [VLP_RECONSTRUCTING] = {"reconstruct", "has no scene", ".vlp", VLP_SCENE}};

const char *vlp_preparation_reason(vlp_preparation_kind kind) {
    return RULES[kind].reason;
}

/* NULL if there is none. A user's plugin may have taken the name for something else. */
static const vlp_declaration *find(const vlp_registry *registry, vlp_preparation_kind kind) {
    const vlp_declaration *found = vlp_registry_find(registry, RULES[kind].operation);
    for (int index = 1; found && index < found->input_count; index++)
        if (!(found->inputs[index].flags & VLP_OPTIONAL))
            return NULL;
    return found && found->inputs->kinds & VLP_VIEWS && found->outputs->kinds == RULES[kind].makes
               ? found
               : NULL;
}

bool vlp_preparations_reconstruct(const vlp_preparations *preparations,
                                  const vlp_declaration *operation, int port) {
    return preparations->of[VLP_RECONSTRUCTING].operation &&
           operation->inputs[port].kinds == VLP_SCENE &&
           !(operation->inputs[port].flags & VLP_OPTIONAL);
}

static bool needs_cameras(const vlp_preparations *preparations, const vlp_declaration *operation,
                          int port) {
    const vlp_port *input = &operation->inputs[port];
    return (input->kinds & VLP_VIEWS && !(input->flags & VLP_UNPOSED)) ||
           vlp_preparations_reconstruct(preparations, operation, port);
}

static void adopt(vlp_preparation *preparation, const vlp_declaration *operation) {
    preparation->operation = operation;
    if (!operation)
        return;
    vlp_settings_reset(&preparation->settings, operation);
    const int quality = vlp_parameter_find(operation, "quality");
    if (quality >= 0)
        vlp_setting_parse(&operation->parameters[quality], "draft",
                          &preparation->settings.of[quality], NULL);
}

void vlp_preparations_find(vlp_preparations *preparations, const vlp_registry *registry,
                           const vlp_declaration *operation) {
    *preparations = (vlp_preparations){0};
    if (!registry)
        return;
    if (vlp_changes_output_find(operation) >= 0)
        adopt(&preparations->of[VLP_RECONSTRUCTING], find(registry, VLP_RECONSTRUCTING));
    const vlp_declaration *pose = find(registry, VLP_POSING);
    for (int port = 0; pose != operation && port < operation->input_count; port++)
        if (needs_cameras(preparations, operation, port))
            adopt(&preparations->of[VLP_POSING], pose);
}

/* The work on one step. */
typedef struct preparing {
    vlp_preparations *preparations;
    vlp_graph *graph;
    vlp_node *step;
    vlp_link posed[VLP_MAX_PORTS]; /* its inputs, before any became a scene */
    GPtrArray *notes;
} preparing;

/* Another of the step's inputs that has a frame by now, and that `from` takes; or none. */
static vlp_link frame_of(const preparing *work, int own, const vlp_port *from) {
    for (int port = 0; port < work->step->operation->input_count; port++) {
        const vlp_link link = work->posed[port];
        const vlp_node *source = port == own ? NULL : vlp_graph_find(work->graph, link.node);
        if (source && (source->operation ? source->operation->outputs[link.port].kinds & from->kinds
                                         : vlp_port_accepts(from, source->values[0])))
            return link;
    }
    return (vlp_link){0};
}

/* Adds a step that takes the views of that port, and gives its output. */
static vlp_link add(const preparing *work, vlp_preparation_kind kind, int port, const char *name) {
    vlp_preparation *preparation = &work->preparations->of[kind];
    const vlp_declaration *operation = preparation->operation;
    vlp_recipe recipe = {.inputs = {work->posed[port]}, .settings = preparation->settings};
    const int from = vlp_input_find(operation, "from");
    if (kind == VLP_POSING && from > 0)
        recipe.inputs[from] = frame_of(work, port, &operation->inputs[from]);
    vlp_node *earlier = vlp_graph_add_step(work->graph, operation, &recipe);
    earlier->is_typed = work->step->is_typed;
    if (vlp_changes_output_find(work->step->operation) >= 0)
        earlier->visit = port ? "after" : "before";
    if (earlier->visit && work->preparations->folder) {
        g_autofree char *file = g_strconcat(earlier->visit, RULES[kind].kept_name, NULL);
        earlier->exports[0] = g_build_filename(work->preparations->folder, file, NULL);
    }
    if (kind == VLP_POSING || !preparation->step)
        preparation->step = earlier->id;
    g_ptr_array_add(work->notes, g_strdup_printf("%s %s, so %s runs first", name,
                                                 RULES[kind].reason, operation->name));
    return (vlp_link){earlier->id, 0};
}

/* BOXM2's model of change has no use for a second scene. */
static bool wants_later_scene(const preparing *work, const vlp_value *views) {
    const vlp_declaration *operation = work->step->operation;
    const int port = vlp_later_scene_input_find(operation);
    const int model = vlp_parameter_find(operation, "model");
    return port >= 0 && !work->step->recipe.inputs[port].node &&
           work->preparations->of[VLP_RECONSTRUCTING].operation &&
           !work->preparations->skips_later_scene && views->count >= LEAST_VIEWS_FOR_SCENE &&
           (model < 0 || work->step->recipe.settings.of[model].numbers[0] == 0);
}

static void prepare_input(preparing *work, int port) {
    const vlp_declaration *operation = work->step->operation;
    const vlp_value *value = vlp_graph_value(work->graph, work->posed[port]);
    vlp_link *inputs = work->step->recipe.inputs;
    if (!value || !value->views)
        return;
    if (vlp_views_are_bare(value->views)) {
        if (!work->preparations->of[VLP_POSING].operation ||
            !needs_cameras(work->preparations, operation, port))
            return;
        inputs[port] = work->posed[port] = add(work, VLP_POSING, port, value->name);
    }
    if (vlp_preparations_reconstruct(work->preparations, operation, port)) {
        inputs[port] = add(work, VLP_RECONSTRUCTING, port, value->name);
    } else if (port == vlp_views_input_find(operation) && wants_later_scene(work, value)) {
        const vlp_link scene = add(work, VLP_RECONSTRUCTING, port, value->name);
        inputs[vlp_later_scene_input_find(operation)] = scene;
        vlp_graph_find(work->graph, scene.node)->is_expendable = true;
    }
}

GPtrArray *vlp_preparations_add(vlp_preparations *preparations, vlp_graph *graph, vlp_node *step) {
    preparing work = {preparations, graph, step, .notes = g_ptr_array_new_with_free_func(g_free)};
    memcpy(work.posed, step->recipe.inputs, sizeof work.posed);
    for (int port = 0; port < step->operation->input_count; port++)
        prepare_input(&work, port);
    for (int kind = 0; kind < VLP_PREPARATION_COUNT; kind++) {
        const vlp_preparation *preparation = &preparations->of[kind];
        vlp_node *saved = vlp_graph_find(graph, preparation->step);
        for (int port = 0; saved && port < VLP_MAX_PORTS; port++)
            if (preparation->exports[port]) {
                g_free(saved->exports[port]);
                saved->exports[port] = g_strdup(preparation->exports[port]);
            }
    }
    return work.notes;
}
