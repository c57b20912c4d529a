/* One layer, and how its value is first shown. */
#include "app/viewer/model/layers/layer.h"

#include "app/viewer/base/first_view.h"
#include "scene/matrix.h"
#include "scene/octree/observed.h"

static const float OVERLAY_OPACITY = 0.75F, HISTOGRAM_MARGIN = 0.15F;
/* The share of their joint range that two arrays have in common, if they are of one quantity. */
static const float LEAST_OVERLAP = 0.2F;

static vlp_grid measure(vlp_value *value) {
    if (value->views && value->count) {
        const vlp_camera *camera = &vlp_views_at(value->views, 0)->camera;
        return (vlp_grid){.extent = {value->count, camera->height, camera->width}};
    }
    g_autoptr(vlp_buffer) first =
        value->kind & VLP_ARRAY_KINDS ? vlp_value_part(value, 0, NULL, NULL) : NULL;
    if (!first)
        return (vlp_grid){0};
    vlp_grid grid = vlp_grid_of(vlp_buffer_shape(first), value->kind);
    if (value->count > 1)
        grid.extent[VLP_Z] = value->count;
    return grid;
}

bool vlp_layer_fits(const vlp_layer *base, vlp_value *value) {
    const vlp_grid grid = measure(value);
    return vlp_layer_has_pages(base) && !value->views && value->count == base->value->count &&
           vlp_grid_extents_equal(&grid, &base->grid);
}

static vlp_paint_mode first_mode(const vlp_layer *layer) {
    const vlp_kind kind = layer->value->kind;
    if (kind & (VLP_IMAGE | VLP_VIEWS) || layer->grid.channels >= 3)
        return VLP_AS_PICTURE;
    if (layer->grid.site_planes)
        return VLP_AS_SITES;
    if (kind == VLP_LABELS)
        return layer->base ? VLP_AS_BOUNDARIES : VLP_AS_LABELS;
    if (kind == VLP_PROBABILITY)
        return VLP_AS_HEAT;
    return kind == VLP_MASK ? VLP_AS_MASK : VLP_AS_MAPPED;
}

static vlp_paint first_paint(const vlp_layer *layer) {
    const vlp_kind kind = layer->value->kind;
    /* Distances and sites show their input's shapes themselves, and it would only tint them. So
     * would another result's colour map. */
    const bool on_map =
        layer->base && layer->base->origin && layer->base->paint.mode == VLP_AS_MAPPED;
    const bool translucent = layer->base && !on_map && first_mode(layer) != VLP_AS_PICTURE &&
                             !(kind & (VLP_DISTANCE | VLP_SITES | VLP_PROBABILITY));
    return (vlp_paint){.mode = first_mode(layer),
                       .colour_map = kind == VLP_FIELD ? VLP_LAGOON : VLP_SPECTRUM,
                       .range = {0, 1},
                       .exponent = 1,
                       .opacity = translucent ? OVERLAY_OPACITY : 1,
                       .hatches_unknown = true,
                       .contours = kind == VLP_DISTANCE,
                       .hatches_infinity = kind == VLP_DISTANCE};
}

/* A file of plain numbers does not say what they are, so their range has to. */
bool vlp_layers_are_alike(const vlp_layer *a, const vlp_layer *b) {
    if (a->paint.mode != VLP_AS_MAPPED || b->paint.mode != VLP_AS_MAPPED || a->source == b->id ||
        b->source == a->id)
        return false;
    const vlp_kind kind = a->value->kind, other_kind = b->value->kind;
    const bool is_known = kind & ~(VLP_FIELD | VLP_IMAGE),
               other_is_known = other_kind & ~(VLP_FIELD | VLP_IMAGE);
    if (is_known && other_is_known)
        return kind == other_kind;
    if (a->origin && b->origin)
        return strcmp(a->origin->key, b->origin->key) == 0;
    const vlp_range one = a->statistics.fitted, other = b->statistics.fitted,
                    both = vlp_range_join(one, other);
    return a->statistics.done && b->statistics.done &&
           fminf(one.high, other.high) - fmaxf(one.low, other.low) >
               LEAST_OVERLAP * (both.high - both.low);
}

vlp_range vlp_histogram_span(vlp_range fitted) {
    const float margin = HISTOGRAM_MARGIN * (fitted.high - fitted.low);
    return (vlp_range){fitted.low - margin, fitted.high + margin};
}

void vlp_score_clear(vlp_score *score) {
    g_clear_pointer(&score->key, g_free);
    g_clear_pointer(&score->metrics, g_array_unref);
    g_clear_pointer(&score->problem, g_free);
}

