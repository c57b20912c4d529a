/* Loads the open files again when another program rewrites them. */
#include "app/host/values/value_file.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/files/files.h"

typedef struct reloading {
    vlp_task task;
    vlp_runtime *runtime;
    char *path;
    vlp_view_filter filter;
    int node;
    vlp_sources *earlier, *sources;
    vlp_value *value;
    bool two_levels;
} reloading;

static bool is_open(const void *document, int id, const vlp_sources *sources) {
    const vlp_node *file = vlp_graph_find(((const vlp_document *)document)->graph, id);
    return file && file->sources == sources;
}

static void read_again(vlp_task *task) {
    reloading *work = (reloading *)task;
    work->value = vlp_sources_open(work->runtime, work->path, work->filter, work->earlier,
                                   &work->sources, &task->error);
    work->two_levels = work->value && vlp_value_has_two_levels(work->value);
}

static void show(vlp_document *document, vlp_node *file, const reloading *work) {
    vlp_value *replaced = file->values[0];
    file->values[0] = vlp_value_ref(work->value);
    /* With Live off, what was made from it is marked as outdated, and waits. */
    (document->is_paused ? vlp_graph_halt : vlp_graph_invalidate)(document->graph, file);
    file->state = VLP_CURRENT;
    vlp_layer *layer = vlp_layers_of_link(&document->layers, (vlp_link){file->id, 0});
    if (layer) {
        const bool is_alike = layer->value->kind == work->value->kind;
        if (!is_alike)
            document->options.before_removal(document->options.listener, layer);
        vlp_layers_refill_file(&document->layers, layer, work->value);
        layer->two_levels = work->two_levels;
        if (!is_alike)
            vlp_suggest_operation(document);
    }
    vlp_tasks_discard(document->tasks, replaced, vlp_value_unref);
    vlp_messages_report_step(&document->messages, file->id, vlp_value_warnings(work->value), NULL);
    vlp_messages_announce(&document->messages, "Reloaded", file->path);
}

static void warn(vlp_document *document, const vlp_node *file, const GError *error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(warnings, g_strconcat(error->message, "; its layer stays as it was", NULL));
    vlp_messages_report_step(&document->messages, file->id, warnings, NULL);
}

/* What was written to while it was read is passed over, since the watch will tell of it again. */
static void finish(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    reloading *work = (reloading *)task;
    if (is_open(document, work->node, work->earlier) && !document->closing) {
        vlp_node *file = vlp_graph_find(document->graph, work->node);
        const bool is_whole = *work->sources->stamp;
        if (is_whole && !work->value)
            warn(document, file, task->error);
        else if (is_whole && !vlp_sources_equal(work->earlier, work->sources))
            show(document, file, work);
        vlp_document_watch(document, file, work->sources);
    }
    g_clear_pointer(&work->value, vlp_value_unref);
    vlp_sources_unref(work->earlier);
    vlp_sources_unref(work->sources);
    vlp_view_filter_clear(&work->filter);
    g_free(work->path);
}

static void reload(vlp_document *document, const vlp_node *file) {
    const reloading work = {.task = {read_again, finish, document, VLP_FILE_LANE, NULL},
                            .runtime = document->runtime,
                            .path = g_strdup(file->path),
                            .filter = vlp_view_filter_copy(file->filter),
                            .node = file->id,
                            .earlier = vlp_sources_ref(file->sources)};
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

bool vlp_live_take(vlp_document *document) {
    bool any = false;
    for (int id; document->file_watch &&
                 (id = vlp_file_watch_take(document->file_watch, is_open, document));
         any = true) {
        const vlp_node *file = vlp_graph_find(document->graph, id);
        /* Otherwise it is a file that a session missed, or a step whose parameter names one. */
        if (file->path && file->values[0])
            reload(document, file);
        else if (file->operation && document->is_paused)
            vlp_graph_halt(document->graph, file);
        else
            vlp_graph_invalidate(document->graph, file);
    }
    return any;
}
