/* The parts of the report that say what changed. */
#include "app/host/findings/notes.h"
#include "app/host/findings/page/markup.h"
#include "app/host/findings/quantity.h"

enum { ADDED, REMOVED, RECOLOURED, OTHER, KIND_COUNT };
static const char *const KINDS[KIND_COUNT] = {"added", "removed", "recoloured", "changed"};

static int kind_of(const vlp_table *table, size_t row) {
    int kind = 0;
    while (kind < OTHER && g_strcmp0(vlp_table_choice(table, row), KINDS[kind]) != 0)
        kind++;
    return kind;
}

static bool stands(const vlp_table *table, size_t row) {
    return !vlp_table_note(table, row).is_dismissed;
}

/* A move whose other half was dismissed is none. */
static int partner_of(const vlp_table *table, size_t row) {
    const int partner = vlp_row_partner(table, row);
    return partner >= 0 && stands(table, (size_t)partner) ? partner : -1;
}

static void write_number(const vlp_page_draft *page, size_t row) {
    vlp_markup(page, "<a class=\"number %s\" href=\"#change-%zu\">%zu</a>",
               KINDS[kind_of(page->table, row)], row + 1, row + 1);
}

static void write_kind(const vlp_page_draft *page, size_t row) {
    const char *kind = vlp_table_choice(page->table, row);
    const int partner = partner_of(page->table, row);
    vlp_markup(page, "<span class=\"kind\">%s</span>", kind ? kind : KINDS[OTHER]);
    if (partner >= 0)
        vlp_markup(page, ", moved&nbsp;%s&nbsp;<a href=\"#change-%d\">%d</a>",
                   kind_of(page->table, row) == ADDED ? "from" : "to", partner + 1, partner + 1);
}

typedef struct tally {
    int count;
    double volume, variance;
} tally;

static void write_tally(const vlp_page_draft *page, int kind, tally sum) {
    g_autofree char *volume =
        vlp_quantity_text(sum.volume, sqrt(sum.variance), 3, page->findings->is_metric);
    vlp_markup(page, "<div class=\"%s\"><b>%d</b> %s<br><small>%s</small></div>", KINDS[kind],
               sum.count, KINDS[kind], volume ? volume : "");
}

static void write_verdict(const vlp_page_draft *page, int count, int halves) {
    const int dismissed = (int)vlp_table_row_count(page->table) - count;
    const double unknown = vlp_metric_value(page->findings->metrics, "unknown");
    if (count)
        vlp_markup(page, "<p><b>%d change%s found.</b>", count, count == 1 ? " was" : "s were");
    else
        vlp_markup(page, "<p><b>No change %s.</b>", dismissed ? "stands" : "was found");
    if (halves)
        vlp_markup(page, " They include %d move%s, listed as a removal and an addition.",
                   halves / 2, halves == 2 ? "" : "s");
    if (dismissed)
        vlp_markup(page, " %d%s dismissed on review.", dismissed,
                   !count           ? (dismissed == 1 ? " was" : " were")
                   : dismissed == 1 ? " more was"
                                    : " more were");
    if (unknown >= 0.005)
        vlp_markup(page,
                   " %.0f%% of the later visit <a href=\"#unseen\">could not be compared</a>.",
                   100 * unknown);
    if (page->findings->warnings->len)
        vlp_markup(page, " See the <a href=\"#warnings\">warnings</a>.");
    if (count && !page->findings->is_metric)
        vlp_markup(page, " The scale is not known, so sizes are in the model's own units.");
    vlp_markup(page, "</p>\n");
}

void vlp_page_summary(const vlp_page_draft *page) {
    tally sums[KIND_COUNT] = {0};
    int count = 0, halves = 0;
    for (size_t row = 0; row < vlp_table_row_count(page->table); row++) {
        if (!stands(page->table, row))
            continue;
        tally *sum = &sums[kind_of(page->table, row)];
        sum->count++;
        sum->volume += fmax(vlp_table_number(page->table, row, "volume"), 0);
        sum->variance += fmax(pow(vlp_table_number(page->table, row, "volume-error"), 2), 0);
        count++;
        halves += partner_of(page->table, row) >= 0;
    }
    vlp_markup(page, "<h2>Summary</h2>\n");
    write_verdict(page, count, halves);
    vlp_markup(page, "<div class=\"tallies\">");
    /* A count of none would claim that colours were compared, which takes photographs. */
    const int last_sought = page->album.views->len ? RECOLOURED : REMOVED;
    for (int kind = 0; count && kind < KIND_COUNT; kind++)
        if (kind <= last_sought || sums[kind].count)
            write_tally(page, kind, sums[kind]);
    vlp_markup(page, "</div>\n");
}

