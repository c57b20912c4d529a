#include "app/viewer/panels/panels.h"

#include "app/host/session/command.h"
#include "app/ui/ui.h"
#include "app/viewer/base/format.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"

static void draw_port_label(const vlp_port *port) {
    g_autofree char *help =
        port->unit ? g_strdup_printf("%s (%s)", port->help, port->unit) : g_strdup(port->help);
    vlp_key_label_draw(port->key, help);
}

static void draw_input(const vlp_document *document, vlp_form *form, int index, vlp_link link) {
    const vlp_layer *current = vlp_layers_of_link(&document->layers, link);
    const vlp_port *port = &form->operation->inputs[index];
    const bool optional = port->flags & VLP_OPTIONAL;
    g_autoptr(GPtrArray) names = g_ptr_array_new(), layers = g_ptr_array_new();
    int chosen = 0;
    if (link.node && !current) {
        g_ptr_array_add(names, vlp_pending_find(document, link) ? "to be made" : "a closed layer");
        g_ptr_array_add(layers, NULL);
    }
    if (!link.node || optional) {
        g_ptr_array_add(names, port->kinds == VLP_CALIBRATION ? "auto" : "none");
        g_ptr_array_add(layers, NULL);
    }
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        const bool is_circular = optional && form->step &&
                                 vlp_graph_depends(document->graph, layer->link.node, form->step);
        if (!vlp_layer_can_serve(layer, port) || is_circular)
            continue;
        chosen = vlp_link_equal(layer->link, link) ? (int)names->len : chosen;
        g_ptr_array_add(names, layer->name);
        g_ptr_array_add(layers, layer);
    }
    draw_port_label(port);
    if (!vlp_ui_choice(port->key, (const char *const *)names->pdata, (int)names->len, &chosen))
        return;
    const vlp_layer *picked = layers->pdata[chosen];
    form->inputs[index] = picked ? picked->id : VLP_NO_INPUT;
    if (optional)
        form->recipe.inputs[index] = picked ? picked->link : (vlp_link){0};
}

static void draw_optional_outputs(vlp_form *form) {
    int count = 0;
    for (int index = 0; index < form->operation->output_count; index++) {
        const vlp_port *port = &form->operation->outputs[index];
        if (!(port->flags & VLP_OPTIONAL))
            continue;
        if (!count)
            vlp_ui_heading("Also make");
        if (count++ % 2)
            vlp_ui_second_half();
        vlp_ui_checkbox(port->key, &form->recipe.wanted[index]);
        vlp_ui_explain(port->help);
        vlp_ui_same_line();
        vlp_ui_text(VLP_DIM, port->key);
        vlp_ui_explain(port->help);
    }
}

static void draw_backend(vlp_document *document) {
    const char *names[VLP_BACKEND_COUNT + 1] = {"auto"};
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++)
        names[backend + 1] = vlp_backend_name(backend);
    int chosen = document->backend + 1;
    vlp_ui_label("Backend",
                 "For operations and for drawing scenes; auto takes the fastest that works");
    if (vlp_ui_choice("backend", names, VLP_BACKEND_COUNT + 1, &chosen))
        document->backend = chosen - 1;
}

/* Says whether Run was pressed. */
static bool draw_run(vlp_document *document, const char *obstacle) {
    if (!document->job) {
        const bool pressed = vlp_ui_main_button("Run", !obstacle);
        vlp_ui_explain("Ctrl+R");
        if (obstacle)
            vlp_ui_paragraph(VLP_CAUTION, obstacle);
        return pressed;
    }
    const vlp_progress progress = vlp_job_progress(document->job);
    if (vlp_ui_button("Cancel"))
        vlp_steps_cancel(document);
    vlp_ui_same_line();
    vlp_ui_progress((float)progress.fraction, progress.stage);
    g_autofree char *text = vlp_steps_describe_progress(document);
    if (text)
        vlp_ui_text(VLP_DIM, text);
    if (vlp_steps_can_finish(document)) {
        if (vlp_ui_wide_button("Stop and keep it"))
            vlp_steps_finish_early(document);
        vlp_ui_explain("Ends this step now, with what it has so far as its result");
    }
    return false;
}

static void draw_copy(vlp_document *document, const vlp_node *step) {
    const bool copies = vlp_ui_tool("Copy as command", false, step);
    vlp_ui_explain("The line that makes this result again, with the steps before it");
    if (!copies)
        return;
    g_free(document->messages.copied);
    document->messages.copied = vlp_graph_command(document->graph, step, document->backend);
    SDL_SetClipboardText(document->messages.copied);
    vlp_messages_announce(&document->messages, "The command is on the clipboard", NULL);
}

static void draw_live(vlp_document *document, vlp_form *form) {
    bool live = !document->is_paused;
    const bool toggled = vlp_ui_checkbox("live", &live);
    vlp_ui_same_line();
    vlp_ui_text(VLP_DIM, "Live");
    vlp_ui_explain("After a run, each edit computes it again, with all that was made from it");
    document->is_paused = !live;
    const vlp_node *step = vlp_graph_find(document->graph, form->step);
    const bool differs = step && !vlp_recipes_equal(form->operation, &form->recipe, &step->recipe);
    if (differs && toggled)
        vlp_form_apply(document, form);
    if (differs && !live)
        vlp_ui_text(VLP_CAUTION, "Your edits wait for Run");
}

/* Shows the metrics of the step and of later ones, such as the scores that a slider is being moved
 * for. */
