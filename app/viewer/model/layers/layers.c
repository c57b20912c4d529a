/* The list of layers: their names, their order, and which lies on which. */
#include "app/viewer/model/layers/layer.h"

void vlp_layers_clear(vlp_layers *layers) {
    while (layers->first)
        vlp_layers_remove(layers, layers->first);
}

static bool is_taken(const vlp_layers *layers, const char *name) {
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (strcmp(layer->name, name) == 0)
            return true;
    return false;
}

static char *numbered_name(const vlp_layers *layers, const char *wanted) {
    char *name = g_strdup(wanted);
    for (int number = 2; is_taken(layers, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s %d", wanted, number);
    }
    return name;
}

static char *name_with_folder(const char *folder, const char *name) {
    g_autofree char *folder_name = g_filename_display_basename(folder);
    return g_strconcat(folder_name, "/", name, NULL);
}

/* Files of one name get their folders' names before it, as KITTI's left and right need. */
static char *file_name(const vlp_layers *layers, const char *path, const char *part) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *own = g_filename_display_basename(path),
                    *words = g_utf8_make_valid(part ? part : "", -1);
    g_autofree char *name = g_strconcat(own, part ? " " : "", words, NULL);
    g_autofree char *both = name_with_folder(folder, name), *ending = g_strconcat("/", name, NULL);
    bool is_shared = false;
    for (vlp_layer *layer = layers->first; layer; layer = layer->next) {
        g_autofree char *longer = name_with_folder(layer->folder, name);
        const bool is_namesake = strcmp(layer->name, name) == 0;
        is_shared |= is_namesake || (!layer->origin && g_str_has_suffix(layer->name, ending));
        if (is_namesake && !layer->origin && strcmp(longer, both) != 0 &&
            !is_taken(layers, longer)) {
            g_free(layer->name);
            layer->name = g_steal_pointer(&longer);
        }
    }
    return numbered_name(layers, is_shared ? both : name);
}

static void release_overlays(const vlp_layers *layers, const vlp_layer *base) {
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (layer->base == base)
            layer->base = NULL;
}

static void fill(const vlp_layers *layers, vlp_layer *layer, vlp_value *value) {
    if (!vlp_layer_fill(layer, value))
        release_overlays(layers, layer);
}

static bool comes_before(vlp_layer *a, vlp_layer *b) {
    if (vlp_layer_root(a) != vlp_layer_root(b))
        return vlp_layer_root(a)->rank < vlp_layer_root(b)->rank;
    return (a->base ? a->rank : 0) < (b->base ? b->rank : 0);
}

/* The pointer in the list that leads to the layer, or with NULL the one that ends the list. */
static vlp_layer **pointer_to(vlp_layers *layers, const vlp_layer *layer) {
    vlp_layer **place = &layers->first;
    while (*place != layer)
        place = &(*place)->next;
    return place;
}

void vlp_layers_sort(vlp_layers *layers) {
    for (vlp_layer *rest = g_steal_pointer(&layers->first); rest;) {
        vlp_layer *layer = rest, **place = &layers->first;
        rest = rest->next;
        while (*place && !comes_before(layer, *place))
            place = &(*place)->next;
        layer->next = *place;
        *place = layer;
    }
}

void vlp_layers_move(vlp_layers *layers, vlp_layer *layer, int step) {
    vlp_layer *sibling = NULL;
    for (vlp_layer *other = step < 0 ? layers->first : layer->next; other && other != layer;
         other = other->next)
        if (other->base == layer->base && (step < 0 || !sibling))
            sibling = other;
    if (!sibling)
        return;
    const int rank = sibling->rank;
    sibling->rank = layer->rank;
    layer->rank = rank;
    vlp_layers_sort(layers);
}

static vlp_layer *insert(vlp_layers *layers, char *name, vlp_link link, vlp_layer *base) {
    vlp_layer *layer = g_new(vlp_layer, 1);
    const int id = ++layers->last_id;
    *layer = (vlp_layer){
        .id = id, .rank = id, .name = name, .link = link, .base = base, .visible = true};
    *pointer_to(layers, NULL) = layer;
    return layer;
}

static vlp_layer *find_scene_under(const vlp_layers *layers, const vlp_layer *table) {
    vlp_layer *source = vlp_layers_find(layers, table->source);
    if (source && source->value->scene)
        return source;
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (layer->value->scene)
            return layer;
    return NULL;
}

/* A table with no rows is laid there too, since it cannot say whether it would have had boxes. */
static void lay_tables_on_scenes(vlp_layers *layers) {
    for (vlp_layer *layer = layers->first; layer; layer = layer->next) {
        const vlp_table *table = layer->value->table;
        if (table && !layer->base && (table->box_key || !vlp_table_row_count(table)))
            layer->base = find_scene_under(layers, layer);
    }
    vlp_layers_sort(layers);
}

static char *first_number(const char *name) {
    const char *start = name + strcspn(name, "0123456789");
    return g_strndup(start, strspn(start, "0123456789"));
}

/* Names tell which picture numbers belong to: disp1 to im1, and right-depth to right. */
static int name_likeness(const vlp_value *picture, const vlp_value *numbers) {
    g_autofree char *one = g_path_get_basename(picture->name), *lower = g_ascii_strdown(one, -1);
    g_autofree char *two = g_path_get_basename(numbers->name), *other = g_ascii_strdown(two, -1);
    g_autofree char *number = first_number(one), *other_number = first_number(two);
    return 2 * (!strstr(lower, "right") == !strstr(other, "right")) +
           (number[0] && strcmp(number, other_number) == 0);
}

