#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

enum { WORLD_KINDS = VLP_SCENE | VLP_VIEWS | VLP_GEOMETRY_KINDS };
/* Camera centres that went through a file agree to this share of their coordinates. */
static const double ROUNDING = 1e-7;

/* A step that makes cameras gives them a new frame, unless a later input names one. */
static const vlp_node *frame_giver(const vlp_graph *graph, const vlp_node *node) {
    const vlp_declaration *operation = node->operation;
    const int first = operation && vlp_output_of_kind(operation, VLP_VIEWS) >= 0;
    for (int port = first; operation && port < operation->input_count; port++) {
        const vlp_node *source = vlp_graph_source(graph, node, port);
        if (source && operation->inputs[port].kinds & WORLD_KINDS)
            return source;
    }
    return NULL;
}

static int frame_of(const vlp_graph *graph, const vlp_node *node) {
    for (const vlp_node *giver; (giver = frame_giver(graph, node));)
        node = giver;
    return node->id;
}

int vlp_layer_frame(const vlp_document *document, const vlp_layer *layer) {
    return frame_of(document->graph, vlp_node_of(document, layer));
}

static const vlp_views *cameras_of(const vlp_value *value) {
    const vlp_views *views = value->scene ? value->scene->views : value->views;
    return views && views->list->len && !vlp_views_are_bare(views) ? views : NULL;
}

static bool has_camera_at(const vlp_views *views, const double place[3]) {
    const double tolerance = ROUNDING * sqrt(vlp_dot(place, place));
    for (size_t index = views->list->len; index-- > 0;)
        if (vlp_distance(vlp_views_at(views, index)->camera.centre, place) <= tolerance)
            return true;
    return false;
}

/* The last camera speaks for a set, since the first often stands at the origin. */
static const double *landmark_of(const vlp_views *views) {
    return vlp_views_at(views, views->list->len - 1)->camera.centre;
}

static bool has_camera_of(const vlp_value *value, const vlp_value *other) {
    const vlp_views *own = cameras_of(value), *others = cameras_of(other);
    return own && (others || other->vantage.is_known) &&
           has_camera_at(own, others ? landmark_of(others) : other->vantage.eye);
}

static const vlp_views *cameras_of_frame(const vlp_document *document, int frame) {
    const vlp_value *origin = vlp_graph_value(document->graph, (vlp_link){frame, 0});
    return origin ? cameras_of(origin) : NULL;
}

void vlp_measurement_anchor(const vlp_document *document, vlp_measurement *measurement) {
    const vlp_views *views = cameras_of_frame(document, measurement->frame);
    measurement->has_landmark = views;
    if (views)
        memcpy(measurement->landmark, landmark_of(views), sizeof measurement->landmark);
}

void vlp_measurements_update(const vlp_document *document) {
    vlp_measurement *measurement;
    for (int index = 0; (measurement = vlp_measurement_at(document->survey, index)); index++) {
        const vlp_views *views = cameras_of_frame(document, measurement->frame);
        if (views && measurement->has_landmark)
            measurement->is_outdated = !has_camera_at(views, measurement->landmark);
    }
}

/* As `change` takes a scene and a later visit. */
static bool meet_in_a_step(const vlp_graph *graph, int one, int other) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *step = vlp_graph_at(graph, index);
        bool takes_one = false, takes_other = false;
        for (int port = 0; step->operation && port < step->operation->input_count; port++) {
            const vlp_node *source = vlp_graph_source(graph, step, port);
            const vlp_port *input = &step->operation->inputs[port];
            if (!source || !(input->kinds & WORLD_KINDS) || input->flags & VLP_UNPOSED)
                continue;
            takes_one |= frame_of(graph, source) == one;
            takes_other |= frame_of(graph, source) == other;
        }
        if (takes_one && takes_other)
            return true;
    }
    return false;
}

bool vlp_frame_holds_in(const vlp_document *document, int frame, const vlp_layer *layer) {
    const vlp_value *origin = vlp_graph_value(document->graph, (vlp_link){frame, 0});
    const int own = vlp_layer_frame(document, layer);
    return own == frame || meet_in_a_step(document->graph, own, frame) ||
           (origin && (has_camera_of(origin, layer->value) || has_camera_of(layer->value, origin)));
}

/* A scene that was made from these very photographs comes first. One with no cameras could belong
 * to any set, and counts if it is ticked. */
vlp_layer *vlp_scene_behind(const vlp_document *document, const vlp_layer *set) {
    const int frame = vlp_layer_frame(document, set);
    vlp_layer *found = NULL;
    int best = 0;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        if (!layer->value->scene || layer->link.port > 0 || layer->is_preview)
            continue;
        const int claim = has_camera_of(layer->value, set->value) ? 3
                          : vlp_frame_holds_in(document, frame, layer)
                              ? 2
                              : layer->visible && !cameras_of(layer->value);
        found = claim && claim >= best ? layer : found;
        best = MAX(best, claim);
    }
    return found;
}

bool vlp_frame_is_shown(const vlp_document *document, int frame) {
    const vlp_layer *focus = vlp_document_focus(document);
    if (!vlp_can_measure(document))
        return false;
    const bool in_3d = vlp_layer_is_spatial(focus);
    const vlp_layer *behind = in_3d ? NULL : vlp_scene_behind(document, focus);
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        const bool is_seen = layer == focus || layer == behind ||
                             (in_3d && layer->visible && vlp_layer_is_spatial(layer));
        const bool is_of_focus = in_3d && focus->value->scene && vlp_layer_is_posed(layer) &&
                                 vlp_scene_behind(document, layer) == focus;
        if ((is_seen || is_of_focus) && vlp_frame_holds_in(document, frame, layer))
            return true;
    }
    return false;
}
