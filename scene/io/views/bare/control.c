/* OpenDroneMap's gcp_list.txt: a coordinate system, and then lines of x, y, z, column, row,
 * photograph and perhaps the point's name. Its first pixel's centre is (0, 0). */
#include "scene/io/lines.h"
#include "scene/io/views/bare/named_views.h"
#include "scene/io/views/bare/survey.h"

#include <math.h>

enum { NAME_BYTES = 48, MOST_NAME_WORDS = 16, GEOGRAPHIC = 0 };

typedef struct control {
    const vlp_views *views;
    GHashTable *named, *numbers; /* the second maps a point's coordinates to its number */
    int zone;                    /* of UTM, or GEOGRAPHIC */
    GArray *places, *names, *sightings;
    size_t unseen, heightless; /* lines that are left out */
} control;

static char *captured(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool says(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* PROJ takes the ellipsoid of WGS84 and metres, unless it is told otherwise. */
static bool read_system(const char *text, int *zone, GError **error) {
    static const struct {
        const char *zone, *south;
    } forms[] = {{"^WGS ?84\\s+UTM\\s+(\\d\\d?) ?[NS]$", "S$"},
                 {"^EPSG: ?32[67](\\d\\d)$", "327..$"},
                 {"^(?=.*\\+proj=utm\\b).*\\+zone=(\\d\\d?)\\b", "\\+south"}};
    const bool is_foreign =
        says("\\+(datum|ellps)=(?!WGS84)|\\+v?units=(?!m\\b)|\\+to_meter", text);
    *zone = GEOGRAPHIC;
    if (!is_foreign && says("^(EPSG: ?(4326|4979)|WGS ?84)$|\\+proj=(longlat|latlong)\\b", text))
        return true;
    for (size_t index = 0; !is_foreign && index < G_N_ELEMENTS(forms); index++) {
        g_autofree char *digits = captured(forms[index].zone, text);
        gint64 number;
        if (digits && g_ascii_string_to_signed(digits, 10, 1, 60, &number, NULL)) {
            *zone = (int)(says(forms[index].south, text) ? -number : number);
            return true;
        }
    }
    g_autofree char *shown = g_utf8_make_valid(text, (gssize)strnlen(text, 80));
    return VLP_REFUSE(error,
                      "the coordinate system '%s' is not read; the first line must name a UTM zone "
                      "of WGS84, as in 'WGS84 UTM 17N', or 'EPSG:4326' for longitude and latitude, "
                      "in UTF-8",
                      shown);
}

static bool locate(int zone, const double given[3], vlp_geodetic *place, GError **error) {
    if (zone == GEOGRAPHIC) {
        *place = (vlp_geodetic){given[1], given[0], given[2]};
        return vlp_geodetic_is_sound(*place) ||
               VLP_REFUSE(error, "it needs a longitude, then a latitude, and a height in metres");
    }
    *place = vlp_geodetic_from_utm(zone, given[0], given[1], given[2]);
    return (given[0] > 0 && given[0] < 1e6 && fabs(given[1]) <= 1.1e7 &&
            vlp_geodetic_is_sound(*place)) ||
           VLP_REFUSE(error, "it needs an easting, then a northing, and a height, in metres");
}

/* The name of a photograph may have spaces in it, and other words may follow. */
static const vlp_view *take_view(const control *list, vlp_lines *lines) {
    for (size_t count = 1; count <= MOST_NAME_WORDS; count++) {
        vlp_lines rest = *lines;
        g_autofree char *name = vlp_lines_words(&rest, count);
        const vlp_view *view = vlp_named_views_find(list->named, name);
        if (view || rest.at == rest.line_end) {
            *lines = rest;
            return view;
        }
    }
    return NULL;
}

static uint32_t point_at(control *list, vlp_geodetic place, vlp_lines *lines) {
    g_autofree char *key =
        g_strdup_printf("%a %a %a", place.latitude, place.longitude, place.height);
    const uint32_t *known = g_hash_table_lookup(list->numbers, key), fresh = list->places->len;
    if (known)
        return *known;
    g_autofree char *word = vlp_lines_words(lines, 1);
    g_autofree char *name = *word ? g_strdup(word) : g_strdup_printf("of line %zu", lines->number);
    char row[NAME_BYTES] = {0};
    g_strlcpy(row, name, sizeof row);
    g_hash_table_insert(list->numbers, g_steal_pointer(&key), g_memdup2(&fresh, sizeof fresh));
    g_array_append_val(list->places, place);
    g_array_append_vals(list->names, row, 1);
    return fresh;
}

static bool lacks_height(vlp_lines line) {
    g_free(vlp_lines_words(&line, 2));
    g_autofree char *height = vlp_lines_words(&line, 1);
    return g_ascii_strcasecmp(height, "nan") == 0;
}

static bool read_line(control *list, vlp_lines *lines, GError **error) {
    double numbers[5];
    vlp_geodetic place;
    if (vlp_lines_count_words(lines) < 6)
        return VLP_REFUSE(error, "it needs x, y, z, a column, a row and a photograph's name, with "
                                 "spaces between them");
    if (lacks_height(*lines)) {
        list->heightless++;
        return true;
    }
    if (!vlp_lines_numbers(lines, numbers, 5, error) || !locate(list->zone, numbers, &place, error))
        return false;
    const vlp_view *view = take_view(list, lines);
    if (!view) {
        list->unseen++;
        return true;
    }
    const double x = numbers[3] + 0.5, y = numbers[4] + 0.5;
    if (!(x >= 0 && y >= 0 && x <= view->camera.width + 1 && y <= view->camera.height + 1))
        return VLP_REFUSE(error,
                          "the pixel %g, %g lies outside %s, which is %d×%d as stored; use the "
                          "photographs that were marked",
                          numbers[3], numbers[4], view->name, view->camera.width,
                          view->camera.height);
    const vlp_sighting sighting = {point_at(list, place, lines),
                                   (uint32_t)(view - vlp_views_at(list->views, 0)), (float)x,
                                   (float)y};
    g_array_append_val(list->sightings, sighting);
    return true;
}

static bool read_lines(control *list, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return false;
    vlp_lines lines = vlp_lines_of(file);
    g_autofree char *system = vlp_lines_next(&lines) ? vlp_lines_words(&lines, SIZE_MAX) : NULL;
    if (!read_system(system ? system : "", &list->zone, error))
        return false;
    while (vlp_lines_next(&lines))
        if (!read_line(list, &lines, error))
            return vlp_lines_blame(&lines, error);
    return true;
}

static void attach(control *list, vlp_views *views) {
    const vlp_geodetic *places = (const vlp_geodetic *)list->places->data;
    const guint count = list->places->len;
    views->datum = (vlp_datum){true, true, vlp_geodetic_middle(places, count)};
    GArray *local = g_array_set_size(g_array_new(FALSE, FALSE, 3 * sizeof(double)), count);
    for (size_t index = 0; index < count; index++)
        vlp_geodetic_to_local(places[index], views->datum.origin,
                              (double *)local->data + 3 * index);
    views->control =
        vlp_marks_of(local, g_array_copy(list->names),
                     vlp_image_shape(NAME_BYTES, count, 1, VLP_U8), g_array_copy(list->sightings));
}

static void warn(vlp_views *views, const char *path, size_t count, const char *why) {
    if (count)
        g_ptr_array_add(views->warnings, g_strdup_printf("%s: left out %zu line%s %s", path, count,
                                                         count == 1 ? "" : "s", why));
}

bool vlp_control_read(vlp_view_reading *reading, const char *path, GError **error) {
    vlp_views *views = reading->views;
    g_autoptr(GHashTable) named = vlp_named_views_new(views);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(vlp_geodetic));
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, NAME_BYTES);
    g_autoptr(GArray) sightings = g_array_new(FALSE, FALSE, sizeof(vlp_sighting));
    control list = {
        views, named, numbers, .places = places, .names = names, .sightings = sightings};
    if (!read_lines(&list, path, error))
        return vlp_blame(error, path);
    if (!places->len && reading->filter.control)
        return VLP_REFUSE(error, "%s: it marks no point with a height in any photograph of %s",
                          path, views->source);
    g_ptr_array_add(views->files, g_strdup(path));
    warn(views, path, list.heightless, "with no height");
    warn(views, path, list.unseen, "whose photograph is not in the set");
    if (places->len)
        attach(&list, views);
    return true;
}
