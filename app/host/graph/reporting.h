/* From a step that compares two visits to its report. */
#pragma once

#include "app/host/findings/findings.h"
#include "app/host/graph/graph.h"

/* Asks for the outputs that a report is made of. */
void vlp_recipe_want_findings(vlp_recipe *recipe, const vlp_declaration *operation);
/* Starts the findings with what the step's inputs, which are current, say of the visits. */
vlp_findings *vlp_findings_of_step(const vlp_graph *graph, const vlp_node *step);
/* Lays the step's notes on its table among these outputs, which nobody else reads yet. */
void vlp_step_annotate(const vlp_node *step, vlp_value *const outputs[VLP_MAX_PORTS]);