static void draw_metrics(const vlp_graph *graph, int step) {
    for (guint place = 0; step && place < graph->nodes->len; place++) {
        const vlp_node *node = vlp_graph_at(graph, place);
        if (!node->metrics || !node->metrics->len || !vlp_graph_depends(graph, node->id, step))
            continue;
        g_autofree char *later = g_strconcat("Then ", node->operation->name, NULL);
        vlp_ui_heading(node->id != step            ? later
                       : node->stored.was_restored ? "Kept from an earlier run"
                                                   : "Last run");
        for (guint index = 0; index < node->metrics->len; index++) {
            const vlp_metric *metric = &g_array_index(node->metrics, vlp_metric, index);
            g_autofree char *number = vlp_number_text(metric->value);
            vlp_ui_text(VLP_DIM, metric->key);
            vlp_ui_text_at_right(VLP_PLAIN, metric->choice ? metric->choice : number);
        }
    }
}

static void draw_alternatives(vlp_document *document) {
    bool first = true;
    for (int form = 0; document->forms[form].operation; form++) {
        if (form == document->form || !vlp_form_suits_focus(document, &document->forms[form]))
            continue;
        if (first)
            vlp_ui_text(VLP_DIM, "Or try");
        first = false;
        if (vlp_ui_chip(document->forms[form].operation->name)) {
            document->form = form;
            /* It is a suggestion for this layer only. */
            document->form_is_chosen = false;
        }
    }
}

/* Gives -1 for Undo, 1 for Redo, or 0. */
static int draw_history(vlp_document *document, vlp_form *form) {
    const vlp_history *history = &document->history;
    int step = -vlp_ui_tool("Undo", false, history->undo->len);
    vlp_ui_same_line();
    step += vlp_ui_tool("Redo", false, history->redo->len);
    vlp_ui_same_line();
    if (vlp_ui_button("Defaults"))
        vlp_settings_reset(&form->recipe.settings, form->operation);
    vlp_ui_same_line();
    if (vlp_ui_tool("Fork", false, form->step))
        vlp_form_fork(document, form);
    vlp_ui_explain("Keep this result, and go on with a copy of its step");
    return step;
}

static void draw_form(vlp_browser *browser, vlp_form *form) {
    vlp_document *document = browser->document;
    vlp_form_bind(document, form);
    vlp_recipe resolved;
    vlp_form_resolve(document, form, &resolved);
    const vlp_recipe before = form->recipe;
    vlp_ui_paragraph(VLP_DIM, form->operation->summary);
    for (int port = 0; port < form->operation->input_count; port++)
        draw_input(document, form, port, resolved.inputs[port]);
    draw_backend(document);
    const bool runs = draw_run(document, vlp_form_obstacle(document, form));
    draw_copy(document, vlp_graph_find(document->graph, form->step));
    vlp_ui_same_line();
    draw_live(document, form);
    draw_alternatives(document);
    vlp_ui_heading("Parameters");
    const int history_step = draw_history(document, form);
    vlp_parameter_panel_draw(browser, form);
    draw_optional_outputs(form);
    draw_metrics(document->graph, form->step);
    vlp_form_edited(document, form, &before);
    if (runs)
        vlp_form_run(document, form, -1);
    if (history_step)
        vlp_history_step(document, history_step < 0);
}

/* Lists those that can run with what is open, and the one that is shown. */
static void draw_choice(vlp_document *document) {
    g_autoptr(GPtrArray) names = g_ptr_array_new(), offered = g_ptr_array_new();
    g_autoptr(GString) others = g_string_new(NULL);
    int chosen = 0;
    for (vlp_form *form = document->forms; form->operation; form++) {
        const bool is_shown = form == &document->forms[document->form];
        chosen = is_shown ? (int)names->len : chosen;
        if (is_shown || !vlp_form_obstacle(document, form)) {
            g_ptr_array_add(names, (char *)form->operation->name);
            g_ptr_array_add(offered, form);
        } else if (!form->is_gone) {
            g_string_append(others,
                            others->len ? ", " : "With other files or backends there are also ");
            g_string_append(others, form->operation->name);
        }
    }
    if (vlp_ui_choice("operation", (const char *const *)names->pdata, (int)names->len, &chosen)) {
        document->form = (int)((vlp_form *)offered->pdata[chosen] - document->forms);
        document->form_is_chosen = true;
    }
    if (others->len)
        vlp_ui_explain(others->str);
}

static bool can_any_run(const vlp_document *document) {
    for (const vlp_form *form = document->forms; form->operation; form++)
        if (!vlp_form_obstacle(document, form))
            return true;
    return false;
}

void vlp_operation_panel_draw(vlp_browser *browser, vlp_rect area) {
    vlp_document *document = browser->document;
    const bool has_operations = document->forms->operation;
    vlp_ui_panel_begin("operation", VLP_SIDEBAR, area.x, area.y, area.width, area.height);
    vlp_ui_heading("Operation");
    if (has_operations && !document->layers.first && !document->job) {
        vlp_ui_paragraph(VLP_DIM, "Those that suit what you open are offered here.");
    } else if (has_operations && !document->job && !document->forms[document->form].step &&
               document->backend == VLP_AUTO_BACKEND && !can_any_run(document)) {
        vlp_ui_paragraph(VLP_DIM, "None can run with what is open. Most start from photographs, a "
                                  "stereo pair, a mask or a scene.");
    } else if (has_operations) {
        vlp_ui_same_line();
        draw_choice(document);
        vlp_ui_scope_begin(document->form);
        draw_form(browser, &document->forms[document->form]);
        vlp_ui_scope_end();
    } else {
        vlp_ui_paragraph(VLP_CAUTION, "No plugins were found; see: voxloupe plugins");
    }
    vlp_ui_panel_end();
}