static void write_outline(const vlp_page_draft *page, size_t row, vlp_patch place, bool numbered) {
    vlp_markup(page,
               "<div class=\"outline %s\" style=\"--left:%.2f%%;--top:%.2f%%;--right:%.2f%%;"
               "--bottom:%.2f%%\"></div>",
               KINDS[kind_of(page->table, row)], 100 * place.least[0], 100 * place.least[1],
               100 * (1 - place.most[0]), 100 * (1 - place.most[1]));
    if (!numbered)
        return;
    /* It stands above the corner, unless that would put it off the picture. */
    vlp_markup(
        page,
        "<div class=\"tag\" style=\"left:min(%.2f%%,100%% - 2em);top:max(%.2f%% - 1.75em,0%%)\">",
        100 * place.least[0], 100 * place.least[1]);
    write_number(page, row);
    vlp_markup(page, "</div>");
}

/* With no photographs, the boxes are drawn along the axis on which the scene is thinnest. */
static void write_plan(const vlp_page_draft *page) {
    const vlp_box *bounds = &page->findings->bounds;
    double sides[3];
    int along = 2;
    for (int axis = 2; axis >= 0; axis--) {
        sides[axis] = bounds->most[axis] - bounds->least[axis];
        along = sides[axis] < sides[along] ? axis : along;
    }
    const int across = along == 0, up = along == 2 ? 1 : 2;
    g_autofree char *width = vlp_quantity_text(sides[across], NAN, 1, page->findings->is_metric);
    if (!width || !(sides[up] > 0))
        return;
    vlp_markup(page, "<figure><div class=\"frame plan\" style=\"--shape:%.4f\">",
               sides[across] / sides[up]);
    for (size_t row = 0; row < vlp_table_row_count(page->table); row++) {
        vlp_box box;
        if (stands(page->table, row) && vlp_table_box(page->table, row, &box))
            write_outline(page, row,
                          (vlp_patch){{(box.least[across] - bounds->least[across]) / sides[across],
                                       (bounds->most[up] - box.most[up]) / sides[up]},
                                      {(box.most[across] - bounds->least[across]) / sides[across],
                                       (bounds->most[up] - box.least[up]) / sides[up]}},
                          true);
    }
    vlp_markup(page,
               "</div><figcaption>The earlier scene's extent, %s across, with %c to the right and "
               "%c upwards</figcaption></figure>\n",
               width, 'x' + across, 'x' + up);
}

void vlp_page_overview(const vlp_page_draft *page) {
    vlp_markup(page, "<h2>Overview</h2>\n");
    if (!page->album.views->len)
        write_plan(page);
    for (guint item = 0; item < page->album.views->len; item++) {
        const vlp_album_view *entry = &g_array_index(page->album.views, vlp_album_view, item);
        const vlp_view *view = vlp_views_at(page->findings->visits[1].views->views, item);
        if (!entry->overview)
            continue;
        vlp_markup(page, "<figure class=\"overview\"><div class=\"frame\">");
        vlp_markup_picture(page, entry->overview, "The later visit");
        vlp_patch patch;
        for (size_t row = vlp_table_row_count(page->table); row-- > 0;)
            if (stands(page->table, row) && vlp_row_patch(page->table, row, view, &patch))
                write_outline(page, row, vlp_figure_place(&entry->whole, patch), true);
        vlp_markup(page, "</div><figcaption>The later visit, in %s</figcaption></figure>\n",
                   view->name);
    }
}

/* It takes over the text, which is NULL for a number that there is none of. */
static void write_cell(const vlp_page_draft *page, char *text) {
    vlp_markup(page, "<td class=\"figure\">%s</td>", text ? text : "–");
    g_free(text);
}

