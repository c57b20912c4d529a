/* What is open in the viewer. A base layer can fill the canvas; an overlay is drawn on its base. */
#pragma once

#include "app/host/graph/graph.h"
#include "app/viewer/base/framing.h"
#include "app/viewer/base/grid.h"
#include "render/style.h"
#include "scene/io/json.h"

enum { VLP_NO_PAGE = -1, VLP_NO_ROW = -1 };

typedef struct vlp_layer vlp_layer;

/* What is known of a layer's numbers: of the page shown, or of a volume's slices so far. */
typedef struct vlp_layer_statistics {
    bool done;
    vlp_range usual, extremes; /* without and with the outliers */
    vlp_range fitted;          /* that its colours would span if it shared them with no other */
    GArray *sample;            /* of floats, or NULL */
    vlp_range span;            /* of its histogram */
    bool holds_high;           /* which end of the range was last taken there */
} vlp_layer_statistics;

/* How a layer fares against a truth. */
typedef struct vlp_score {
    char *key;       /* what it was asked for with; NULL if it has no truth */
    GArray *metrics; /* of vlp_metric; or NULL */
    char *problem;   /* why it has none; or NULL */
    char chosen[32]; /* of a truth: the metric that the user wants beside the names, or empty */
} vlp_score;

struct vlp_layer {
    vlp_layer *next; /* in the list, or NULL */
    int id;          /* above 0, and never used again */
    int rank;        /* its place among the bases, or among the overlays of its own */
    char *name;
    char *folder; /* absolute: of its file, or of the file that it goes back to */
    vlp_link link;
    vlp_value *value;
    vlp_layer *base;        /* NULL for a base layer */
    const vlp_port *origin; /* the output that it came from; NULL for a file */
    int revision;           /* counts its values, since running again replaces a result */
    int source;             /* the id of the layer that it was made from; 0 for a file */
    bool visible;
    bool was_visible; /* in the last frame */
    bool is_truth;    /* by its name, or by the user's word */
    vlp_score score;
    bool two_levels; /* a file that is probably a mask */
    bool in_world;   /* its axes are a scene's, and so point up the screen */

    vlp_paint paint;
    bool range_is_set, colours_are_set, interval_is_set; /* by the user */
    vlp_layer_statistics statistics;
    vlp_stretch stretch; /* that operations give the deep photograph on its page; else zeros */
    json_t *saved_style; /* as it was first drawn or last saved; NULL until its first frame */

    /* A page is a picture, a slice of a volume or a view of a set. Views lie along z, and the rest
     * of their grid is the first one's. What has no pages has a grid of zeros. */
    vlp_grid grid;
    bool was_turned;            /* to another page, by the user */
    int axis;                   /* that the page lies across; overlays follow their base's */
    int64_t position[VLP_AXES]; /* of the page across each axis; likewise */
    vlp_slice asked; /* the page last sent to the canvas; an index of VLP_NO_PAGE sends it again */

    /* For what can be drawn in 3D. */
    vlp_box bounds;
    vlp_orbit orbit;
    bool is_framed;   /* it has bounds and an orbit */
    bool keeps_orbit; /* which a session gave it before it was framed */
    vlp_up up;
    vlp_look look;
    bool in_3d;      /* a volume that shows its slice there, or a set its cameras and tie points */
    bool is_preview; /* its step is still making it */
    bool hides_cameras;  /* those that its scene remembers */
    vlp_framing framing; /* of a mesh or points; zeroed until they have been drawn */

    int row;          /* the current one of a table, or VLP_NO_ROW */
    int views_source; /* the id of the set of views that a result was made with, or 0 */
};

typedef struct vlp_layers {
    vlp_layer *first; /* each base is followed by its overlays */
    int last_id;
} vlp_layers;

/* Frees all the layers. Their ids are still not used again. */
void vlp_layers_clear(vlp_layers *layers);
/* The new layer lies on the nearest picture of its size, unless it is a picture too. A table of
 * boxes lies on the scene that it was made from, or else on the first, whenever that is opened.
 * `part` joins its name, or is NULL. */
vlp_layer *vlp_layers_add_file(vlp_layers *layers, vlp_link link, vlp_value *value,
                               const char *path, const char *part);
/* Gives it the value that its file has now. */
void vlp_layers_refill_file(vlp_layers *layers, vlp_layer *layer, vlp_value *value);
/* The result lies on `base` if that is given and has its size. If the link has a layer already,
 * that one takes the value. */
vlp_layer *vlp_layers_put_result(vlp_layers *layers, vlp_link link, vlp_value *value,
                                 const vlp_port *origin, int source, vlp_layer *base);
/* Swaps it with the sibling before or after it, by a step of -1 or 1. */
void vlp_layers_move(vlp_layers *layers, vlp_layer *layer, int step);
/* Restores the order of the list after a change of rank. */
void vlp_layers_sort(vlp_layers *layers);
/* Frees the layer. Its overlays become base layers. */
void vlp_layers_remove(vlp_layers *layers, vlp_layer *layer);
/* Both give NULL if there is no such layer. */
vlp_layer *vlp_layers_find(const vlp_layers *layers, int id);
vlp_layer *vlp_layers_of_link(const vlp_layers *layers, vlp_link link);
/* The open set of views whose photographs the table lists, or NULL. */
vlp_layer *vlp_layers_views_of_table(const vlp_layers *layers, const vlp_layer *table);
/* The layer, or else the nearest that it was made from, whose value has one of these kinds. */
vlp_layer *vlp_layers_nearest_source(const vlp_layers *layers, const vlp_layer *layer,
                                     uint32_t kinds);
