/* The right sidebar: a form made from the chosen operation's declaration. */
#include "app/viewer/state.h"

/* A longer range is typed, since a slider could not reach each value in it. */
enum { LONGEST_SLIDER = 300 };

/* "min-disparity" reads "Min disparity". */
static void draw_label(const char *key, const char *unit, const char *help) {
    g_autofree char *words = g_strdelimit(g_strdup(key), "-", ' ');
    g_autofree char *tip = g_strdup_printf(unit ? "%s (%s)" : "%s%s", help, unit ? unit : "");
    words[0] = g_ascii_toupper(words[0]);
    vlp_ui_label(words, tip);
}

static void draw_input(const vlp_viewer *viewer, const vlp_port *port, const vlp_layer *current,
                       int *id) {
    const guint most = viewer->layers.list->len + 1;
    const char **names = g_new(const char *, most);
    int *ids = g_new(int, most);
    int count = 0, chosen = 0;
    if (!current || port->flags & VLP_OPTIONAL) {
        names[count] = "none";
        ids[count++] = VLP_NO_INPUT;
    }
    for (guint index = 0; index < viewer->layers.list->len; index++) {
        const vlp_layer *layer = vlp_layers_at(&viewer->layers, index);
        if (!vlp_layer_can_serve(layer, port))
            continue;
        chosen = current && layer->id == current->id ? count : chosen;
        names[count] = layer->name;
        ids[count++] = layer->id;
    }
    draw_label(port->key, port->unit, port->help);
    if (vlp_ui_choice(port->key, names, count, &chosen))
        *id = ids[chosen];
    g_free(names);
    g_free(ids);
}

/* The text is parsed as on the command line, so it takes "auto" and lists too. */
static void draw_typed(const vlp_parameter *parameter, vlp_setting *setting) {
    char text[VLP_LINE_BYTES];
    g_autofree char *current = vlp_setting_format(parameter, setting);
    g_strlcpy(text, current, sizeof text);
    g_autoptr(GError) error = NULL;
    if (vlp_ui_field(parameter->key, text, sizeof text))
        vlp_setting_parse(parameter, text, setting, &error);
    if (error && text[0] && vlp_ui_is_active())
        vlp_ui_paragraph(VLP_CAUTION, error->message);
}

static void draw_parameter(const vlp_parameter *parameter, vlp_setting *setting) {
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    const bool automatic = vlp_parameter_allows_auto(parameter);
    draw_label(parameter->key, parameter->unit, parameter->help);
    if (parameter->type == VLP_SWITCH && !automatic) {
        bool on = setting->numbers[0] != 0;
        if (vlp_ui_checkbox(parameter->key, &on))
            setting->numbers[0] = on;
    } else if (words) {
        g_autofree char *joined = g_strjoinv("|", words);
        g_autofree char *all = g_strconcat(automatic ? "auto|" : "", joined, NULL);
        g_auto(GStrv) options = g_strsplit(all, "|", -1);
        int chosen = setting->count ? (int)setting->numbers[0] + automatic : 0;
        if (vlp_ui_choice(parameter->key, (const char *const *)options, (int)g_strv_length(options),
                          &chosen))
            vlp_setting_parse(parameter, options[chosen], setting, NULL);
    } else if (!automatic && parameter->type != VLP_REALS && vlp_parameter_is_bounded(parameter) &&
               parameter->maximum - parameter->minimum <= LONGEST_SLIDER) {
        vlp_ui_slider(parameter->key, setting->numbers, parameter->minimum, parameter->maximum,
                      parameter->type == VLP_INTEGER);
    } else {
        draw_typed(parameter, setting);
    }
}

static void draw_parameters(vlp_form *form, bool advanced) {
    bool first = true;
    for (int index = 0; index < form->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &form->operation->parameters[index];
        if (advanced != ((parameter->flags & VLP_ADVANCED) != 0))
            continue;
        if (first && advanced && !vlp_ui_fold("Advanced"))
            return;
        if (first && !advanced)
            vlp_ui_heading("Parameters");
        first = false;
        draw_parameter(parameter, &form->settings.of[index]);
    }
}

