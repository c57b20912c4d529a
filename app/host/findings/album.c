#include "app/host/findings/album.h"

#include "app/host/findings/notes.h"
#include "app/host/jobs/ports/inputs.h"
#include "scene/image/photograph.h"
#include "scene/io/array/array_file.h"

enum { OVERVIEW_SIDE = 1300, CROP_SIDE = 560, COVERAGE_SIDE = 360 };
enum { MOST_OVERVIEWS = 4, MOST_COVERAGES = 12, MOST_PICTURED_CHANGES = 300 };
static const double CROP_ASPECT = 4.0 / 3;

static void clear_view(void *memory) {
    g_free(((vlp_album_view *)memory)->overview);
    g_free(((vlp_album_view *)memory)->coverage);
}

static void clear_change(void *memory) {
    const vlp_album_change *change = memory;
    g_free(change->earlier.url);
    g_free(change->redrawn.url);
    g_free(change->later.url);
}

void vlp_album_clear(vlp_album *album) {
    g_clear_pointer(&album->views, g_array_unref);
    g_clear_pointer(&album->changes, g_array_unref);
}

/* A change counts for less towards the picture's edge, which may cut it. */
static double worth_of(const vlp_table *table, size_t row, const vlp_view *view) {
    vlp_patch patch;
    if (!vlp_row_patch(table, row, view, &patch))
        return 0;
    const double across = fmin(patch.least[0], view->camera.width - patch.most[0]),
                 down = fmin(patch.least[1], view->camera.height - patch.most[1]);
    return 1 + fmin(fmin(across / view->camera.width, down / view->camera.height), 0.1);
}

/* Takes the view that shows most of the changes that none has shown yet, until all are shown. */
static bool *choose_overviews(const vlp_table *table, const vlp_views *views) {
    const size_t rows = MIN(vlp_table_row_count(table), MOST_PICTURED_CHANGES);
    bool *chosen = g_new0(bool, views->list->len), settled[MOST_PICTURED_CHANGES];
    for (size_t row = 0; row < rows; row++)
        settled[row] = vlp_table_note(table, row).is_dismissed;
    for (int round = 0; round < MOST_OVERVIEWS; round++) {
        guint best = views->list->len / 2;
        double most = 0;
        for (guint item = 0; item < views->list->len; item++) {
            double count = 0;
            for (size_t row = 0; row < rows; row++)
                count += settled[row] ? 0 : worth_of(table, row, vlp_views_at(views, item));
            best = count > most ? item : best;
            most = MAX(most, count);
        }
        chosen[best] |= most > 0 || round == 0;
        for (size_t row = 0; row < rows; row++)
            settled[row] |= worth_of(table, row, vlp_views_at(views, best)) > 0;
    }
    return chosen;
}

static double unknown_share(const vlp_array *expected) {
    const size_t count = expected->data ? vlp_shape_count(&expected->shape) / 4 : 0;
    size_t unknown = 0;
    for (size_t pixel = 0; pixel < count; pixel++)
        unknown += !((const uint8_t *)expected->data)[4 * pixel + 3];
    return count ? (double)unknown / (double)count : NAN;
}

static vlp_buffer *read_photograph(vlp_value *views, int64_t item, vlp_array *picture,
                                   GError **error) {
    g_autoptr(vlp_buffer) stored = vlp_value_read(views, item, NULL, picture, error);
    if (!stored || picture->shape.type == VLP_U8)
        return g_steal_pointer(&stored);
    vlp_array bytes = {0};
    if (!vlp_photograph_prepare(picture, vlp_value_stretch(views, picture->shape.type), VLP_U8,
                                vlp_runtime_read_limit(views->runtime), &bytes, error))
        return NULL;
    *picture = bytes;
    return vlp_buffer_adopt(views->runtime, &bytes, error);
}

static int quarter_turns_of(const vlp_view *view) {
    vlp_array_header header = {0};
    return vlp_array_header_read(view->path, &header, NULL)
               ? vlp_capture_quarter_turns(&header.capture)
               : 0;
}

static vlp_album_change *change_at(const vlp_album *album, guint row) {
    return &g_array_index(album->changes, vlp_album_change, row);
}

/* `figure` is the whole view. */
static bool cut_out(vlp_figure figure, const vlp_array *picture, vlp_album_crop *crop,
                    GError **error) {
    figure.side = CROP_SIDE;
    figure.patch = vlp_patch_surroundings(crop->patch, figure.camera,
                                          figure.quarter_turns % 2 ? 1 / CROP_ASPECT : CROP_ASPECT);
    crop->place = vlp_figure_place(&figure, crop->patch);
    crop->url = vlp_figure_url(&figure, picture, NULL, error);
    return crop->url != NULL;
}

