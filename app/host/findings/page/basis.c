/* The parts of the report that say what the findings rest on. */
#include "app/host/findings/page/markup.h"
#include "app/host/findings/quantity.h"
#include "scene/io/array/array_file.h"

/* The first and the last photograph stand for all. NULL if neither has a date. */
static char *days_of(const vlp_views *views) {
    vlp_array_header ends[2] = {0};
    for (guint end = 0; end < 2; end++) {
        const char *path = vlp_views_at(views, (size_t)end * (views->list->len - 1))->path;
        if (path)
            vlp_array_header_read(path, &ends[end], NULL);
    }
    const int order = strcmp(ends[0].capture.day, ends[1].capture.day);
    const char *first = ends[order > 0].capture.day, *last = ends[order <= 0].capture.day;
    return !*last            ? NULL
           : order && *first ? g_strconcat(first, " to ", last, NULL)
                             : g_strdup(last);
}

void vlp_page_visits(const vlp_page_draft *page) {
    vlp_markup(page, "<dl class=\"visits\">");
    for (int index = 0; index < 2; index++) {
        const vlp_visit *visit = &page->findings->visits[index];
        const int64_t count = visit->views ? visit->views->count : 0;
        g_autofree char *days = count ? days_of(visit->views->views) : NULL;
        vlp_markup(page, "<div><dt>%s visit</dt><dd><b>%s</b>", index ? "Later" : "Earlier",
                   visit->name);
        if (count)
            vlp_markup(page, " · %d photograph%s", (int)count, count == 1 ? "" : "s");
        if (days)
            vlp_markup(page, " · %s", days);
        vlp_markup(page, "</dd></div>");
    }
    vlp_markup(page, "</dl>\n");
}

void vlp_page_unseen(const vlp_page_draft *page) {
    const double unknown = vlp_metric_value(page->findings->metrics, "unknown");
    vlp_markup(page,
               "<section><h2 id=\"unseen\">What was not seen</h2>\n<p>This report says nothing of "
               "places that either visit missed, or of what lies behind or inside things.");
    if (!isnan(unknown))
        vlp_markup(page,
                   " <b>%.1f%%</b> of the later %s could not be compared, as the earlier visit "
                   "has nothing there to compare with.",
                   100 * unknown, page->album.views->len ? "photographs' area" : "surface");
    vlp_markup(page, "%s</p>\n<div class=\"coverage\">",
               page->album.views->len ? " Such parts are hatched below." : "");
    for (guint item = 0; item < page->album.views->len; item++) {
        const vlp_album_view *entry = &g_array_index(page->album.views, vlp_album_view, item);
        if (!entry->coverage)
            continue;
        vlp_markup(page, "<figure>");
        vlp_markup_picture(page, entry->coverage, "A later photograph");
        vlp_markup(page, "<figcaption>%s · %.0f%%</figcaption></figure>",
                   vlp_views_at(page->findings->visits[1].views->views, item)->name,
                   100 * entry->unknown);
    }
    vlp_markup(page, "</div></section>\n");
}

typedef enum measure_unit { COUNT, PIXELS, METRES, LENGTH, PLAIN, SHARE } measure_unit;

typedef struct measure {
    const char *key, *name;
    measure_unit unit;
} measure;

static const measure OF_POSING[] = {{"photographs", "Photographs given", COUNT},
                                    {"posed", "Photographs placed", COUNT},
                                    {"points", "Tie points", COUNT},
                                    {"error_px", "Mean reprojection error", PIXELS},
                                    {"worst_view_error_px", "In the worst photograph", PIXELS},
                                    {"positions_used", "Camera positions used", COUNT},
                                    {"position_error_m", "Their error across", METRES},
                                    {"height_error_m", "Their error in height", METRES},
                                    {"control_points_used", "Control points used", COUNT},
                                    {"control_error_m", "Their error", METRES}};
static const measure OF_BUILDING[] = {{"quality", "Reconstruction", PLAIN},
                                      {"cell_size", "Its finest cell", LENGTH}};
static const measure OF_COMPARING[] = {
    {"agreement",
     "Agreement of the later photographs with the earlier scene: about 0 if the visits "
     "do not line up, and from 0.4 if they do",
     PLAIN},
    {"shape_compared", "Share of the later visit whose shape could be compared too", SHARE},
    {"registration", "Registration error between the two surfaces", LENGTH},
    {"bias", "Median offset between the two surfaces", LENGTH},
    {"detection", "Level of detection: a surface that moved less than this is not told from noise",
     LENGTH}};

static char *measure_text(const vlp_page_draft *page, const GArray *metrics, measure which) {
    const vlp_metric *metric = vlp_metric_find(metrics, which.key);
    if (!metric || isnan(metric->value))
        return NULL;
    if (metric->choice)
        return g_strdup(metric->choice);
    if ((which.unit == METRES || which.unit == LENGTH) && metric->value != 0)
        return vlp_quantity_text(fabs(metric->value), NAN, 1,
                                 which.unit == METRES || page->findings->is_metric);
    if (which.unit == SHARE)
        return g_strdup_printf("%.1f%%", 100 * metric->value);
    return g_strdup_printf("%.*f%s", which.unit == COUNT ? 0 : 2, metric->value,
                           which.unit == PIXELS ? " px" : "");
}

/* With NULL for `later`, the one number is of both visits. */
static void write_measures(const vlp_page_draft *page, const measure *measures, size_t count,
                           const GArray *earlier, const GArray *const *later) {
    for (size_t index = 0; index < count; index++) {
        g_autofree char *first = measure_text(page, earlier, measures[index]),
                        *second = later ? measure_text(page, *later, measures[index]) : NULL;
        if (!first && !second)
            continue;
        vlp_markup(page, "<tr><td>%s<td class=\"figure\" colspan=\"%d\">%s", measures[index].name,
                   later ? 1 : 2, first ? first : "–");
        if (later)
            vlp_markup(page, "<td class=\"figure\">%s", second ? second : "–");
        vlp_markup(page, "\n");
    }
}

void vlp_page_registration(const vlp_page_draft *page) {
    const vlp_findings *findings = page->findings;
    const vlp_visit *visits = findings->visits;
    vlp_markup(page, "<section><h2>How well the visits registered</h2>\n<table>");
    write_measures(page, OF_COMPARING, G_N_ELEMENTS(OF_COMPARING), findings->metrics, NULL);
    if (visits[0].posing || visits[1].posing || visits[0].building || visits[1].building)
        vlp_markup(page,
                   "<tr><th><th class=\"figure\">Earlier visit<th class=\"figure\">Later visit\n");
    write_measures(page, OF_POSING, G_N_ELEMENTS(OF_POSING), visits[0].posing,
                   (const GArray *[]){visits[1].posing});
    write_measures(page, OF_BUILDING, G_N_ELEMENTS(OF_BUILDING), visits[0].building,
                   (const GArray *[]){visits[1].building});
    vlp_markup(page, "</table></section>\n");
    if (findings->warnings->len)
        vlp_markup(page, "<h2 id=\"warnings\">Warnings</h2>\n");
    for (guint index = 0; index < findings->warnings->len; index++)
        vlp_markup(page, "<p class=\"note\">%s</p>\n",
                   (const char *)findings->warnings->pdata[index]);
}
