#include "tests/support/viewer/document_case.h"

#include "app/host/session/command.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/lifecycle.h"
#include "app/viewer/model/steps/steps.h"

#include <semaphore.h>
#include <time.h>

enum { PATIENCE_S = 60, POLL_NS = 5000000, NS_PER_S = 1000000000 };

static vlp_registry *registry;
static vlp_document document;
static sem_t woken;
static size_t results_limit;
static char *home;

static void wake(void) {
    sem_post(&woken);
}

static void check_removal(G_GNUC_UNUSED void *listener, const vlp_layer *layer) {
    assert_true(!layer || vlp_layers_find(&document.layers, layer->id) == layer);
}

static void end_document(void) {
    if (!registry)
        return;
    vlp_document_stop(&document);
    vlp_document_clear(&document);
    vlp_runtime_free(document.runtime);
    g_clear_pointer(&registry, vlp_registry_free);
    sem_destroy(&woken);
}

int document_leave(void **state) {
    end_document();
    results_limit = 0;
    g_clear_pointer(&home, g_free);
    return workspace_leave(state);
}

void document_limit_results(size_t max_results) {
    results_limit = max_results;
}

void document_give_home(void) {
    home = g_canonicalize_filename("home", NULL);
}

vlp_document *document_begin(const char *plugins, const char *paths, const char *operation) {
    end_document();
    g_setenv("VOXLOUPE_PLUGIN_PATH", plugins ? plugins : "", TRUE);
    sem_init(&woken, 0, 0);
    registry = vlp_registry_load(NULL);
    const vlp_document_options options = {.run = operation ? vlp_registry_find(registry, operation)
                                                           : NULL,
                                          .backend = VLP_CPU,
                                          .max_results = results_limit,
                                          .cache_folder = home,
                                          .state_folder = home,
                                          .wake = wake,
                                          .before_removal = check_removal};
    assert_true(!operation || options.run);
    vlp_document_init(&document, registry, vlp_runtime_new(0, NULL), options);
    g_auto(GStrv) words = g_strsplit(paths, " ", -1);
    for (char **path = words; *path; path++)
        vlp_document_open(&document, *path, false);
    return &document;
}

vlp_document *document_start(const char *plugins, const char *paths, const char *operation) {
    document_begin(plugins, paths, operation);
    document_settle();
    return &document;
}

/* One turn of the viewer's loop, in which the panel binds the form that it shows. */
static void turn(void) {
    vlp_document_collect(&document);
    vlp_document_finish_starting(&document);
    vlp_form_bind(&document, shown_form());
    vlp_steps_advance(&document);
    vlp_edits_note_new_layers(&document);
    document.history.is_open = false;
    vlp_keeping_advance(&document, false);
    vlp_recovery_update(&document);
}

/* A job's progress wakes nobody, so the wait is short. */
static void pause_before(gint64 deadline) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + POLL_NS) / NS_PER_S;
    until.tv_nsec = (until.tv_nsec + POLL_NS) % NS_PER_S;
    sem_timedwait(&woken, &until);
    REQUIRE(g_get_monotonic_time() < deadline, "%s", "the document did not settle");
}

static gint64 deadline_from_now(void) {
    return g_get_monotonic_time() + (gint64)PATIENCE_S * G_USEC_PER_SEC;
}

static bool waits_to_be_cancelled(void) {
    const vlp_node *step = vlp_graph_find(document.graph, document.running);
    return step && step->state == VLP_RUNNING &&
           strcmp(vlp_job_progress(document.job).stage, "Waiting") == 0;
}

void document_settle(void) {
    const gint64 deadline = deadline_from_now();
    for (turn(); vlp_document_is_busy(&document) && !waits_to_be_cancelled(); turn())
        pause_before(deadline);
}

void document_await(bool (*is_so)(const vlp_document *document)) {
    const gint64 deadline = deadline_from_now();
    for (turn(); !is_so(&document); turn())
        pause_before(deadline);
}

