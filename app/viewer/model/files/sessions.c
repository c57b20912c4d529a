/* Saves and restores the graph together with the viewer's part of a session. */
#include "app/host/registry/library.h"
#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/io/path.h"
#include "scene/io/text.h"

static const char *const ARRANGEMENTS[VLP_ARRANGEMENT_COUNT] = {"alone", "beside", "flick", "swipe",
                                                                "difference"};

/* Adds the link's keys to the object, and gives it back. */
static json_t *with_link(const vlp_graph *graph, vlp_link link, json_t *object) {
    const vlp_node *node = vlp_graph_find(graph, link.node);
    json_t *entry = json_object();
    if (node)
        json_object_set_new(entry, "node", json_integer(node->id));
    if (node && node->operation)
        json_object_set_new(entry, "output", json_string(node->operation->outputs[link.port].key));
    json_object_update_missing_new(entry, object);
    return entry;
}

/* Its node is 0 if the graph has no such output. */
static vlp_link link_in(const vlp_graph *graph, const json_t *object) {
    const json_int_t id = json_integer_value(json_object_get(object, "node"));
    const vlp_node *node = id > 0 && id <= G_MAXINT ? vlp_graph_find(graph, (int)id) : NULL;
    const char *key = json_string_value(json_object_get(object, "output"));
    const int port = node && node->operation ? vlp_output_find(node->operation, key ? key : "") : 0;
    return node && port >= 0 ? (vlp_link){node->id, port} : (vlp_link){0};
}

static json_t *layer_states(const vlp_document *document) {
    const vlp_graph *graph = document->graph;
    json_t *states = json_array();
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        json_t *state = vlp_layer_state(layer, vlp_document_own_orbit(document, layer));
        json_array_append_new(states, with_link(graph, layer->link, state));
    }
    for (guint index = 0; index < document->pending_layers->len; index++) {
        const vlp_pending_layer *pending =
            &g_array_index(document->pending_layers, vlp_pending_layer, index);
        if (!vlp_layers_of_link(&document->layers, pending->link))
            json_array_append_new(
                states, with_link(graph, pending->link,
                                  pending->state ? json_incref(pending->state) : json_object()));
    }
    return states;
}

/* By the steps' ids. They only serve to say why a result is stale. */
static json_t *bases_of(const vlp_graph *graph) {
    json_t *bases = json_object();
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        g_autofree char *id = g_strdup_printf("%d", node->id);
        json_object_set(bases, id, node->stored.basis);
    }
    return bases;
}

static void restore_bases(vlp_document *document, const json_t *bases) {
    document->reopening = (vlp_reopening){0};
    for (guint index = 0; index < document->graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(document->graph, index);
        g_autofree char *id = g_strdup_printf("%d", node->id);
        json_t *basis = json_object_get(bases, id);
        node->stored.basis = json_is_object(basis) ? json_incref(basis) : NULL;
        node->stored.is_reopened = true;
    }
}

static json_t *viewer_state(const vlp_document *document) {
    const vlp_graph *graph = document->graph;
    const vlp_layer *selected = vlp_document_selected(document);
    const vlp_image_view *view = &document->image_view;
    const vlp_comparison *comparison = &document->comparison;
    const vlp_setting clip = vlp_clip_setting(document);
    json_t *state = json_pack(
        "{so so so so* so*}", "layers", layer_states(document), "selected",
        with_link(graph, selected ? selected->link : (vlp_link){0}, json_object()), "comparison",
        with_link(graph, comparison->partner,
                  json_pack("{ss sf}", "arrangement", ARRANGEMENTS[comparison->arrangement],
                            "swipe", 0.5 + comparison->swipe)),
        "picture",
        view->moved ? json_pack("{s[ii] sf s[ff]}", "size", view->width, view->height, "zoom",
                                view->zoom, "centre", view->centre_x, view->centre_y)
                    : NULL,
        "clip", vlp_clip_box(document) ? vlp_json_reals(clip.numbers, (size_t)clip.count) : NULL);
    json_object_update_new(state, vlp_survey_state(document->survey));
    return state;
}

json_t *vlp_document_state(const vlp_document *document) {
    json_t *state = viewer_state(document);
    json_object_set_new(state, "results", bases_of(document->graph));
    return state;
}

/* If the session at `path` is waiting to be opened, what was read from it is now outdated. */
static void drop_outdated_request(vlp_document *document, const char *path) {
    const char *awaited = document->close_request.path;
    g_autofree char *saved = vlp_file_identity(path);
    g_autofree char *next = awaited ? vlp_file_identity(awaited) : NULL;
    if (g_strcmp0(saved, next) == 0)
        vlp_close_request_clear(&document->close_request);
}

static void take_path(vlp_document *document, const char *path) {
    char *whole = vlp_path_absolute(path);
    g_free(document->session);
    document->session = whole;
    g_free(document->session_stamp);
    document->session_stamp = vlp_library_stamp(whole);
    document->recovery.is_recovered = false;
}

bool vlp_document_save_session(vlp_document *document, const char *path, GError **error) {
    json_auto_t *state = vlp_document_state(document);
    if (!vlp_session_write(path, &(vlp_session){document->graph, document->backend, state}, error))
        return false;
    take_path(document, path);
    vlp_edits_reset(document);
    drop_outdated_request(document, document->session);
    vlp_recent_add(document, document->session);
    vlp_messages_announce(&document->messages, "Saved", document->session);
    return true;
}

