#include "app/host/findings/page/page.h"

#include "app/host/findings/page/markup.h"

extern const char vlp_report_style[];

static void write_head(const vlp_page_draft *page) {
    const vlp_visit *visits = page->findings->visits;
    vlp_markup(page,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" "
               "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<title>Changes from %s to %s</title>\n<style>\n",
               visits[0].name, visits[1].name);
    g_string_append(page->html, vlp_report_style);
    vlp_markup(page, "</style>\n</head>\n<body>\n<h1>Changes between two visits</h1>\n");
}

/* With the flags that differ from their defaults, so that it can be made again. */
static void write_foot(const vlp_page_draft *page) {
    const vlp_declaration *operation = page->findings->operation;
    vlp_settings defaults;
    vlp_settings_reset(&defaults, operation);
    vlp_markup(page, "<footer>Found automatically by Voxloupe %s, with <i>%s</i>",
               operation->plugin_version, operation->name);
    for (int index = 0; index < operation->parameter_count; index++) {
        const vlp_parameter *parameter = &operation->parameters[index];
        const vlp_setting *setting = &page->findings->settings.of[index];
        g_autofree char *text = vlp_setting_format(parameter, setting);
        if (!vlp_setting_equal(setting, &defaults.of[index]) ||
            strcmp(parameter->key, "threshold") == 0)
            vlp_markup(page, ", %s %s", parameter->key, text);
    }
    vlp_markup(page, ". Confidence ranks the changes, and is no probability. ± is one standard "
                     "uncertainty.</footer>\n</body>\n</html>\n");
}

bool vlp_findings_write(vlp_staging *staging, const char *path, const vlp_findings *findings,
                        GError **error) {
    g_auto(vlp_album) album = {0};
    if (!vlp_album_make(&album, findings, error))
        return vlp_blame(error, path);
    g_autoptr(GString) html = g_string_new(NULL);
    const vlp_page_draft page = {html, findings, findings->table->table, album};
    write_head(&page);
    vlp_page_visits(&page);
    vlp_page_summary(&page);
    vlp_page_overview(&page);
    vlp_page_changes(&page);
    vlp_page_unseen(&page);
    vlp_page_registration(&page);
    write_foot(&page);
    return vlp_staging_write_bytes(staging, path, html->str, html->len, error);
}