void document_await_reload(void) {
    const gint64 deadline = deadline_from_now();
    for (const vlp_registry *before = document.registry; document.registry == before; turn())
        pause_before(deadline);
    document_settle();
}

void document_await_rewrite(void) {
    const gint64 deadline = deadline_from_now();
    while (!vlp_live_take(&document))
        pause_before(deadline);
    document_settle();
}

static vlp_layer *required_layer(const char *name) {
    vlp_layer *layer = layer_named(name);
    REQUIRE(layer, "there is no layer %s", name);
    return layer;
}

void open_path(const char *path) {
    vlp_document_open(&document, path, true);
    document_settle();
}

void select_layer(const char *name) {
    vlp_document_select(&document, required_layer(name));
    document_settle();
}

void close_layer(const char *name) {
    vlp_close_ask(&document, (vlp_close_request){.kind = VLP_CLOSING_LAYER,
                                                 .layer = required_layer(name)->id});
    document_settle();
}

void choose_operation(const char *name) {
    document.form =
        (int)(vlp_form_of(&document, vlp_registry_find(document.registry, name)) - document.forms);
    document.form_is_chosen = true;
    document_settle();
}

void set_parameter(const char *key, const char *text) {
    vlp_form *form = shown_form();
    const vlp_recipe before = form->recipe;
    const int index = vlp_parameter_find(form->operation, key);
    AT_LEAST(index, 0);
    SUCCEEDS(vlp_setting_parse(&form->operation->parameters[index], text,
                               &form->recipe.settings.of[index], &error));
    vlp_form_edited(&document, form, &before);
    document_settle();
}

void press_run(void) {
    vlp_form_run(&document, shown_form(), -1);
    document_settle();
}

void press_fork(void) {
    vlp_form_fork(&document, shown_form());
    document_settle();
}

void press_undo(void) {
    vlp_history_step(&document, true);
    document_settle();
}

void press_redo(void) {
    vlp_history_step(&document, false);
    document_settle();
}

void save_session(const char *path) {
    SUCCEEDS(vlp_document_save_session(&document, path, &error));
    document_settle();
}

void export_layer(const char *name, const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    SUCCEEDS(vlp_document_export(&document, required_layer(name)->link, whole, &error));
    document_settle();
}

vlp_form *shown_form(void) {
    return &document.forms[document.form];
}

vlp_layer *layer_named(const char *name) {
    vlp_layer *layer = document.layers.first;
    while (layer && strcmp(layer->name, name) != 0)
        layer = layer->next;
    return layer;
}

int count_layers(void) {
    int count = 0;
    for (const vlp_layer *layer = document.layers.first; layer; layer = layer->next)
        count++;
    return count;
}

const char *selected_name(void) {
    return document.selected ? vlp_document_selected(&document)->name : "";
}

double first_number(const char *name) {
    vlp_array array;
    g_autoptr(vlp_buffer) buffer =
        vlp_value_read(required_layer(name)->value, 0, NULL, &array, NULL);
    assert_non_null(buffer);
    return vlp_array_get(&array, 0);
}

const char *first_notice(void) {
    const GArray *notices = document.messages.notices;
    return notices->len ? g_array_index(notices, vlp_notice, 0).text : NULL;
}

const char *shown_command(void) {
    const vlp_node *step = vlp_graph_find(document.graph, shown_form()->step);
    assert_non_null(step);
    g_free(document.messages.copied);
    return document.messages.copied = vlp_graph_command(document.graph, step, VLP_AUTO_BACKEND);
}

bool asks_on_quitting(void) {
    vlp_close_ask(&document, (vlp_close_request){.kind = VLP_QUITTING});
    const bool asks = document.close_request.kind == VLP_QUITTING;
    assert_true(asks != document.closing);
    vlp_close_answer(&document, false);
    document.closing = document.recovery.was_asked = false;
    return asks;
}