static void write_list(const vlp_page_draft *page, const char *heading, bool standing) {
    const vlp_table *table = page->table;
    const bool is_metric = page->findings->is_metric;
    bool any = false;
    for (size_t row = 0; row < vlp_table_row_count(table); row++) {
        if (stands(table, row) != standing)
            continue;
        if (!any)
            vlp_markup(
                page,
                "<h2>%s</h2>\n<table class=\"list\"><thead><tr><th>No.<th>Change"
                "<th class=\"figure\">Size<th class=\"figure\">Area<th class=\"figure\">Volume"
                "<th class=\"figure\">Confidence</thead>\n",
                heading);
        any = true;
        const vlp_note note = vlp_table_note(table, row);
        const double confidence = vlp_table_number(table, row, "confidence");
        vlp_markup(page, "<tr><td>");
        if (standing)
            write_number(page, row);
        else
            vlp_markup(page, "%zu", row + 1);
        vlp_markup(page, "<td><b>%s</b>%s", note.name, *note.name ? " · " : "");
        write_kind(page, row);
        if (!standing && *note.text)
            vlp_markup(page, "<p class=\"note\">%s</p>", note.text);
        write_cell(page, vlp_row_size_text(table, row, is_metric));
        write_cell(page, vlp_row_area_text(table, row, is_metric));
        write_cell(page, vlp_row_volume_text(table, row, is_metric));
        write_cell(page, isnan(confidence) ? NULL : g_strdup_printf("%.2f", confidence));
        vlp_markup(page, "\n");
    }
    if (any)
        vlp_markup(page, "</table>\n");
}

/* It takes over the text, which may be NULL. */
static void write_fact(const vlp_page_draft *page, const char *name, char *text) {
    if (text)
        vlp_markup(page, "<div><dt>%s</dt><dd>%s</dd></div>", name, text);
    g_free(text);
}

static char *position_text(const vlp_page_draft *page, size_t row) {
    vlp_box box;
    if (!vlp_table_box(page->table, row, &box))
        return NULL;
    return g_strdup_printf("%.2f, %.2f, %.2f%s", (box.least[0] + box.most[0]) / 2,
                           (box.least[1] + box.most[1]) / 2, (box.least[2] + box.most[2]) / 2,
                           page->findings->is_metric ? " m" : "");
}

static const char *name_of_view(const vlp_page_draft *page, int visit, const vlp_album_crop *crop) {
    return crop->url
               ? vlp_views_at(page->findings->visits[visit].views->views, (size_t)crop->view)->name
               : NULL;
}

static void write_crop(const vlp_page_draft *page, size_t row, const vlp_album_crop *crop,
                       const char *when, const char *source) {
    if (!crop->url)
        return;
    vlp_markup(page, "<figure><div class=\"frame\">");
    vlp_markup_picture(page, crop->url, when);
    write_outline(page, row, crop->place, false);
    vlp_markup(page, "</div><figcaption><b>%s</b> · %s</figcaption></figure>", when, source);
}

static void write_change(const vlp_page_draft *page, size_t row) {
    const vlp_table *table = page->table;
    const vlp_album_change *change = &g_array_index(page->album.changes, vlp_album_change, row);
    const vlp_note note = vlp_table_note(table, row);
    const size_t seen = json_array_size(vlp_table_cell(table, row, table->views_key));
    const bool is_metric = page->findings->is_metric;
    vlp_markup(page, "<article id=\"change-%zu\"><h3>", row + 1);
    write_number(page, row);
    vlp_markup(page, " %s%s", note.name, *note.name ? " · " : "");
    write_kind(page, row);
    vlp_markup(page, "</h3>\n<div class=\"crops\">");
    write_crop(page, row, &change->earlier, "Before", name_of_view(page, 0, &change->earlier));
    write_crop(page, row, &change->redrawn, "Before", "redrawn from the later viewpoint");
    write_crop(page, row, &change->later, "After", name_of_view(page, 1, &change->later));
    vlp_markup(page, "</div>\n<dl>");
    write_fact(page, "Size", vlp_row_size_text(table, row, is_metric));
    write_fact(page, "Area", vlp_row_area_text(table, row, is_metric));
    write_fact(page, "Volume", vlp_row_volume_text(table, row, is_metric));
    write_fact(page, "At x, y, z", position_text(page, row));
    write_fact(page, "Seen in",
               seen ? g_strdup_printf("%zu of %u photographs", seen, page->album.views->len)
                    : NULL);
    vlp_markup(page, "</dl>");
    if (*note.text)
        vlp_markup(page, "<p class=\"note\">%s</p>", note.text);
    vlp_markup(page, "</article>\n");
}

void vlp_page_changes(const vlp_page_draft *page) {
    write_list(page, "List of changes", true);
    bool any = false;
    for (size_t row = 0; row < vlp_table_row_count(page->table); row++) {
        if (!stands(page->table, row))
            continue;
        if (!any)
            vlp_markup(page, "<h2>Each change</h2>\n");
        any = true;
        write_change(page, row);
    }
    write_list(page, "Dismissed on review", false);
}
