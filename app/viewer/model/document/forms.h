/* An operation's form: finding it, the inputs that it would take, and which form to suggest. */
#pragma once

#include "app/viewer/model/document/document.h"

/* forms.c */
/* One for each operation, and then a zeroed one. */
vlp_form *vlp_forms_new(const vlp_registry *registry);
/* NULL if `operation` is, as for a file's node. */
vlp_form *vlp_form_of(const vlp_document *document, const vlp_declaration *operation);
/* The form's optional inputs and outputs go back to how they start. */
void vlp_form_reset_ports(vlp_form *form);
/* The index of its parameter that takes a box in the world, or -1. */
int vlp_form_box_parameter(const vlp_form *form);
void vlp_form_take_clip_box(const vlp_document *document, vlp_form *form);
bool vlp_recipes_equal(const vlp_declaration *operation, const vlp_recipe *a, const vlp_recipe *b);

/* inputs.c */
/* A file does not say what its numbers mean, so it can serve as whatever kind a port wants. */
bool vlp_layer_can_serve(const vlp_layer *layer, const vlp_port *port);
int vlp_required_input_count(const vlp_declaration *operation);
/* Gives the layer for each input, or NULL. False if a required one has none. */
bool vlp_form_inputs(const vlp_document *document, const vlp_form *form,
                     vlp_layer *inputs[VLP_MAX_PORTS]);
/* Gives the recipe that Run would use. False if a required input is missing. */
bool vlp_form_resolve(const vlp_document *document, const vlp_form *form, vlp_recipe *recipe);
/* Finds the step that the form edits, or NULL. A form that changes step takes that one's recipe. */
vlp_node *vlp_form_bind(const vlp_document *document, vlp_form *form);

/* suggestions.c */
/* Shows the form that suits the selection best, unless the one that the user chose can take it. */
void vlp_suggest_operation(vlp_document *document);
/* Why it cannot run now, as a sentence; or NULL if it can. */
const char *vlp_form_obstacle(const vlp_document *document, const vlp_form *form);
/* Whether the form could run now, with the focus or the selected layer as an input. */
bool vlp_form_suits_focus(const vlp_document *document, const vlp_form *form);
