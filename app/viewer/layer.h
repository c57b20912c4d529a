/* What is open in the viewer. A base layer can fill the canvas; an overlay is drawn on its base. */
#ifndef VLP_APP_VIEWER_LAYER_H
#define VLP_APP_VIEWER_LAYER_H

#include "app/host/declaration.h"
#include "app/host/value.h"
#include "app/viewer/framing.h"
#include "app/viewer/grid.h"
#include "render/model.h"
#include "render/paint.h"

enum { VLP_NO_PAGE = -1 };

typedef struct vlp_layer vlp_layer;

/* What is known of a layer's numbers: of the page shown, or of a volume's slices so far. */
typedef struct vlp_survey {
    bool done;
    vlp_range usual, extremes; /* without and with the outliers */
} vlp_survey;

/* A mesh or points, as they are drawn. A scene uses only `up` and `clay`. */
typedef struct vlp_figure {
    bool is_asked;       /* the model is that of the layer's value, or is about to be */
    vlp_model model;     /* in the framing's local frame */
    vlp_framing framing; /* zeroed until there has been a model */
    vlp_up up;
    bool clay;
} vlp_figure;

struct vlp_layer {
    int id; /* above 0, and never used again */
    char *name;
    vlp_value *value;
    vlp_layer *base;        /* NULL for a base layer */
    const vlp_port *origin; /* the output that it came from; NULL for a file */
    int source;             /* the id of the layer that it was made from; 0 for a file */
    bool visible;
    bool two_levels; /* a file that is probably a mask */
    bool in_world;   /* its axes are a scene's, and so point up the screen */

    vlp_paint paint;
    bool range_is_set, colours_are_set, interval_is_set; /* by the user */
    vlp_survey survey;

    /* A page is a picture, a slice of a volume or a view of a set. Views lie along z, and the rest
     * of their grid is the first one's. What has no pages has a grid of zeros. */
    vlp_grid grid;
    int axis;                   /* that the page lies across; overlays follow their base's */
    int64_t position[VLP_AXES]; /* of the page across each axis; likewise */
    bool was_turned;            /* to another page, by the user */
    vlp_slice asked;            /* what `page` holds or is about to; its index may be VLP_NO_PAGE */
    vlp_page page;

    vlp_figure figure;
    vlp_orbit orbit;    /* for a scene or a figure */
    bool hides_cameras; /* those that its scene remembers */
};

typedef struct vlp_layers {
    GPtrArray *list; /* each base is followed by its overlays */
    int last_id;
} vlp_layers;

void vlp_layers_init(vlp_layers *layers);
void vlp_layers_clear(vlp_layers *layers);
/* It lies on the first picture of its size, unless it is a picture too. */
vlp_layer *vlp_layers_add_file(vlp_layers *layers, vlp_value *value);
/* It lies on `base` if that is given and has its size. It takes the place of the same output's
 * earlier result on that base or, with no base, from that source. */
vlp_layer *vlp_layers_add_result(vlp_layers *layers, vlp_value *value, const vlp_port *origin,
                                 int source, vlp_layer *base);
/* Its overlays go with it. */
void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer);
/* NULL if it has gone. */
vlp_layer *vlp_layers_find(const vlp_layers *layers, int id);

bool vlp_layer_is_made_by(const vlp_layer *layer, const vlp_declaration *operation);
/* Whether the value has the size to lie on the layer. */
bool vlp_layer_fits(const vlp_layer *base, vlp_value *value);
/* Shows the whole of a scene, or the bulk of a figure. */
void vlp_layer_reset_orbit(vlp_layer *layer);
/* Goes to the page of that index across the current axis, or to the nearest. */
void vlp_layer_turn_to(vlp_layer *layer, int64_t index);

static inline vlp_layer *vlp_layers_at(const vlp_layers *layers, guint index) {
    return layers->list->pdata[index];
}

static inline vlp_layer *vlp_layer_root(vlp_layer *layer) {
    return layer->base ? layer->base : layer;
}

static inline bool vlp_layer_has_pages(const vlp_layer *layer) {
    return layer->grid.extent[VLP_Z] > 0;
}

static inline bool vlp_layer_is_figure(const vlp_layer *layer) {
    return layer->value->kind & VLP_GEOMETRY_KINDS;
}

static inline bool vlp_layer_is_volume(const vlp_layer *layer) {
    return layer->value->count == 1 && layer->grid.extent[VLP_Z] > 1;
}

static inline bool vlp_layer_is_drawn_on(const vlp_layer *layer, const vlp_layer *base) {
    return layer == base || (layer->base == base && layer->visible);
}

/* The page to show. */
static inline vlp_slice vlp_layer_slice(const vlp_layer *layer) {
    const vlp_layer *root = layer->base ? layer->base : layer;
    return (vlp_slice){root->axis, root->position[root->axis]};
}

#endif
