/* Works on the viewer's document as its panels do, but with no window. There is one document at a
 * time. Each action returns once the document is at rest, or runs a job that waits to be cancelled.
 */
#pragma once

#include "app/viewer/model/document/document.h"
#include "tests/support/workspace.h"

#define TEST_PLUGINS BUILD_FOLDER "/tests/plugins"

/* Each test starts with no stores. These give the documents that it starts afterwards stores of so
 * many bytes, and the folder "home" for unsaved work. */
void document_limit_results(size_t max_results);
void document_give_home(void);

/* Ends the last document, if any, and opens the paths, which spaces separate. The bundled plugins
 * are joined by those in the folder `plugins`. `operation` is then run. Both may be NULL. */
vlp_document *document_start(const char *plugins, const char *paths, const char *operation);
/* The same, but it returns before the loop has turned. */
vlp_document *document_begin(const char *plugins, const char *paths, const char *operation);
/* A test's teardown, which ends the document before it leaves the workspace. */
int document_leave(void **state);
#define WITH_DOCUMENT(test) cmocka_unit_test_setup_teardown(test, workspace_enter, document_leave)

/* Turns the loop as the actions do, for a test that has called the model itself. */
void document_settle(void);
/* Turns it until that is so. */
void document_await(bool (*is_so)(const vlp_document *document));
/* Turns it until the document has taken in a plugin that was rebuilt, and has then settled. */
void document_await_reload(void);
/* Likewise until it has begun to load a file that was rewritten. */
void document_await_rewrite(void);

void open_path(const char *path);
void select_layer(const char *name);
void close_layer(const char *name);
void choose_operation(const char *name);
/* These act on the form that is shown. */
void set_parameter(const char *key, const char *text);
void press_run(void);
void press_fork(void);
void press_undo(void);
void press_redo(void);
void save_session(const char *path);
void export_layer(const char *name, const char *path);

vlp_form *shown_form(void);
/* NULL if there is none. */
vlp_layer *layer_named(const char *name);
int count_layers(void);
const char *selected_name(void);
/* The first element of the layer's array. */
double first_number(const char *name);
/* NULL if there is none. */
const char *first_notice(void);
/* What "Copy as command" gives. It lasts until the next call. */
const char *shown_command(void);
/* Asks to quit, says whether that raised a question, and goes back either way. */
bool asks_on_quitting(void);