static vlp_layer *find_picture_under(const vlp_layers *layers, const vlp_layer *file,
                                     vlp_value *value) {
    vlp_layer *found = NULL;
    int best = -1;
    for (vlp_layer *layer = layers->first; layer && value->kind != VLP_IMAGE; layer = layer->next) {
        if (layer == file || layer->base || layer->value->kind != VLP_IMAGE ||
            !vlp_layer_fits(layer, value))
            continue;
        const int nearness =
            4 * vlp_layer_kinship(layer, file) + name_likeness(layer->value, value);
        found = nearness > best ? layer : found;
        best = MAX(best, nearness);
    }
    return found;
}

/* As Middlebury, KITTI and the demo name theirs. */
static bool is_named_as_truth(const char *path) {
    return g_regex_match_simple("(?i)truth[^/]*$|(/|[-_])(true|gt)[-_.][^/]*$|(?-i)GT\\.[^/]*$|"
                                "/(disp_noc|disp_occ|truths?)[^/]*/[^/]*$",
                                path, 0, 0);
}

vlp_layer *vlp_layers_add_file(vlp_layers *layers, vlp_link link, vlp_value *value,
                               const char *path, const char *part) {
    vlp_layer *layer = insert(layers, file_name(layers, path, part), link, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    layer->folder = g_strconcat(folder, "/", NULL);
    layer->is_truth = is_named_as_truth(path);
    layer->base = find_picture_under(layers, layer, value);
    fill(layers, layer, value);
    lay_tables_on_scenes(layers);
    return layer;
}

void vlp_layers_refill_file(vlp_layers *layers, vlp_layer *layer, vlp_value *value) {
    const bool is_alike = layer->value->kind == value->kind;
    if (!is_alike)
        release_overlays(layers, layer);
    if (!is_alike || (layer->base && !value->table && !vlp_layer_fits(layer->base, value)))
        layer->base = find_picture_under(layers, layer, value);
    fill(layers, layer, value);
    /* A picture and its overlays may be given a new size one after another. */
    for (vlp_layer *other = layers->first; other; other = other->next)
        if (!other->origin && !other->base &&
            find_picture_under(layers, other, other->value) == layer) {
            release_overlays(layers, other);
            other->base = layer;
        }
    lay_tables_on_scenes(layers);
}

vlp_layer *vlp_layers_put_result(vlp_layers *layers, vlp_link link, vlp_value *value,
                                 const vlp_port *origin, int source, vlp_layer *base) {
    vlp_layer *layer = vlp_layers_of_link(layers, link);
    base = base && base != layer && vlp_layer_fits(base, value) ? base : NULL;
    if (!layer) {
        layer = insert(layers, g_strdup(origin->key), link, base);
        layer->in_3d = value->views != NULL;
    }
    if (base)
        release_overlays(layers, layer);
    const vlp_layer *input = vlp_layers_find(layers, source);
    if (!layer->folder)
        layer->folder = g_strdup(input ? input->folder : "");
    layer->base = base;
    layer->origin = origin;
    layer->source = source;
    fill(layers, layer, value);
    layer->in_world |= input && input->value->scene && !(origin->flags & VLP_PER_VIEW);
    lay_tables_on_scenes(layers);
    return layer;
}

void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer) {
    release_overlays(layers, layer);
    *pointer_to(layers, layer) = layer->next;
    vlp_layer_free(layer);
    vlp_layers_sort(layers);
}

vlp_layer *vlp_layers_of_link(const vlp_layers *layers, vlp_link link) {
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (vlp_link_equal(layer->link, link))
            return layer;
    return NULL;
}

vlp_layer *vlp_layers_find(const vlp_layers *layers, int id) {
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (layer->id == id)
            return layer;
    return NULL;
}

static bool has_listed_view(const vlp_views *views, const vlp_table *table) {
    size_t row = 0;
    while (row < vlp_table_row_count(table) &&
           !json_array_size(vlp_table_cell(table, row, table->views_key)))
        row++;
    for (size_t view = 0; view < views->list->len; view++)
        if (vlp_table_lists_view(table, row, vlp_views_at(views, view)->name))
            return true;
    return false;
}

/* Two visits often share their photographs' names, and the later one tends to be opened last. */
vlp_layer *vlp_layers_views_of_table(const vlp_layers *layers, const vlp_layer *table) {
    vlp_layer *source = vlp_layers_find(layers, table->views_source), *last = NULL;
    for (vlp_layer *layer = layers->first; layer && !source; layer = layer->next)
        if (layer->value->views && has_listed_view(layer->value->views, table->value->table))
            last = layer;
    return source ? source : last;
}

/* A result that was replaced may be older than its source, and so the walk is bounded. */
vlp_layer *vlp_layers_nearest_source(const vlp_layers *layers, const vlp_layer *layer,
                                     uint32_t kinds) {
    vlp_layer *found = vlp_layers_find(layers, layer->id);
    for (int step = 0; found && step < layers->last_id; step++) {
        if (found->value->kind & kinds)
            return found;
        found = vlp_layers_find(layers, found->source);
    }
    return NULL;
}

const char *vlp_layers_unit(const vlp_layers *layers, const vlp_layer *layer) {
    const vlp_layer *frame = vlp_layers_nearest_source(layers, layer, VLP_SCENE | VLP_VIEWS);
    return vlp_value_datum((frame ? frame : layer)->value).is_metric ? "m" : "units";
}

void vlp_layers_show_alone(const vlp_layers *layers, const vlp_layer *layer) {
    for (vlp_layer *other = layers->first; other; other = other->next)
        if (vlp_layer_is_spatial(other))
            other->visible = other == layer;
}