static void choose_crops(const vlp_findings *findings, size_t row, vlp_album_change *change) {
    const vlp_table *table = findings->table->table;
    change->earlier.view = change->redrawn.view = change->later.view = -1;
    if (!findings->expected->len || row >= MOST_PICTURED_CHANGES ||
        vlp_table_note(table, row).is_dismissed)
        return;
    const vlp_views *views = findings->visits[1].views->views;
    const int64_t best = vlp_row_best_view(table, row, views);
    const vlp_view *view = best >= 0 ? vlp_views_at(views, (size_t)best) : NULL;
    if (!view || !vlp_row_patch(table, row, view, &change->later.patch))
        return;
    change->later.view = best;
    change->redrawn = change->later;
    if (findings->visits[0].views)
        change->earlier.view = vlp_row_like_view(
            table, row, &view->camera, findings->visits[0].views->views, &change->earlier.patch);
}

/* A scene may outlive its photographs, so one that has gone or changed is only left out. */
static void picture_earlier_view(const vlp_album *album, vlp_value *views, guint item) {
    const vlp_view *view = vlp_views_at(views->views, item);
    bool is_needed = false;
    for (guint row = 0; row < album->changes->len; row++)
        is_needed |= change_at(album, row)->earlier.view == item;
    if (!is_needed || !view->path || vlp_value_has_part(views, item, "rewritten"))
        return;
    vlp_array photograph;
    g_autoptr(vlp_buffer) buffer = read_photograph(views, item, &photograph, NULL);
    const vlp_figure whole = vlp_figure_of(&view->camera, quarter_turns_of(view), CROP_SIDE);
    for (guint row = 0; buffer && row < album->changes->len; row++)
        if (change_at(album, row)->earlier.view == item)
            cut_out(whole, &photograph, &change_at(album, row)->earlier, NULL);
}

static bool picture_view(const vlp_album *album, const vlp_findings *findings, guint item,
                         bool is_overview, GError **error) {
    vlp_value *views = findings->visits[1].views;
    const vlp_view *view = vlp_views_at(views->views, item);
    const vlp_array *expected = &g_array_index(findings->expected, vlp_array, item);
    vlp_album_view *entry = &g_array_index(album->views, vlp_album_view, item);
    entry->unknown = unknown_share(expected);
    const bool is_covered =
        expected->data && item * MOST_COVERAGES % album->views->len < MOST_COVERAGES;
    bool is_needed = is_overview || is_covered;
    for (guint row = 0; row < album->changes->len; row++)
        is_needed |= change_at(album, row)->later.view == item;
    if (!is_needed || !view->path)
        return true;
    vlp_array photograph;
    g_autoptr(vlp_buffer) buffer = read_photograph(views, item, &photograph, error);
    if (!buffer)
        return false;
    entry->whole = vlp_figure_of(&view->camera, quarter_turns_of(view), OVERVIEW_SIDE);
    const vlp_figure small =
        vlp_figure_of(&view->camera, entry->whole.quarter_turns, COVERAGE_SIDE);
    if (is_overview)
        entry->overview = vlp_figure_url(&entry->whole, &photograph, NULL, error);
    if (is_overview && !entry->overview)
        return false;
    if (is_covered)
        entry->coverage = vlp_figure_url(&small, &photograph, expected, error);
    if (is_covered && !entry->coverage)
        return false;
    for (guint row = 0; row < album->changes->len; row++) {
        vlp_album_change *change = change_at(album, row);
        if (change->later.view == item &&
            (!cut_out(entry->whole, &photograph, &change->later, error) ||
             (expected->data && !cut_out(entry->whole, expected, &change->redrawn, error))))
            return false;
    }
    return true;
}

bool vlp_album_make(vlp_album *album, const vlp_findings *findings, GError **error) {
    const vlp_table *table = findings->table->table;
    const vlp_views *views = findings->expected->len ? findings->visits[1].views->views : NULL;
    *album = (vlp_album){g_array_new(FALSE, TRUE, sizeof(vlp_album_view)),
                         g_array_new(FALSE, TRUE, sizeof(vlp_album_change))};
    g_array_set_clear_func(album->views, clear_view);
    g_array_set_clear_func(album->changes, clear_change);
    g_array_set_size(album->views, findings->expected->len);
    g_array_set_size(album->changes, (guint)vlp_table_row_count(table));
    for (guint row = 0; row < album->changes->len; row++)
        choose_crops(findings, row, change_at(album, row));
    for (guint item = 0; findings->visits[0].views && item < findings->visits[0].views->count;
         item++)
        picture_earlier_view(album, findings->visits[0].views, item);
    g_autofree bool *overviews = views ? choose_overviews(table, views) : NULL;
    for (guint item = 0; overviews && item < album->views->len; item++)
        if (!picture_view(album, findings, item, overviews[item], error))
            return false;
    return true;
}
