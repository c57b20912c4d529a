/* Checks of a plugin's arguments that several calls share. Where one gives -1, false or NULL, the
 * run has an error. */
#pragma once

#include "app/host/jobs/state/run_state.h"

/* The index that `find` gives for the key of a port or parameter, which `what` names. */
int vlp_call_declared(vlp_run *run, int (*find)(const vlp_declaration *, const char *),
                      const char *what, const char *key);
bool vlp_call_names_backend(vlp_run *run, vlp_backend where);
/* Whether the port is "KEY/views": the views that the scene input KEY remembers. Sets no error. */
bool vlp_call_names_remembered(const char *port);
/* The index of an input or, for "KEY/views", of the input KEY. */
int vlp_call_input_index(vlp_run *run, const char *port);
vlp_value *vlp_call_input_value(vlp_run *run, const char *port);
vlp_value *vlp_call_input_with_item(vlp_run *run, const char *port, vlp_kind kind, int64_t item);
/* Views the buffer on a backend, and keeps a reference for as long as the plugin may use the view.
 * A NULL buffer gives NULL, and adds no error. */
const vlp_array *vlp_call_hold(vlp_run *run, vlp_buffer *buffer, vlp_backend where);