/* What to call its unit of length. */
const char *vlp_layers_unit(const vlp_layers *layers, const vlp_layer *layer);
/* Shows the layer, and hides the others that are drawn in 3D. */
void vlp_layers_show_alone(const vlp_layers *layers, const vlp_layer *layer);

void vlp_layer_free(vlp_layer *layer);
void vlp_score_clear(vlp_score *score);
/* Whether both are colour maps of one quantity, as far as can be told. */
bool vlp_layers_are_alike(const vlp_layer *a, const vlp_layer *b);
/* What a colour map's histogram covers. */
vlp_range vlp_histogram_span(vlp_range fitted);
/* Gives it a value, and says whether that has the size of its last. */
bool vlp_layer_fill(vlp_layer *layer, vlp_value *value);
/* How many leading folders the paths of their files share. */
int vlp_layer_kinship(const vlp_layer *a, const vlp_layer *b);
bool vlp_layer_is_made_by(const vlp_layer *layer, const vlp_declaration *operation);
/* Whether the value has the size to lie on the layer. */
bool vlp_layer_fits(const vlp_layer *base, vlp_value *value);
/* Whether a mesh or points, which have been framed, say how they were photographed. */
bool vlp_layer_has_vantage(const vlp_layer *layer);
/* Shows what was photographed, or else the whole of it or the bulk of its vertices. */
void vlp_layer_reset_orbit(vlp_layer *layer);
/* Goes to the page of that index across the current axis, or to the nearest. */
void vlp_layer_turn_to(vlp_layer *layer, int64_t index);

static inline vlp_layer *vlp_layer_root(vlp_layer *layer) {
    return layer->base ? layer->base : layer;
}

static inline bool vlp_layer_has_pages(const vlp_layer *layer) {
    return layer->grid.extent[VLP_Z] > 0;
}

static inline bool vlp_layer_is_posed(const vlp_layer *layer) {
    return layer->value->views && !vlp_views_are_bare(layer->value->views);
}

/* Whether it is drawn as a mesh or as points. */
static inline bool vlp_layer_is_geometry(const vlp_layer *layer) {
    return layer->value->kind & VLP_GEOMETRY_KINDS || (layer->value->views && layer->in_3d);
}

static inline bool vlp_layer_is_spatial(const vlp_layer *layer) {
    return layer->value->scene || vlp_layer_is_geometry(layer) || layer->in_3d;
}

static inline bool vlp_layer_is_volume(const vlp_layer *layer) {
    return layer->value->count == 1 && layer->grid.extent[VLP_Z] > 1;
}

static inline bool vlp_layer_is_drawn_on(const vlp_layer *layer, const vlp_layer *base) {
    return layer == base || (layer->base == base && layer->visible);
}

/* A stand-in is a picture that was made for each view, and can take its photograph's place. */
static inline bool vlp_port_makes_stand_ins(const vlp_port *output) {
    return output->kinds == VLP_IMAGE && output->flags & VLP_PER_VIEW;
}

static inline bool vlp_layer_is_stand_in(const vlp_layer *layer) {
    return layer->base && layer->origin && vlp_port_makes_stand_ins(layer->origin);
}

/* Whether it is an overlay that colours every pixel, and so would blend with another such. */
static inline bool vlp_layer_covers(const vlp_layer *layer) {
    const vlp_paint *paint = &layer->paint;
    return layer->base && vlp_layer_has_pages(layer) && !vlp_layer_is_stand_in(layer) &&
           (paint->mode == VLP_AS_MAPPED
                ? paint->hatches_unknown
                : paint->mode == VLP_AS_PICTURE || paint->mode == VLP_AS_LABELS);
}

/* That of its numbers, or NULL. */
static inline const char *vlp_layer_number_unit(const vlp_layer *layer) {
    if (layer->origin && layer->origin->unit)
        return layer->origin->unit;
    return layer->value->kind == VLP_DISPARITY ? "px" : NULL;
}

/* The page to show. */
static inline vlp_slice vlp_layer_slice(const vlp_layer *layer) {
    const vlp_layer *root = layer->base ? layer->base : layer;
    return (vlp_slice){root->axis, root->position[root->axis]};
}

/* layer_state.c: how a layer is drawn, as the JSON of a session. */
/* The style is only what the user chose to show: no camera, page or row. */
json_t *vlp_layer_style(const vlp_layer *layer);
json_t *vlp_layer_state(const vlp_layer *layer, const vlp_orbit *orbit);
/* What the state lacks, or has out of range, is left as it is. */
void vlp_layer_restore(vlp_layer *layer, const json_t *state);
json_t *vlp_orbit_state(const vlp_orbit *orbit);
/* False if the state is no sound orbit. */
bool vlp_orbit_restore(const json_t *state, vlp_orbit *orbit);
/* The index in `words` of the word at that key, or `otherwise`. */
int vlp_word_at(const json_t *object, const char *key, const char *const *words, int count,
                int otherwise);
