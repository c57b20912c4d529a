/* What the file browser is opened for, and what it does with the path that it is given. */
#include "app/host/graph/outputs.h"
#include "app/host/graph/suggestion.h"
#include "app/host/values/value_file.h"
#include "app/viewer/panels/browser/browser.h"
#include "scene/io/array/array_file.h"
#include "scene/io/destination.h"

#include <errno.h>
#include <unistd.h>

static char *first_name(const vlp_document *document, vlp_file_action action,
                        const vlp_layer *layer) {
    if (action == VLP_TO_EXPORT)
        return vlp_export_suggestion(document->graph, layer->link);
    if (action == VLP_TO_SAVE_SESSION)
        return document->session ? g_filename_display_basename(document->session)
                                 : g_strdup("session.json");
    if (action == VLP_TO_SAVE_MEASUREMENTS)
        return g_strdup("measurements.csv");
    if (action == VLP_TO_SAVE_REPORT)
        return g_strdup("changes.html");
    return g_strdup(action == VLP_TO_SAVE_PICTURE ? "view.png" : "");
}

void vlp_browser_open(vlp_browser *browser, vlp_file_action action, const vlp_layer *layer) {
    g_autofree char *name = first_name(browser->document, action, layer);
    vlp_browser_close(browser);
    browser->action = action;
    browser->output = layer ? layer->link : (vlp_link){0};
    browser->wants_keyboard = true;
    g_strlcpy(browser->name, name, sizeof browser->name);
    vlp_browser_go_to(browser, browser->folder ? browser->folder : ".");
}

void vlp_browser_choose(vlp_browser *browser, const vlp_parameter *parameter, const char *path) {
    if (*path) {
        g_free(browser->folder);
        browser->folder = g_path_get_dirname(path);
    }
    g_clear_pointer(&browser->chosen_path, g_free);
    browser->parameter = parameter;
    vlp_browser_open(browser, VLP_TO_CHOOSE, NULL);
}

void vlp_browser_close(vlp_browser *browser) {
    browser->action = VLP_NO_FILE_ACTION;
    g_clear_pointer(&browser->listing, g_array_unref);
    g_clear_pointer(&browser->problem, g_free);
    g_clear_pointer(&browser->replacing, g_free);
}

void vlp_browser_save_session(vlp_browser *browser) {
    g_autoptr(GError) error = NULL;
    if (browser->document->session && vlp_document_save_session_again(browser->document, &error))
        return;
    vlp_browser_open(browser, VLP_TO_SAVE_SESSION, NULL);
    if (error)
        browser->problem = g_utf8_make_valid(error->message, -1);
}

static bool would_replace(const char *path) {
    g_auto(vlp_destination) place = vlp_destination_of(path);
    return place.exists;
}

static bool check_film(const vlp_browser *browser, const char *path, bool *replaces,
                       GError **error) {
    *replaces = false;
    for (int frame = 0; frame < vlp_film_length(&browser->film); frame++) {
        g_autofree char *own = vlp_film_path(&browser->film, path, frame);
        const bool exists = would_replace(own);
        if ((exists || !frame) && !vlp_document_check_output(browser->document, own, false, error))
            return false;
        *replaces |= exists;
    }
    return vlp_array_path_check(path, VLP_IMAGE, error) && vlp_film_check(&browser->film, error);
}

/* Says whether a file would be replaced. */
static bool check(const vlp_browser *browser, const char *path, bool *replaces, GError **error) {
    const bool is_session = browser->action == VLP_TO_SAVE_SESSION;
    g_auto(vlp_export) plan = {0};
    if (browser->action == VLP_TO_SAVE_PICTURE)
        return check_film(browser, path, replaces, error);
    *replaces = would_replace(path);
    if (!vlp_document_check_output(browser->document, path, is_session, error))
        return false;
    if (browser->action == VLP_TO_SAVE_REPORT)
        return vlp_findings_path_check(path, error);
    if (browser->action != VLP_TO_EXPORT)
        return is_session || vlp_value_path_check(path, VLP_TABLE, error);
    if (!vlp_export_plan(browser->document->graph, browser->output, path, &plan, error))
        return false;
    for (guint item = 0; item < plan.paths->len; item++)
        *replaces |= would_replace(plan.paths->pdata[item]);
    return true;
}

static bool save(vlp_browser *browser, const char *path, GError **error) {
    bool replaces;
    if (!check(browser, path, &replaces, error))
        return false;
    if (replaces && g_strcmp0(browser->replacing, path) != 0) {
        g_free(browser->replacing);
        browser->replacing = g_strdup(path);
        const bool are_frames = browser->action == VLP_TO_SAVE_PICTURE && browser->film.motion;
        return VLP_REFUSE(error, are_frames ? "frames of %s exist already" : "%s exists already",
                          browser->name);
    }
    if (browser->action == VLP_TO_EXPORT)
        return vlp_document_export(browser->document, browser->output, path, error);
    if (browser->action == VLP_TO_SAVE_SESSION)
        return vlp_document_save_session(browser->document, path, error);
    if (browser->action == VLP_TO_SAVE_REPORT)
        return vlp_document_save_report(browser->document, browser->output.node, path, error);
    if (browser->action == VLP_TO_SAVE_MEASUREMENTS)
        return vlp_document_save_measurements(browser->document, path, error);
    g_free(browser->picture_path);
    browser->picture_path = g_strdup(path);
    return true;
}

static void choose(vlp_browser *browser, const char *path, GError **error) {
    if (access(path, R_OK) == 0)
        browser->chosen_path = g_strdup(path);
    else
        VLP_REFUSE(error, "%s: %s", browser->name, g_strerror(errno));
}

static void open_picked(vlp_browser *browser) {
    bool any = false;
    for (guint index = 0; browser->listing && index < browser->listing->len; index++) {
        const vlp_listed *listed = &g_array_index(browser->listing, vlp_listed, index);
        g_autofree char *path = g_build_filename(browser->folder, listed->name, NULL);
        if (listed->is_picked)
            vlp_document_open(browser->document, path, !any);
        any |= listed->is_picked;
    }
    if (!any)
        vlp_document_open(browser->document, browser->folder, true);
}

char *vlp_browser_typed_path(const vlp_browser *browser) {
    const char *name = browser->name;
    if (name[0] == '~' && (name[1] == '/' || !name[1]))
        return g_build_filename(g_get_home_dir(), name + 1, NULL);
    return g_path_is_absolute(name) ? g_strdup(name)
                                    : g_build_filename(browser->folder, name, NULL);
}

void vlp_browser_accept(vlp_browser *browser) {
    g_autofree char *path = vlp_browser_typed_path(browser);
    g_autoptr(GError) error = NULL;
    const bool opens = browser->action == VLP_TO_OPEN;
    if (browser->name[0] && g_file_test(path, G_FILE_TEST_IS_DIR) &&
        (!opens || vlp_folder_content(path) == VLP_ASSORTED)) {
        browser->name[0] = '\0';
        browser->wants_keyboard = true;
        vlp_browser_go_to(browser, path);
        return;
    }
    if (opens && browser->name[0])
        vlp_document_open(browser->document, path, true);
    else if (opens)
        open_picked(browser);
    else if (browser->action == VLP_TO_CHOOSE)
        choose(browser, path, &error);
    else
        save(browser, path, &error);
    g_free(browser->problem);
    browser->problem = error ? g_utf8_make_valid(error->message, -1) : NULL;
    browser->wants_keyboard = true;
    if (!error)
        vlp_browser_close(browser);
}
