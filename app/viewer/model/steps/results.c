/* Makes layers of the values that steps and files give. */
#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/steps/steps.h"

/* A volume has a place in the world if its step's metrics give it one. */
static void place_volume(vlp_layer *layer, const vlp_node *step, const vlp_layer *scene) {
    static const char *const keys[3] = {"origin_x", "origin_y", "origin_z"};
    const double cell = vlp_metric_value(step->metrics, "cell_size");
    bool placed = layer->in_world && vlp_layer_is_volume(layer) && cell > 0;
    vlp_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.least[axis] = vlp_metric_value(step->metrics, keys[axis]);
        bounds.most[axis] = bounds.least[axis] + cell * (double)layer->grid.extent[VLP_X - axis];
        placed &= isfinite(bounds.most[axis]);
    }
    if (!placed)
        return;
    if (!layer->is_framed)
        layer->orbit = scene ? scene->orbit : vlp_orbit_around(bounds.least, bounds.most);
    layer->bounds = bounds;
    layer->is_framed = true;
}

static vlp_layer *input_layer(const vlp_document *document, const vlp_node *step, int port) {
    return port < 0 ? NULL : vlp_layers_of_link(&document->layers, step->recipe.inputs[port]);
}

/* The input whose pixels an output shares: the one that it is named for, as "right-rectified" is,
 * or else the first. */
static int underlying_input(const vlp_declaration *operation, const vlp_port *output) {
    if (output->flags & VLP_PER_VIEW)
        return vlp_views_input_find(operation);
    g_autofree char *word = g_strndup(output->key, strcspn(output->key, "-"));
    const int named = output->key[strlen(word)] ? vlp_input_find(operation, word) : -1;
    return named >= 0 && operation->inputs[named].kinds & VLP_IMAGE ? named : 0;
}

/* `first` is the layer of an earlier output, or NULL. */
static vlp_layer *put(vlp_document *document, const vlp_node *step, int port, vlp_value *value,
                      bool rectified, vlp_layer *first) {
    const vlp_port *output = &step->operation->outputs[port];
    const vlp_link link = {step->id, port};
    vlp_layer *views = input_layer(document, step, vlp_views_input_find(step->operation));
    const int under = underlying_input(step->operation, output);
    vlp_layer *input = input_layer(document, step, under);
    vlp_layer *base = input && !rectified ? vlp_layer_root(input) : NULL;
    /* Results that fit no input, such as a scene's volumes, still belong together. */
    if (first && !first->base && !(base && vlp_layer_fits(base, value)) &&
        under == underlying_input(step->operation, first->origin))
        base = first;
    base = output->flags & VLP_OWN_GRID ? NULL : base;
    const vlp_layer *earlier = vlp_layers_of_link(&document->layers, link);
    const bool is_new = !earlier;
    vlp_value *replaced = earlier ? vlp_value_ref(earlier->value) : NULL;
    vlp_layer *layer =
        vlp_layers_put_result(&document->layers, link, value, output, input ? input->id : 0, base);
    vlp_tasks_discard(document->tasks, replaced, vlp_value_unref);
    layer->views_source = views ? views->id : 0;
    layer->is_preview = value != step->values[port];
    place_volume(layer, step, input);
    /* These would cover what is shown, so they wait to be ticked or selected. */
    if (is_new && (vlp_layer_is_spatial(layer) || (first && layer->base && !layer->value->table)))
        layer->visible = false;
    return layer;
}

/* Selecting shows the base alone, but a list of changes may have been saved over the later scene.
 */
static void select_as_saved(vlp_document *document, vlp_layer *layer) {
    vlp_layer *root = vlp_layer_root(layer);
    const bool stays_hidden = !root->visible && root != layer && vlp_document_main_scene(document);
    root->visible |= stays_hidden;
    vlp_document_select(document, layer);
    root->visible &= !stays_hidden;
}

static void apply(vlp_document *document, const vlp_pending_layer *pending, vlp_layer *layer) {
    if (pending->selects && !vlp_layer_is_spatial(layer))
        layer->visible = true;
    if (pending->state) {
        vlp_layer_restore(layer, pending->state);
        layer->rank = pending->rank;
        vlp_layers_sort(&document->layers);
    }
    /* A session's own camera wins over that of whatever was shown while it loaded. */
    if (pending->selects && pending->state) {
        document->orbit_owner = 0;
        document->image_view = document->session_view;
        select_as_saved(document, layer);
    } else if (pending->selects) {
        vlp_document_select(document, layer);
    }
    if (pending->selects && !pending->state && layer->id != document->review.table)
        vlp_review_choose(document, layer);
}

void vlp_pending_complete(vlp_document *document, vlp_pending_layer *pending, vlp_layer *layer) {
    if (pending->previewed != layer->id)
        apply(document, pending, layer);
    vlp_pending_remove(document, pending);
}

void vlp_results_show(vlp_document *document, const vlp_node *step, bool rectified) {
    vlp_layer *first = NULL;
    for (int port = 0; port < step->operation->output_count; port++) {
        const vlp_link link = {step->id, port};
        vlp_pending_layer *pending = vlp_pending_find(document, link);
        if (!step->values[port] || !(pending || vlp_layers_of_link(&document->layers, link)))
            continue;
        vlp_layer *layer = put(document, step, port, step->values[port], rectified, first);
        first = first || layer->origin->flags & VLP_OWN_GRID ? first : layer;
        if (pending)
            vlp_pending_complete(document, pending, layer);
    }
    /* An output that is no longer made would be taken for a present one. Closing its layer may
     * drop the step. */
    const int id = step->id;
    bool unmade[VLP_MAX_PORTS];
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        unmade[port] = !step->values[port];
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        vlp_layer *layer = vlp_layers_of_link(&document->layers, (vlp_link){id, port});
        if (layer && unmade[port])
            vlp_document_remove(document, layer);
    }
}

/* Cameras that there were before, or in a session, wait until the next are whole, since their
 * frames differ. A session's layer stays pending meanwhile, so that cancelling does not lose it. */
void vlp_results_preview(vlp_document *document, const vlp_node *step, int port, vlp_value *value) {
    const vlp_link link = {step->id, port};
    vlp_pending_layer *pending = vlp_pending_find(document, link);
    const bool is_of_session = pending && pending->state;
    if ((value->views && (step->values[port] || is_of_session)) ||
        !(pending || vlp_layers_of_link(&document->layers, link)))
        return;
    vlp_layer *layer = put(document, step, port, value, false, NULL);
    if (is_of_session && pending->previewed != layer->id) {
        apply(document, pending, layer);
        pending->previewed = layer->id;
    } else if (pending && !is_of_session) {
        vlp_pending_complete(document, pending, layer);
    }
}

void vlp_results_drop_previews(vlp_document *document) {
    for (vlp_layer *layer = document->layers.first; layer;) {
        const vlp_node *step = vlp_node_of(document, layer);
        const bool goes = layer->is_preview && step->state == VLP_HALTED;
        vlp_value *earlier = goes ? step->values[layer->link.port] : NULL;
        if (earlier)
            put(document, step, layer->link.port, earlier, !layer->base, NULL);
        else if (goes)
            vlp_document_remove(document, layer);
        layer = goes ? document->layers.first : layer->next;
    }
}
