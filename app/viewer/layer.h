/* What is open in the viewer. A base layer can fill the canvas; an overlay is drawn on its base. */
#ifndef VLP_APP_VIEWER_LAYER_H
#define VLP_APP_VIEWER_LAYER_H

#include "app/host/declaration.h"
#include "app/host/value.h"
#include "app/viewer/orbit.h"
#include "render/painter.h"

enum { VLP_NO_PAGE = -1 };

typedef struct vlp_layer vlp_layer;

struct vlp_layer {
    int id; /* above 0, and never used again */
    char *name;
    vlp_value *value;
    vlp_layer *base;        /* NULL for a base layer */
    const vlp_port *origin; /* the output that it came from; NULL for a file */
    bool visible;
    vlp_paint paint;
    bool range_is_set; /* by the user */

    /* A page is one view of a set, or one slice of a volume. Overlays follow their base's. */
    vlp_shape page_shape; /* of the first; rank 0 for scenes and sets of views */
    int64_t page_count, page;
    int64_t page_asked; /* what the texture holds or is about to, or VLP_NO_PAGE */
    vlp_texture texture;
    const char *transfer; /* how the texture's pixels got there */

    vlp_orbit orbit; /* for a scene */
};

typedef struct vlp_layers {
    GPtrArray *list; /* each base is followed by its overlays */
    int last_id;
} vlp_layers;

/* The shape of one page of an array, and how many there are. */
vlp_shape vlp_page_shape(const vlp_shape *shape, int64_t *count);

void vlp_layers_init(vlp_layers *layers);
void vlp_layers_clear(vlp_layers *layers);
/* The new layer lies on `base` if that is given and has its size. There it takes the place of an
 * earlier result from the same origin. */
vlp_layer *vlp_layers_add(vlp_layers *layers, vlp_value *value, const vlp_port *origin,
                          vlp_layer *base);
/* Its overlays go with it. */
void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer);
/* NULL if it has gone. */
vlp_layer *vlp_layers_find(const vlp_layers *layers, int id);
/* The first picture that a file's numbers could lie on, or NULL. */
vlp_layer *vlp_layers_find_base(const vlp_layers *layers, vlp_value *value);

/* Shows the whole of a scene. */
void vlp_layer_reset_orbit(vlp_layer *layer);

static inline vlp_layer *vlp_layers_at(const vlp_layers *layers, guint index) {
    return layers->list->pdata[index];
}

static inline vlp_layer *vlp_layer_root(vlp_layer *layer) {
    return layer->base ? layer->base : layer;
}

#endif
