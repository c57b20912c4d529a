/* Opens files, folders and sessions. Tasks read them, so their layers appear later. */
#include "app/host/values/value_file.h"
#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"

typedef struct opened {
    char *path;
    vlp_value *value; /* NULL only for a session's file */
    vlp_sources *sources;
    bool two_levels;
} opened;

typedef struct opening {
    vlp_task task;
    const vlp_registry *registry;
    vlp_runtime *runtime;
    char *path;
    vlp_view_filter filter;
    bool select;
    bool wants_set;  /* a folder is one value, however few pictures it has */
    int node, epoch; /* of a session's file, or 0 */
    GArray *files;   /* of opened */
    vlp_session session;
} opening;

/* A photograph ends the search within its first pixels. */
bool vlp_value_has_two_levels(vlp_value *value) {
    vlp_array array;
    g_autoptr(vlp_buffer) buffer =
        value->kind == VLP_IMAGE ? vlp_value_read(value, 0, NULL, &array, NULL) : NULL;
    if (!buffer)
        return false;
    const size_t count = vlp_shape_count(&array.shape);
    double lit = 0;
    for (size_t index = 0; index < count; index++) {
        const double level = vlp_array_get(&array, index);
        if (level != 0 && lit != 0 && level != lit)
            return false;
        lit = level != 0 ? level : lit;
    }
    return true;
}

static void open_file(opening *work, const char *path) {
    vlp_sources *sources;
    vlp_value *value = vlp_sources_open(work->runtime, path, work->filter, NULL, &sources,
                                        work->task.error ? NULL : &work->task.error);
    const opened file = {g_strdup(path), value, sources, value && vlp_value_has_two_levels(value)};
    g_array_append_val(work->files, file);
    if (!value && !work->node)
        g_array_set_size(work->files, work->files->len - 1);
}

static void open_path(vlp_task *task) {
    opening *work = (opening *)task;
    if (!work->node && vlp_session_is_likely(work->path)) {
        vlp_session_read(work->registry, work->path, &work->session, &task->error);
    } else if (!work->node && !work->wants_set &&
               vlp_folder_content(work->path) == VLP_HOLDS_PICTURES) {
        g_autoptr(GPtrArray) paths = vlp_folder_pictures(work->path);
        for (guint index = 0; index < paths->len; index++)
            open_file(work, paths->pdata[index]);
    } else {
        open_file(work, work->path);
    }
}

static vlp_layer *add_layer(vlp_document *document, vlp_node *node, const opened *file) {
    node->values[0] = vlp_value_ref(file->value);
    node->state = VLP_CURRENT;
    vlp_document_watch(document, node, file->sources);
    vlp_messages_report_step(&document->messages, node->id, vlp_value_warnings(file->value), NULL);
    vlp_layer *layer =
        vlp_layers_add_file(&document->layers, (vlp_link){node->id, 0}, file->value, node->path,
                            file->value->views ? node->filter.only : NULL);
    layer->two_levels = file->two_levels;
    return layer;
}

static void add_new_files(vlp_document *document, const opening *work) {
    for (guint index = 0; index < work->files->len; index++) {
        const opened *file = &g_array_index(work->files, opened, index);
        vlp_layer *layer = add_layer(
            document, vlp_graph_add_file(document->graph, file->path, work->filter), file);
        /* In a folder, the rest would cover the first photograph. */
        layer->visible = index == 0 || !layer->base;
        const bool is_on_focus = layer->base && layer->base == vlp_document_focus(document);
        if (index == 0 && (work->select || !document->selected || is_on_focus))
            document->selected = layer->id;
        if (index == 0 && work->select && vlp_layer_is_spatial(layer))
            vlp_layers_show_alone(&document->layers, layer);
    }
    /* Also where the selection stays, since a file may complete a pair. */
    vlp_suggest_operation(document);
}

static void fill_node(vlp_document *document, const opening *work) {
    vlp_node *node =
        work->epoch == document->epoch ? vlp_graph_find(document->graph, work->node) : NULL;
    const opened *file = &g_array_index(work->files, opened, 0);
    if (node && !file->value) {
        vlp_messages_report_step(&document->messages, node->id, NULL, work->task.error);
        vlp_graph_halt(document->graph, node);
        vlp_document_watch(document, node, file->sources);
    }
    if (!node || !file->value)
        return;
    vlp_layer *layer = add_layer(document, node, file);
    vlp_pending_layer *pending = vlp_pending_find(document, layer->link);
    if (!pending) {
        vlp_layers_remove(&document->layers, layer);
        return;
    }
    vlp_pending_complete(document, pending, layer);
    if (!document->selected)
        document->selected = layer->id;
}

static void finish(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    opening *work = (opening *)task;
    if (!work->node && task->error)
        vlp_messages_fail(&document->messages, task->error);
    if (!work->node && !task->error && !vlp_recovery_offers(document, work->path))
        vlp_recent_add(document, work->path);
    if (work->session.graph)
        vlp_close_ask(document, (vlp_close_request){VLP_CHANGING_SESSION, 0, g_strdup(work->path),
                                                    work->session});
    else if (work->node)
        fill_node(document, work);
    else
        add_new_files(document, work);
    g_array_unref(work->files);
    g_free(work->path);
    vlp_view_filter_clear(&work->filter);
}

static void opened_clear(void *file) {
    g_free(((opened *)file)->path);
    g_clear_pointer(&((opened *)file)->value, vlp_value_unref);
    vlp_sources_unref(((opened *)file)->sources);
}

static void start(vlp_document *document, const char *path, vlp_view_filter filter, bool select,
                  int node) {
    const opening work = {.task = {open_path, finish, document, VLP_FILE_LANE, NULL},
                          .registry = document->registry,
                          .runtime = document->runtime,
                          .path = g_strdup(path),
                          .filter = vlp_view_filter_copy(filter),
                          .select = select,
                          .wants_set =
                              filter.positions || filter.control ||
                              (document->queued && vlp_views_input_find(document->queued) >= 0),
                          .node = node,
                          .epoch = document->epoch,
                          .files = g_array_new(FALSE, FALSE, sizeof(opened))};
    g_array_set_clear_func(work.files, opened_clear);
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

void vlp_document_open(vlp_document *document, const char *path, bool select) {
    start(document, path, (vlp_view_filter){0}, select, 0);
}

void vlp_document_open_part(vlp_document *document, const char *path, vlp_view_filter filter,
                            bool select) {
    start(document, path, filter, select, 0);
}

void vlp_document_open_due_files(vlp_document *document) {
    for (guint index = 0; index < document->graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(document->graph, index);
        if (node->path && node->state == VLP_DUE) {
            node->state = VLP_RUNNING;
            start(document, node->path, node->filter, false, node->id);
        }
    }
}
