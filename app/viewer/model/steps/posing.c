#include "app/host/graph/preparation.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"

vlp_layer *vlp_form_likely_frame(const vlp_document *document, const vlp_form *form) {
    const int from = vlp_input_find(form->operation, "from");
    vlp_layer *found = NULL;
    for (vlp_layer *layer = document->layers.first; from > 0 && layer; layer = layer->next)
        if (layer->value->remembered &&
            vlp_port_accepts(&form->operation->inputs[from], layer->value))
            found = layer;
    return found;
}

void vlp_form_pose(vlp_document *document, vlp_form *form, const vlp_layer *set,
                   const vlp_layer *frame) {
    form->inputs[0] = set->id;
    vlp_form_bind(document, form);
    if (frame)
        form->recipe.inputs[vlp_input_find(form->operation, "from")] = frame->link;
    vlp_form_run(document, form, -1);
}

bool vlp_steps_pose_for(vlp_document *document, const vlp_declaration *operation) {
    vlp_preparations preparations;
    vlp_preparations_find(&preparations, document->registry, operation);
    vlp_form *form = vlp_form_of(document, preparations.of[VLP_POSING].operation);
    const vlp_layer *last = NULL;
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        last = layer->value->views ? layer : last;
    if (!form || !last || vlp_layer_is_posed(last) ||
        vlp_graph_uses(document->graph, last->link.node))
        return false;
    vlp_form_pose(document, form, last, vlp_form_likely_frame(document, form));
    return true;
}
