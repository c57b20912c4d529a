#include "app/viewer/layer.h"

#include "app/viewer/vantage.h"

static const float OVERLAY_OPACITY = 0.75F;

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
    return kind == VLP_MASK ? VLP_AS_MASK : VLP_AS_MAPPED;
}

static vlp_paint first_paint(const vlp_layer *layer) {
    const vlp_kind kind = layer->value->kind;
    /* Distances and sites show their input's shapes themselves, and it would only tint them. So
     * would another result's colour map. */
    const bool on_map =
        layer->base && layer->base->origin && layer->base->paint.mode == VLP_AS_MAPPED;
    const bool translucent = layer->base && !on_map && first_mode(layer) != VLP_AS_PICTURE &&
                             !(kind & (VLP_DISTANCE | VLP_SITES));
    return (vlp_paint){.mode = first_mode(layer),
                       .colour_map = kind == VLP_FIELD ? VLP_LAGOON : VLP_SPECTRUM,
                       .range = {0, 1},
                       .opacity = translucent ? OVERLAY_OPACITY : 1,
                       .contours = kind == VLP_DISTANCE,
                       .hatches_infinity = kind == VLP_DISTANCE};
}

static void layer_free(void *memory) {
    vlp_layer *layer = memory;
    vlp_page_clear(&layer->page);
    vlp_model_clear(&layer->figure.model);
    vlp_value_unref(layer->value);
    g_free(layer->name);
    g_free(layer);
}

void vlp_layers_init(vlp_layers *layers) {
    *layers = (vlp_layers){g_ptr_array_new_with_free_func(layer_free), 0};
}

void vlp_layers_clear(vlp_layers *layers) {
    g_ptr_array_unref(layers->list);
}

void vlp_layer_reset_orbit(vlp_layer *layer) {
    layer->orbit = vlp_layer_is_figure(layer)
                       ? layer->figure.framing.fits[layer->figure.up]
                       : vlp_scene_first_orbit(layer->value->scene, layer->figure.up);
}

/* Its folder tells it from an earlier layer of the same name, as KITTI's left and right need. */
static char *choose_name(const vlp_layers *layers, const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    char *name = g_filename_display_basename(whole);
    for (guint index = 0; index < layers->list->len; index++)
        if (strcmp(vlp_layers_at(layers, index)->name, name) == 0) {
            g_autofree char *folder = g_path_get_dirname(whole);
            g_autofree char *folder_name = g_filename_display_basename(folder);
            g_autofree char *alone = name;
            return g_strconcat(folder_name, "/", alone, NULL);
        }
    return name;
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

static void remove_overlays(vlp_layers *layers, const vlp_layer *base) {
    for (guint index = layers->list->len; index-- > 0;)
        if (vlp_layers_at(layers, index)->base == base)
            g_ptr_array_remove_index(layers->list, index);
}

/* A volume starts at its middle, since its ends are often empty. */
static void go_to_first_page(vlp_layer *layer) {
    layer->axis = VLP_Z;
    layer->was_turned = false;
    for (int axis = 0; axis < VLP_AXES; axis++)
        layer->position[axis] = vlp_layer_is_volume(layer) ? (layer->grid.extent[axis] - 1) / 2 : 0;
}

static void fill(vlp_layers *layers, vlp_layer *layer, vlp_value *value) {
    const bool same_size = layer->value && vlp_layer_fits(layer, value);
    const vlp_grid old = layer->grid;
    const bool is_new = !layer->value;
    g_clear_pointer(&layer->value, vlp_value_unref);
    layer->value = vlp_value_ref(value);
    layer->grid = measure(value);
    layer->visible = true;
    layer->asked.index = VLP_NO_PAGE;
    layer->survey.done = false;
    layer->figure.is_asked = false;
    if (is_new || old.site_planes != layer->grid.site_planes)
        layer->paint = first_paint(layer);
    if (!same_size) {
        remove_overlays(layers, layer);
        go_to_first_page(layer);
    }
    if (value->scene) {
        layer->figure.up = vlp_scene_likely_up(value->scene);
        vlp_layer_reset_orbit(layer);
    }
}

static vlp_layer *insert(vlp_layers *layers, char *name, vlp_layer *base) {
    guint place = layers->list->len;
    for (guint index = 0; base && index < layers->list->len; index++)
        place = vlp_layer_root(vlp_layers_at(layers, index)) == base ? index + 1 : place;
    vlp_layer *layer = g_new(vlp_layer, 1);
    *layer = (vlp_layer){.id = ++layers->last_id, .name = name, .base = base};
    g_ptr_array_insert(layers->list, (gint)place, layer);
    return layer;
}

static vlp_layer *find_picture_under(const vlp_layers *layers, vlp_value *value) {
    for (guint index = 0; value->kind != VLP_IMAGE && index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        if (!layer->base && layer->value->kind == VLP_IMAGE && vlp_layer_fits(layer, value))
            return layer;
    }
    return NULL;
}

vlp_layer *vlp_layers_add_file(vlp_layers *layers, vlp_value *value) {
    vlp_layer *layer =
        insert(layers, choose_name(layers, value->name), find_picture_under(layers, value));
    fill(layers, layer, value);
    return layer;
}

static vlp_layer *find_earlier_result(const vlp_layers *layers, const vlp_port *origin, int source,
                                      const vlp_layer *base) {
    for (guint index = 0; index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        if (layer->origin == origin && layer->base == base && (base || layer->source == source))
            return layer;
    }
    return NULL;
}

vlp_layer *vlp_layers_add_result(vlp_layers *layers, vlp_value *value, const vlp_port *origin,
                                 int source, vlp_layer *base) {
    base = base && vlp_layer_fits(base, value) ? base : NULL;
    vlp_layer *layer = find_earlier_result(layers, origin, source, base);
    if (!layer)
        layer = insert(layers, g_strdup(origin->key), base);
    const vlp_layer *input = vlp_layers_find(layers, source);
    layer->origin = origin;
    layer->source = source;
    fill(layers, layer, value);
    layer->in_world = input && input->value->scene && !(origin->flags & VLP_PER_VIEW);
    return layer;
}

void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer) {
    remove_overlays(layers, layer);
    g_ptr_array_remove(layers->list, layer);
}

vlp_layer *vlp_layers_find(const vlp_layers *layers, int id) {
    for (guint index = 0; index < layers->list->len; index++)
        if (vlp_layers_at(layers, index)->id == id)
            return vlp_layers_at(layers, index);
    return NULL;
}
