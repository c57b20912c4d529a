#include "app/viewer/panels/panels.h"

#include "app/ui/ui.h"
#include "app/viewer/model/document/forms.h"

void vlp_key_label_draw(const char *key, const char *help) {
    g_autofree char *words = g_strdelimit(g_strdup(key), "-", ' ');
    words[0] = g_ascii_toupper(words[0]);
    vlp_ui_label(words, help);
}

static char *explain(const vlp_parameter *parameter) {
    GString *text = g_string_new(parameter->help);
    g_string_append_printf(text, "\n\n--%s, by default %s", parameter->key,
                           *parameter->initial ? parameter->initial : "none");
    if (vlp_parameter_is_bounded(parameter))
        g_string_append_printf(text, "; from %.10g to %.10g", parameter->minimum,
                               parameter->maximum);
    if (parameter->unit)
        g_string_append_printf(text, " (%s)", parameter->unit);
    return g_string_free(text, FALSE);
}

/* The text is parsed as on the command line, so it takes "auto" too. */
static void draw_list(const vlp_parameter *parameter, vlp_setting *setting) {
    char text[VLP_LINE_BYTES];
    g_autofree char *current = vlp_setting_format(parameter, setting);
    g_strlcpy(text, current, sizeof text);
    g_autoptr(GError) error = NULL;
    if (vlp_ui_field(parameter->key, text, sizeof text))
        vlp_setting_parse(parameter, text, setting, &error);
    if (error && text[0] && vlp_ui_is_active())
        vlp_ui_paragraph(VLP_CAUTION, error->message);
}

static void draw_text(const vlp_parameter *parameter, vlp_setting *setting) {
    char text[VLP_TEXT_BYTES];
    g_strlcpy(text, setting->text, sizeof text);
    if (vlp_ui_line(parameter->key, parameter->flags & VLP_REQUIRED ? "required" : "", text,
                    sizeof text))
        vlp_setting_parse(parameter, text, setting, NULL);
}

/* A sidebar has room for the file's name, and its tooltip for the path. */
static void draw_file(vlp_browser *browser, const vlp_parameter *parameter, vlp_setting *setting) {
    if (browser->parameter == parameter && browser->chosen_path) {
        vlp_setting_parse(parameter, browser->chosen_path, setting, NULL);
        g_clear_pointer(&browser->chosen_path, g_free);
    }
    const bool is_set = *setting->text;
    g_autofree char *name = g_filename_display_basename(setting->text);
    g_autofree char *path = g_filename_display_name(setting->text);
    vlp_ui_scope_begin((int)g_str_hash(parameter->key));
    if (is_set && vlp_ui_button("Clear"))
        vlp_setting_parse(parameter, "", setting, NULL);
    if (is_set)
        vlp_ui_same_line();
    if (vlp_ui_wide_button(is_set ? name : "Choose…"))
        vlp_browser_choose(browser, parameter, setting->text);
    vlp_ui_explain(is_set ? path : NULL);
    vlp_ui_scope_end();
}

static void draw_words(const vlp_parameter *parameter, GStrv words, vlp_setting *setting) {
    const bool automatic = vlp_parameter_allows_auto(parameter);
    g_autofree char *joined = g_strjoinv("|", words);
    g_autofree char *all = g_strconcat(automatic ? "auto|" : "", joined, NULL);
    g_auto(GStrv) options = g_strsplit(all, "|", -1);
    int chosen = setting->count ? (int)setting->numbers[0] + automatic : 0;
    if (vlp_ui_choice(parameter->key, (const char *const *)options, (int)g_strv_length(options),
                      &chosen))
        vlp_setting_parse(parameter, options[chosen], setting, NULL);
}

static void draw_number(const vlp_parameter *parameter, vlp_setting *setting) {
    const vlp_scale scale = {parameter->minimum, parameter->maximum, parameter->type == VLP_INTEGER,
                             vlp_parameter_allows_auto(parameter)};
    double number = setting->count ? setting->numbers[0] : NAN;
    if (vlp_ui_number(parameter->key, &number, scale))
        *setting = isnan(number) ? (vlp_setting){0} : (vlp_setting){1, .numbers = {number}};
}

static void draw_parameter(vlp_browser *browser, const vlp_parameter *parameter,
                           vlp_setting *setting) {
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    g_autofree char *help = explain(parameter);
    bool on = setting->numbers[0] != 0;
    vlp_key_label_draw(parameter->key, help);
    if (parameter->type == VLP_SWITCH && !vlp_parameter_allows_auto(parameter)) {
        vlp_ui_checkbox(parameter->key, &on);
        setting->numbers[0] = on;
    } else if (words) {
        draw_words(parameter, words, setting);
    } else if (parameter->type == VLP_TEXT) {
        draw_text(parameter, setting);
    } else if (parameter->type == VLP_FILE) {
        draw_file(browser, parameter, setting);
    } else if (parameter->type == VLP_REALS) {
        draw_list(parameter, setting);
    } else {
        draw_number(parameter, setting);
    }
}

static void draw_group(vlp_browser *browser, vlp_form *form, bool advanced) {
    const vlp_document *document = browser->document;
    bool first = true;
    for (int index = 0; index < form->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &form->operation->parameters[index];
        if (advanced != ((parameter->flags & VLP_ADVANCED) != 0))
            continue;
        if (first && advanced && !vlp_ui_fold("Advanced"))
            return;
        first = false;
        draw_parameter(browser, parameter, &form->recipe.settings.of[index]);
        if (index != vlp_form_box_parameter(form) || !vlp_clip_box(document))
            continue;
        vlp_ui_label("", NULL);
        if (vlp_ui_button("Take the clip box"))
            vlp_form_take_clip_box(document, form);
    }
}

void vlp_parameter_panel_draw(vlp_browser *browser, vlp_form *form) {
    draw_group(browser, form, false);
    draw_group(browser, form, true);
}