void vlp_layer_free(vlp_layer *layer) {
    vlp_score_clear(&layer->score);
    g_clear_pointer(&layer->statistics.sample, g_array_unref);
    json_decref(layer->saved_style);
    vlp_value_unref(layer->value);
    g_free(layer->name);
    g_free(layer->folder);
    g_free(layer);
}

/* Another program may have moved the vertices and kept the hint. */
bool vlp_layer_has_vantage(const vlp_layer *layer) {
    const vlp_vantage *vantage = &layer->value->vantage;
    const vlp_orbit whole = vlp_orbit_around(layer->bounds.least, layer->bounds.most);
    return vantage->is_known &&
           (!vantage->has_subject || vlp_distance(vantage->target, whole.target) < whole.radius);
}

void vlp_layer_reset_orbit(vlp_layer *layer) {
    if (layer->value->scene) {
        layer->orbit = vlp_scene_first_orbit(layer->value->scene, layer->up);
    } else if (layer->value->views) {
        layer->orbit = vlp_views_first_orbit(layer->value->views, &layer->bounds, layer->up);
    } else if (vlp_layer_has_vantage(layer)) {
        layer->orbit = vlp_vantage_first_orbit(&layer->value->vantage, &layer->bounds, layer->up);
    } else if (vlp_layer_is_geometry(layer) && layer->up < VLP_UP_COUNT) {
        layer->orbit = layer->framing.fits[layer->up];
    } else {
        /* It stands as the scene that it was made from does. */
        vlp_orbit whole = vlp_orbit_around(layer->bounds.least, layer->bounds.most);
        memcpy(whole.upright, layer->orbit.upright, sizeof whole.upright);
        whole.bearing = layer->orbit.bearing;
        layer->orbit = whole;
    }
}

int vlp_layer_kinship(const vlp_layer *a, const vlp_layer *b) {
    int shared = 0;
    for (const char *one = a->folder, *other = b->folder; *one && *one == *other; one++, other++)
        shared += *one == '/';
    return shared;
}

bool vlp_layer_is_made_by(const vlp_layer *layer, const vlp_declaration *operation) {
    for (int port = 0; port < operation->output_count; port++)
        if (layer->origin == &operation->outputs[port])
            return true;
    return false;
}

void vlp_layer_turn_to(vlp_layer *layer, int64_t index) {
    vlp_layer *root = vlp_layer_root(layer);
    root->position[root->axis] = MAX(MIN(index, root->grid.extent[root->axis] - 1), 0);
    root->was_turned = true;
}

/* A volume starts at its middle, since its ends are often empty. */
static void go_to_first_page(vlp_layer *layer) {
    layer->axis = VLP_Z;
    layer->was_turned = false;
    for (int axis = 0; axis < VLP_AXES; axis++)
        layer->position[axis] = vlp_layer_is_volume(layer) ? (layer->grid.extent[axis] - 1) / 2 : 0;
}

static void frame_scene(vlp_layer *layer) {
    const vlp_box before = layer->bounds;
    vlp_scene_observed_bounds(layer->value->scene, layer->bounds.least, layer->bounds.most);
    /* A run with other settings keeps the user's view, so that the results can be compared. */
    if (layer->is_framed && vlp_boxes_share_view(&before, &layer->bounds))
        return;
    layer->is_framed = true;
    layer->up = vlp_scene_likely_up(layer->value->scene);
    vlp_layer_reset_orbit(layer);
}

bool vlp_layer_fill(vlp_layer *layer, vlp_value *value) {
    const vlp_grid old = layer->grid, grid = measure(value);
    const bool is_new = !layer->value || layer->value->kind != value->kind;
    const bool same_size = !is_new && (value->scene || vlp_layer_fits(layer, value) ||
                                       (value->views && vlp_grid_extents_equal(&old, &grid)));
    layer->is_framed &= !is_new;
    layer->in_3d &= !is_new || !layer->value;
    g_clear_pointer(&layer->value, vlp_value_unref);
    layer->value = vlp_value_ref(value);
    layer->revision++;
    layer->grid = grid;
    layer->asked.index = VLP_NO_PAGE;
    layer->row = VLP_NO_ROW;
    layer->statistics.done = false;
    if (is_new || old.site_planes != grid.site_planes ||
        (old.channels >= 3) != (grid.channels >= 3))
        layer->paint = first_paint(layer);
    if (!same_size)
        go_to_first_page(layer);
    if (value->scene)
        frame_scene(layer);
    return same_size;
}
