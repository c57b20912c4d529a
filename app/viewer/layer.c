#include "app/viewer/layer.h"

static const float OVERLAY_OPACITY = 0.75F;

vlp_shape vlp_page_shape(const vlp_shape *shape, int64_t *count) {
    vlp_shape page = *shape;
    *count = 1;
    if (vlp_shape_make_image(&page))
        return page;
    int64_t extents[VLP_MAX_RANK + 2] = {1};
    memcpy(extents + 1, shape->extent, (size_t)shape->rank * sizeof *extents);
    int last = shape->rank;
    /* Channels beyond four count as the last axis, and a short last axis as channels. */
    if (shape->channels > 4) {
        extents[++last] = shape->channels;
        page.channels = 1;
    } else if (shape->channels == 1 && last > 3 && extents[last] <= 4) {
        page.channels = (int32_t)extents[last--];
    }
    for (int axis = 1; axis < last - 1; axis++)
        *count *= extents[axis];
    return vlp_image_shape(extents[last], extents[last - 1], page.channels, shape->type);
}

static void measure(vlp_value *value, vlp_shape *page, int64_t *count) {
    g_autoptr(vlp_buffer) first =
        value->kind & VLP_ARRAY_KINDS ? vlp_value_part(value, 0, NULL, NULL) : NULL;
    *count = value->views ? value->count : 0;
    *page = first ? vlp_page_shape(vlp_buffer_shape(first), count) : (vlp_shape){0};
    if (first && value->count > 1)
        *count = value->count;
}

static bool fits_on(const vlp_layer *base, vlp_value *value) {
    vlp_shape page;
    int64_t count;
    measure(value, &page, &count);
    if (!page.rank || count != base->page_count)
        return false;
    const vlp_camera *camera =
        base->value->views ? &vlp_views_at(base->value->views, 0)->camera : NULL;
    return page.extent[0] == (camera ? camera->height : base->page_shape.extent[0]) &&
           page.extent[1] == (camera ? camera->width : base->page_shape.extent[1]);
}

static vlp_paint first_paint(vlp_value *value, bool overlay) {
    const vlp_kind kind = value->kind;
    vlp_shape page;
    int64_t count;
    measure(value, &page, &count);
    vlp_paint paint = {VLP_AS_MAPPED, kind == VLP_FIELD ? VLP_LAGOON : VLP_SPECTRUM, {0, 1}, 1};
    if (kind & (VLP_IMAGE | VLP_VIEWS) || page.channels >= 3)
        paint.mode = VLP_AS_PICTURE;
    else if (kind & (VLP_MASK | VLP_LABELS))
        paint.mode = kind == VLP_MASK ? VLP_AS_MASK : VLP_AS_LABELS;
    if (overlay && paint.mode != VLP_AS_PICTURE)
        paint.opacity = OVERLAY_OPACITY;
    return paint;
}

static void layer_free(void *memory) {
    vlp_layer *layer = memory;
    vlp_texture_clear(&layer->texture);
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
    double least[3], most[3];
    vlp_scene_bounds(layer->value->scene, least, most);
    layer->orbit = vlp_orbit_around(least, most);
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

static vlp_layer *insert(vlp_layers *layers, vlp_value *value, const vlp_port *origin,
                         vlp_layer *base) {
    guint place = layers->list->len;
    for (guint index = 0; base && index < layers->list->len; index++) {
        vlp_layer *other = vlp_layers_at(layers, index);
        if (origin && other->base == base && other->origin == origin)
            return other;
        place = vlp_layer_root(other) == base ? index + 1 : place;
    }
    vlp_layer *layer = g_new(vlp_layer, 1);
    *layer = (vlp_layer){.id = ++layers->last_id,
                         .name = origin ? g_strdup(origin->key) : choose_name(layers, value->name),
                         .base = base,
                         .origin = origin,
                         .paint = first_paint(value, base != NULL)};
    g_ptr_array_insert(layers->list, (gint)place, layer);
    return layer;
}

vlp_layer *vlp_layers_add(vlp_layers *layers, vlp_value *value, const vlp_port *origin,
                          vlp_layer *base) {
    vlp_layer *layer = insert(layers, value, origin, base && fits_on(base, value) ? base : NULL);
    if (layer->value)
        vlp_value_unref(layer->value);
    layer->value = vlp_value_ref(value);
    layer->visible = true;
    layer->page_asked = VLP_NO_PAGE;
    measure(value, &layer->page_shape, &layer->page_count);
    if (value->scene)
        vlp_layer_reset_orbit(layer);
    return layer;
}

void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer) {
    for (guint index = layers->list->len; index-- > 0;)
        if (vlp_layers_at(layers, index)->base == layer)
            g_ptr_array_remove_index(layers->list, index);
    g_ptr_array_remove(layers->list, layer);
}

vlp_layer *vlp_layers_find(const vlp_layers *layers, int id) {
    for (guint index = 0; index < layers->list->len; index++)
        if (vlp_layers_at(layers, index)->id == id)
            return vlp_layers_at(layers, index);
    return NULL;
}

vlp_layer *vlp_layers_find_base(const vlp_layers *layers, vlp_value *value) {
    for (guint index = 0; value->kind != VLP_IMAGE && index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        if (!layer->base && layer->value->kind == VLP_IMAGE && fits_on(layer, value))
            return layer;
    }
    return NULL;
}