static void draw_optional_outputs(vlp_form *form) {
    bool first = true;
    for (int index = 0; index < form->operation->output_count; index++) {
        const vlp_port *port = &form->operation->outputs[index];
        if (!(port->flags & VLP_OPTIONAL))
            continue;
        if (first)
            vlp_ui_heading("Also make");
        first = false;
        draw_label(port->key, port->unit, port->help);
        vlp_ui_checkbox(port->key, &form->wanted[index]);
    }
}

static void draw_run(vlp_viewer *viewer, bool ready) {
    const char *names[VLP_BACKEND_COUNT + 1] = {"auto"};
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++)
        names[backend + 1] = vlp_backend_name(backend);
    int chosen = viewer->backend + 1;
    vlp_ui_label("Backend",
                 "For operations and for drawing scenes; auto takes the fastest that works");
    if (vlp_ui_choice("backend", names, VLP_BACKEND_COUNT + 1, &chosen))
        viewer->backend = chosen - 1;
    if (!viewer->job) {
        if (vlp_ui_main_button("Run (Ctrl+R)", ready))
            vlp_viewer_start_job(viewer);
        return;
    }
    const vlp_progress progress = vlp_job_progress(viewer->job);
    if (vlp_ui_button("Cancel"))
        vlp_job_cancel(viewer->job);
    vlp_ui_same_line();
    vlp_ui_progress((float)progress.fraction, progress.stage);
}

static void draw_metrics(const GArray *metrics) {
    if (!metrics || !metrics->len)
        return;
    vlp_ui_heading("Last run");
    for (guint index = 0; index < metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(metrics, vlp_metric, index);
        g_autofree char *number = vlp_number_text(metric->value);
        vlp_ui_text(VLP_DIM, metric->key);
        vlp_ui_text_at_right(VLP_PLAIN, number);
    }
}

static void draw_alternatives(vlp_viewer *viewer) {
    bool first = true;
    for (int form = 0; viewer->forms[form].operation; form++) {
        if (form == viewer->form || !vlp_form_suits_focus(viewer, &viewer->forms[form]))
            continue;
        if (first)
            vlp_ui_text(VLP_DIM, "Or try");
        first = false;
        if (vlp_ui_chip(viewer->forms[form].operation->name)) {
            viewer->form = form;
            /* It is a suggestion for this layer only. */
            viewer->form_is_chosen = false;
        }
    }
}

static void draw_form(vlp_viewer *viewer, vlp_form *form) {
    vlp_layer *inputs[VLP_MAX_PORTS];
    const bool ready = vlp_form_inputs(viewer, form, inputs);
    vlp_ui_paragraph(VLP_DIM, form->operation->summary);
    draw_alternatives(viewer);
    for (int port = 0; port < form->operation->input_count; port++)
        draw_input(viewer, &form->operation->inputs[port], inputs[port], &form->inputs[port]);
    draw_run(viewer, ready);
    draw_optional_outputs(form);
    draw_parameters(form, false);
    draw_parameters(form, true);
    if (form->operation->parameter_count && vlp_ui_button("Restore defaults"))
        vlp_settings_reset(&form->settings, form->operation);
    draw_metrics(form->metrics);
}

void vlp_operation_panel_draw(vlp_viewer *viewer, vlp_rect area) {
    const guint count = viewer->registry->operations->len;
    const char **names = g_new(const char *, count + 1);
    for (guint index = 0; index < count; index++)
        names[index] = viewer->forms[index].operation->name;
    vlp_ui_panel_begin("operation", VLP_SIDEBAR, area.x, area.y, area.width, area.height);
    vlp_ui_heading("Operation");
    if (count) {
        viewer->form_is_chosen |= vlp_ui_choice("operation", names, (int)count, &viewer->form);
        vlp_ui_scope_begin(viewer->form);
        draw_form(viewer, &viewer->forms[viewer->form]);
        vlp_ui_scope_end();
    } else {
        vlp_ui_paragraph(VLP_CAUTION, "No plugins were found; see: voxloupe plugins");
    }
    vlp_ui_panel_end();
    g_free(names);
}
