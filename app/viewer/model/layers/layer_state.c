/* How a layer is drawn, as a session stores it. The words here are part of that format. */
#include "app/viewer/model/layers/layer.h"
#include "scene/io/text.h"
#include "scene/matrix.h"

#include <float.h>

static const char *const MODES[] = {[VLP_AS_PICTURE] = "picture",
                                    [VLP_AS_MAPPED] = "map",
                                    [VLP_AS_HEAT] = "heat",
                                    [VLP_AS_MASK] = "mask",
                                    [VLP_AS_BOUNDARIES] = "boundaries",
                                    [VLP_AS_LABELS] = "regions",
                                    [VLP_AS_SITES] = "sites"};
static const char *const LOOKS[] = {"colour", "shaded", "depth", "occupancy", "level"};
static const char *const UPS[] = {"+z", "+y", "-y", "earth", "photographed"};
static const char *const AXES[] = {"z", "y", "x"};
static const char *const COLOURS[VLP_COLOUR_MAP_COUNT] = {"spectrum", "ember", "lagoon", "greys",
                                                          "shore"};
static const char *const INKS[VLP_INK_COUNT] = {"cyan", "yellow", "magenta", "white", "black"};

int vlp_word_at(const json_t *object, const char *key, const char *const *words, int count,
                int otherwise) {
    const char *word = json_string_value(json_object_get(object, key));
    for (int index = 0; index < count; index++)
        if (g_strcmp0(word, words[index]) == 0)
            return index;
    return otherwise;
}

static json_t *paint_state(const vlp_layer *layer) {
    const vlp_paint *paint = &layer->paint;
    return json_pack("{ss ss* ss so* sb so* sb}", "mode", MODES[paint->mode], "colours",
                     layer->colours_are_set ? COLOURS[paint->colour_map] : NULL, "ink",
                     INKS[paint->ink], "range",
                     layer->range_is_set ? json_pack("[ff]", vlp_float_as_decimal(paint->range.low),
                                                     vlp_float_as_decimal(paint->range.high))
                                         : NULL,
                     "contours", paint->contours, "interval",
                     layer->interval_is_set ? json_real(vlp_float_as_decimal(paint->interval))
                                            : NULL,
                     "hatched", paint->hatches_unknown);
}

static json_t *page_state(const vlp_layer *layer) {
    const int64_t *at = layer->position;
    return json_pack("{ss s[III]}", "across", AXES[layer->axis], "position", (json_int_t)at[VLP_Z],
                     (json_int_t)at[VLP_Y], (json_int_t)at[VLP_X]);
}

json_t *vlp_orbit_state(const vlp_orbit *orbit) {
    return json_pack("{so sf sf sf sf sf so}", "target", vlp_json_reals(orbit->target, 3),
                     "distance", orbit->distance, "bearing", orbit->bearing, "elevation",
                     orbit->elevation, "focal", orbit->focal, "radius", orbit->radius, "upright",
                     vlp_json_reals(orbit->upright, 9));
}

json_t *vlp_layer_style(const vlp_layer *layer) {
    json_t *state = json_pack("{sb sf}", "visible", layer->visible, "opacity",
                              vlp_float_as_decimal(layer->paint.opacity));
    if (vlp_layer_has_pages(layer))
        json_object_update_new(state, paint_state(layer));
    return state;
}

json_t *vlp_layer_state(const vlp_layer *layer, const vlp_orbit *orbit) {
    json_t *state = vlp_layer_style(layer);
    if (vlp_layer_has_pages(layer))
        json_object_update_new(state, page_state(layer));
    if (layer->is_framed || layer->keeps_orbit)
        json_object_update_new(state,
                               json_pack("{ss sb so*}", "up", UPS[layer->up], "cameras",
                                         !layer->hides_cameras, "camera", vlp_orbit_state(orbit)));
    if ((layer->is_framed || layer->in_3d) && vlp_layer_has_pages(layer))
        json_object_set_new(state, "in-3d", json_boolean(layer->in_3d));
    else if (vlp_layer_is_spatial(layer))
        json_object_set_new(state, "look", json_string(LOOKS[layer->look]));
    if (layer->value->is_file && vlp_layer_has_pages(layer))
        json_object_update_new(state,
                               json_pack("{sb ss*}", "truth", layer->is_truth, "score",
                                         layer->score.chosen[0] ? layer->score.chosen : NULL));
    if (layer->row != VLP_NO_ROW)
        json_object_set_new(state, "row", json_integer(layer->row + 1));
    return state;
}

static bool flag_at(const json_t *state, const char *key, bool otherwise) {
    const json_t *flag = json_object_get(state, key);
    return json_is_boolean(flag) ? json_is_true(flag) : otherwise;
}

/* NaN unless there is one in that range. */
static double number_at(const json_t *state, const char *key, double least, double most) {
    const json_t *entry = json_object_get(state, key);
    const double number = json_number_value(entry);
    return json_is_number(entry) && number >= least && number <= most ? number : NAN;
}

