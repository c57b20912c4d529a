#include "app/host/jobs/calls/checks.h"

int vlp_call_declared(vlp_run *run, int (*find)(const vlp_declaration *, const char *),
                      const char *what, const char *key) {
    const vlp_declaration *operation = vlp_state_of(run)->job->operation;
    const int index = find(operation, key);
    if (index < 0)
        vlp_fail(run, "%s uses the %s '%s', which it does not declare", operation->name, what, key);
    return index;
}

bool vlp_call_names_backend(vlp_run *run, vlp_backend where) {
    if ((unsigned)where >= VLP_BACKEND_COUNT)
        vlp_fail(run, "%d is no backend", (int)where);
    return (unsigned)where < VLP_BACKEND_COUNT;
}

static const char REMEMBERED[] = "/views";

bool vlp_call_names_remembered(const char *port) {
    return port && g_str_has_suffix(port, REMEMBERED);
}

int vlp_call_input_index(vlp_run *run, const char *port) {
    g_autofree char *key = g_strdup(port);
    if (vlp_call_names_remembered(port))
        key[strlen(key) - strlen(REMEMBERED)] = '\0';
    return vlp_call_declared(run, vlp_input_find, "input", key);
}

vlp_value *vlp_call_input_value(vlp_run *run, const char *port) {
    const int index = vlp_call_input_index(run, port);
    vlp_value *value = index < 0 ? NULL : vlp_state_of(run)->job->inputs[index];
    if (value && vlp_call_names_remembered(port))
        value = value->remembered;
    if (!value)
        vlp_fail(run, "the input '%s' was not given", port);
    return value;
}

const vlp_array *vlp_call_hold(vlp_run *run, vlp_buffer *buffer, vlp_backend where) {
    vlp_run_state *state = vlp_state_of(run);
    if (!buffer || !vlp_call_names_backend(run, where))
        return NULL;
    const bool moves = !vlp_buffer_is_resident(buffer, where);
    if (moves)
        vlp_run_pause(state);
    vlp_array view;
    const bool there = vlp_buffer_view(buffer, where, &view, vlp_run_error(state));
    if (moves)
        vlp_run_resume(state);
    if (!there)
        return NULL;
    vlp_hold *held = g_new(vlp_hold, 1);
    *held = (vlp_hold){.buffer = vlp_buffer_ref(buffer), .view = view};
    g_ptr_array_add(state->holds, held);
    return &held->view;
}

vlp_value *vlp_call_input_with_item(vlp_run *run, const char *port, vlp_kind kind, int64_t item) {
    vlp_value *value = vlp_call_input_value(run, port);
    if (value && value->kind == kind && item >= 0 && item < value->count)
        return value;
    vlp_fail(run, "the input '%s' is no %s with an item %lld", port, vlp_kind_name(kind),
             (long long)item);
    return NULL;
}
