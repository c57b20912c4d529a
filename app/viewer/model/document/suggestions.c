/* Which operations suit the selected layer, and the one that is offered first. */
#include "app/viewer/model/document/forms.h"

/* What makes an operation suit a layer, the weightiest first. A higher number is better. */
enum {
    MADE_IT,
    TAKES_IT,
    IS_READY,
    EARLINESS,
    INPUTS_FILLED,
    LIKES_MASKS,
    NARROWNESS,
    LIGHTNESS,
    MAKES_SCENE,
    MERITS
};

typedef struct merit {
    int of[MERITS];
} merit;

static bool suits(const vlp_port *port, vlp_value *value) {
    if (!vlp_port_accepts(port, value))
        return false;
    if (!(port->flags & VLP_PLANES))
        return true;
    g_autoptr(vlp_buffer) first = vlp_value_part(value, 0, NULL, NULL);
    const vlp_shape *shape = first ? vlp_buffer_shape(first) : NULL;
    return shape && shape->rank > 2 && shape->extent[0] <= VLP_AXES;
}

/* The first required input that suits the value, or -1. */
static int port_for(const vlp_declaration *operation, vlp_value *value) {
    for (int port = 0; port < operation->input_count; port++)
        if (!(operation->inputs[port].flags & VLP_OPTIONAL) &&
            suits(&operation->inputs[port], value))
            return port;
    return -1;
}

/* Whether Run would take the layer, along with arrays of its size only. */
static bool is_ready_for(const vlp_document *document, const vlp_form *form,
                         const vlp_layer *layer) {
    if (vlp_required_input_count(form->operation) == 1)
        return true;
    vlp_layer *inputs[VLP_MAX_PORTS];
    bool ready = vlp_form_inputs(document, form, inputs), taken = false;
    for (int port = 0; port < form->operation->input_count; port++) {
        const vlp_layer *input = inputs[port];
        taken |= input == layer;
        const vlp_port *declared = &form->operation->inputs[port];
        ready &= !input || suits(declared, input->value);
        if (input && !(declared->flags & VLP_PLANES) && input->value->kind & VLP_ARRAY_KINDS &&
            layer->value->kind & VLP_ARRAY_KINDS)
            ready &= vlp_grid_extents_equal(&input->grid, &layer->grid);
    }
    return ready && taken;
}

/* Whether it is the last set of views, opened after a scene that was not made from it. */
static bool is_later_visit(const vlp_document *document, const vlp_layer *layer) {
    bool follows_scene = false, is_last = vlp_layer_is_posed(layer);
    for (const vlp_layer *other = document->layers.first; other; other = other->next) {
        follows_scene |= other->value->scene && other->id < layer->id;
        is_last &= !other->value->views || other->id <= layer->id;
    }
    return follows_scene && is_last;
}

/* A device is opened only for the few operations that cannot do without one. */
static bool has_backend(const vlp_document *document, const vlp_declaration *operation) {
    if (document->backend != VLP_AUTO_BACKEND)
        return operation->run[document->backend];
    bool found = operation->run[VLP_CPU];
    for (int backend = 0; !found && backend < VLP_BACKEND_COUNT; backend++)
        found = operation->run[backend] && vlp_runtime_device(document->runtime, backend, NULL);
    return found;
}

const char *vlp_form_obstacle(const vlp_document *document, const vlp_form *form) {
    if (form->is_gone)
        return "Its plugin was removed, or no longer loads";
    if (!has_backend(document, form->operation))
        return "It does not run on this backend";
    return vlp_form_resolve(document, form, &(vlp_recipe){0})
               ? NULL
               : "It lacks an input; open a file that suits it";
}

static merit judge(const vlp_document *document, const vlp_form *form, const vlp_layer *layer) {
    const int port = port_for(form->operation, layer->value);
    if (port < 0 || form->is_gone || !has_backend(document, form->operation))
        return (merit){{0}};
    const uint32_t kinds = form->operation->inputs[port].kinds;
    return (merit){{[TAKES_IT] = 1,
                    [IS_READY] = is_ready_for(document, form, layer),
                    /* An operation is about its first input, or about a visit to it. */
                    [EARLINESS] = is_later_visit(document, layer) ? 0 : -port,
                    [INPUTS_FILLED] = vlp_required_input_count(form->operation),
                    [LIKES_MASKS] = layer->two_levels && kinds & VLP_MASK,
                    [NARROWNESS] = -__builtin_popcount(kinds),
                    /* One that makes a mesh tends to take longer. */
                    [LIGHTNESS] = vlp_output_of_kind(form->operation, VLP_MESH) < 0,
                    /* Most other work starts from a scene. */
                    [MAKES_SCENE] = vlp_output_of_kind(form->operation, VLP_SCENE) == 0}};
}

static bool is_better(merit a, merit b) {
    for (int index = 0; index < MERITS; index++)
        if (a.of[index] != b.of[index])
            return a.of[index] > b.of[index];
    return false;
}

bool vlp_form_suits_focus(const vlp_document *document, const vlp_form *form) {
    const vlp_layer *focus = vlp_document_focus(document);
    return focus && (judge(document, form, focus).of[IS_READY] ||
                     judge(document, form, vlp_document_selected(document)).of[IS_READY]);
}

void vlp_suggest_operation(vlp_document *document) {
    const vlp_layer *focus = vlp_document_focus(document);
    if (!focus || !document->forms[0].operation)
        return;
    merit best = judge(document, &document->forms[document->form], focus);
    if (document->form_is_chosen && best.of[TAKES_IT] && !vlp_document_selected(document)->origin)
        return;
    const int before = document->form;
    for (int form = 0; document->forms[form].operation; form++) {
        merit found = judge(document, &document->forms[form], focus);
        found.of[MADE_IT] =
            vlp_layer_is_made_by(vlp_document_selected(document), document->forms[form].operation);
        if (is_better(found, best)) {
            best = found;
            document->form = form;
        }
    }
    document->form_is_chosen &= document->form == before;
}