bool vlp_document_save_session_again(vlp_document *document, GError **error) {
    g_autofree char *stamp = vlp_library_stamp(document->session);
    g_autofree char *name = g_filename_display_basename(document->session);
    if (g_file_test(document->session, G_FILE_TEST_EXISTS) &&
        g_strcmp0(stamp, document->session_stamp) != 0)
        return VLP_REFUSE(error, "%s was changed elsewhere meanwhile; another name keeps both",
                          name);
    return vlp_document_save_session(document, document->session, error);
}

static void forget_graph(vlp_document *document) {
    vlp_keeping_advance(document, true);
    vlp_steps_cancel(document);
    document->options.before_removal(document->options.listener, NULL);
    vlp_layers_clear(&document->layers);
    g_array_set_size(document->pending_layers, 0);
    g_array_set_size(document->history.undo, 0);
    g_array_set_size(document->history.redo, 0);
    for (vlp_form *form = document->forms; form->operation; form++) {
        memset(form->inputs, VLP_AUTOMATIC_INPUT, sizeof form->inputs);
        vlp_form_reset_ports(form);
        form->step = 0;
    }
    vlp_tasks_discard(document->tasks, document->graph, (GDestroyNotify)vlp_graph_free);
    document->epoch++;
    document->running = document->selected = 0;
    document->review = (vlp_review){0};
    document->form_is_chosen = false;
}

static void expect_layer(vlp_document *document, vlp_link link, vlp_link selected, json_t *state) {
    vlp_pending_add(document, (vlp_pending_layer){link, vlp_link_equal(link, selected), state,
                                                  .rank = ++document->layers.last_id});
}

static bool has_pending_layer(const vlp_document *document, const vlp_node *node) {
    bool found = false;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        found |= vlp_pending_find(document, (vlp_link){node->id, port}) != NULL;
    return found;
}

/* The listed layers come back. Nodes that were added to the file by hand get layers too: all of
 * them if there is no list, and otherwise those that nothing uses.
 */
static void expect_layers(vlp_document *document, const json_t *state) {
    const vlp_graph *graph = document->graph;
    json_t *listed = json_object_get(state, "layers"), *entry;
    const vlp_link last = {graph->nodes->len ? vlp_graph_at(graph, graph->nodes->len - 1)->id : 0,
                           0};
    const vlp_link selected = listed ? link_in(graph, json_object_get(state, "selected")) : last;
    size_t index;
    json_array_foreach(listed, index, entry) {
        if (link_in(graph, entry).node)
            expect_layer(document, link_in(graph, entry), selected, json_incref(entry));
    }
    for (guint place = 0; place < graph->nodes->len; place++) {
        const vlp_node *node = vlp_graph_at(graph, place);
        if (has_pending_layer(document, node) || (listed && vlp_graph_uses(graph, node->id)))
            continue;
        for (int port = 0; port < (node->operation ? node->operation->output_count : 1); port++)
            expect_layer(document, (vlp_link){node->id, port}, selected, json_object());
    }
}

static void restore_views(vlp_document *document, json_t *state) {
    const json_t *comparison = json_object_get(state, "comparison");
    const json_t *swipe = json_object_get(comparison, "swipe");
    document->comparison = (vlp_comparison){
        .arrangement = (vlp_arrangement)vlp_word_at(comparison, "arrangement", ARRANGEMENTS,
                                                    VLP_ARRANGEMENT_COUNT, VLP_ALONE),
        .partner = link_in(document->graph, comparison),
        .swipe = swipe ? (float)CLAMP(json_number_value(swipe) - 0.5, -0.49, 0.49) : 0};
    int width = 0, height = 0;
    double zoom = 0, x = 0, y = 0;
    const bool moved = vlp_json_unpack(json_object_get(state, "picture"), NULL, "{s[ii] sF s[FF]}",
                                       "size", &width, &height, "zoom", &zoom, "centre", &x, &y) &&
                       zoom > 1e-6 && zoom < 1e6 && fabs(x) + fabs(y) < 1e9;
    document->session_view = document->image_view =
        moved ? (vlp_image_view){width, height, true, (float)zoom, (float)x, (float)y}
              : (vlp_image_view){0};
    vlp_clip *clip = &document->clip;
    clip->is_on = vlp_box_from_json(json_object_get(state, "clip"), &clip->box);
}

/* The command line's choice comes first, and a session may come from a machine with other devices.
 */
static void restore_backend(vlp_document *document, int backend) {
    g_autoptr(GError) error = NULL;
    if (document->options.backend != VLP_AUTO_BACKEND)
        return;
    const bool works =
        backend == VLP_AUTO_BACKEND || vlp_runtime_device(document->runtime, backend, &error);
    document->backend = works ? backend : VLP_AUTO_BACKEND;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!works)
        g_ptr_array_add(warnings, g_strconcat(error->message, "; the backend is now auto", NULL));
    vlp_messages_warn(&document->messages, warnings);
}

void vlp_document_enter_session(vlp_document *document, const char *path, vlp_session *session) {
    forget_graph(document);
    document->graph = g_steal_pointer(&session->graph);
    take_path(document, path);
    if (vlp_recovery_offers(document, path))
        vlp_recovery_adopt(document, session->viewer);
    restore_bases(document, json_object_get(session->viewer, "results"));
    restore_backend(document, session->backend);
    expect_layers(document, session->viewer);
    restore_views(document, session->viewer);
    vlp_survey_restore(document, session->viewer);
    vlp_reload_steps(document);
    vlp_edits_reset(document);
}