static void restore_paint(vlp_layer *layer, const json_t *state) {
    vlp_paint *paint = &layer->paint;
    if (layer->grid.channels == 1 && paint->mode != VLP_AS_SITES)
        paint->mode =
            (vlp_paint_mode)vlp_word_at(state, "mode", MODES, VLP_AS_SITES, (int)paint->mode);
    const int colours = vlp_word_at(state, "colours", COLOURS, VLP_COLOUR_MAP_COUNT, -1);
    if ((layer->colours_are_set = colours >= 0))
        paint->colour_map = colours;
    paint->ink = vlp_word_at(state, "ink", INKS, VLP_INK_COUNT, paint->ink);
    paint->contours = flag_at(state, "contours", paint->contours);
    paint->hatches_unknown = flag_at(state, "hatched", paint->hatches_unknown);
    const double interval = number_at(state, "interval", FLT_MIN, FLT_MAX);
    if ((layer->interval_is_set = !isnan(interval)))
        paint->interval = (float)interval;
    double range[2];
    if ((layer->range_is_set = vlp_json_reals_at(state, "range", range, 2, NULL) &&
                               range[0] >= -FLT_MAX && range[1] <= FLT_MAX && range[0] < range[1]))
        paint->range = (vlp_range){(float)range[0], (float)range[1]};
}

static void restore_page(vlp_layer *layer, const json_t *state) {
    double position[VLP_AXES];
    if (vlp_layer_is_volume(layer))
        layer->axis = vlp_word_at(state, "across", AXES, VLP_AXES, layer->axis);
    layer->was_turned = vlp_json_reals_at(state, "position", position, VLP_AXES, NULL);
    for (int axis = 0; layer->was_turned && axis < VLP_AXES; axis++)
        layer->position[axis] =
            (int64_t)CLAMP(position[axis], 0, (double)layer->grid.extent[axis] - 1);
    layer->in_3d = (layer->is_framed || vlp_layer_is_posed(layer)) && !layer->base &&
                   flag_at(state, "in-3d", layer->in_3d);
}

bool vlp_orbit_restore(const json_t *state, vlp_orbit *orbit) {
    const double huge = 1e30;
    *orbit = (vlp_orbit){.distance = number_at(state, "distance", 1 / huge, huge),
                         .bearing = number_at(state, "bearing", -huge, huge),
                         .elevation = number_at(state, "elevation", -G_PI / 2, G_PI / 2),
                         .focal = number_at(state, "focal", 1e-3, 1e9),
                         .radius = number_at(state, "radius", 1 / huge, huge)};
    if (isnan(orbit->distance + orbit->bearing + orbit->elevation + orbit->focal + orbit->radius) ||
        !vlp_json_reals_at(state, "target", orbit->target, 3, NULL) ||
        !vlp_json_reals_at(state, "upright", orbit->upright, 9, NULL))
        return false;
    double third[3];
    vlp_cross(orbit->upright, orbit->upright + 3, third);
    vlp_orbit_turn(orbit, 0, 0);
    return vlp_distance(third, orbit->upright + 6) < 1e-3 && fabs(vlp_dot(third, third) - 1) < 1e-3;
}

static void restore_3d(vlp_layer *layer, const json_t *state) {
    const bool is_scene = layer->value->scene;
    const bool lacks_cameras = is_scene && !layer->value->remembered;
    vlp_orbit orbit;
    layer->look = (vlp_look)vlp_word_at(
        state, "look", LOOKS, is_scene ? VLP_LOOK_COUNT : VLP_DEPTH_LOOK, (int)layer->look);
    layer->hides_cameras = !flag_at(state, "cameras", true);
    if (!vlp_orbit_restore(json_object_get(state, "camera"), &orbit))
        return;
    layer->up =
        (vlp_up)vlp_word_at(state, "up", UPS, VLP_UP_COUNT + !lacks_cameras, (int)layer->up);
    layer->orbit = orbit;
    layer->keeps_orbit = vlp_layer_is_geometry(layer) || vlp_layer_is_posed(layer);
}

void vlp_layer_restore(vlp_layer *layer, const json_t *state) {
    const double opacity = number_at(state, "opacity", 0, 1);
    layer->paint.opacity = isnan(opacity) ? layer->paint.opacity : (float)opacity;
    layer->visible = flag_at(state, "visible", layer->visible);
    if (vlp_layer_has_pages(layer)) {
        restore_paint(layer, state);
        restore_page(layer, state);
    }
    restore_3d(layer, state);
    layer->is_truth = flag_at(state, "truth", layer->is_truth);
    const char *score = json_string_value(json_object_get(state, "score"));
    if (score && g_str_is_ascii(score))
        g_strlcpy(layer->score.chosen, score, sizeof layer->score.chosen);
    const vlp_table *table = layer->value->table;
    const double row = number_at(state, "row", 1, table ? (double)vlp_table_row_count(table) : 0);
    layer->row = isnan(row) ? VLP_NO_ROW : (int)row - 1;
}
