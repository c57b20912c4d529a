/* The calls that lend memory, take it back, and keep it for later runs. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"
#include "app/host/registry/library.h"

static void *host_scratch(vlp_run *run, size_t bytes, vlp_backend where) {
    const vlp_job *job = vlp_state_of(run)->job;
    if (!vlp_call_names_backend(run, where))
        return NULL;
    const vlp_shape shape = vlp_scratch_shape(bytes);
    GError **error = vlp_run_error(vlp_state_of(run));
    g_autoptr(vlp_buffer) buffer = vlp_buffer_new(job->runtime, &shape, where, error);
    if (!buffer)
        vlp_blame(error, job->operation->name);
    const vlp_array *view = vlp_call_hold(run, buffer, where);
    return view ? view->data : NULL;
}

static int find_hold(vlp_run *run, const void *data) {
    const GPtrArray *holds = vlp_state_of(run)->holds;
    for (guint index = holds->len; index-- > 0;)
        if (((const vlp_hold *)holds->pdata[index])->view.data == data)
            return (int)index;
    vlp_run_refuse_memory(vlp_state_of(run));
    return -1;
}

static void host_release(vlp_run *run, const void *data) {
    const int index = data ? find_hold(run, data) : -1;
    if (index >= 0)
        g_ptr_array_remove_index(vlp_state_of(run)->holds, (guint)index);
}

static size_t host_memory_left(vlp_run *run, vlp_backend where) {
    vlp_runtime *runtime = vlp_state_of(run)->job->runtime;
    vlp_pool *pool =
        vlp_call_names_backend(run, where) ? vlp_runtime_pool(runtime, where, NULL) : NULL;
    return pool ? vlp_pool_left(pool) : 0;
}

/* What one build of a plugin has kept may mean nothing to the next. */
static char *kept_key(vlp_run *run, const char *key) {
    const vlp_declaration *operation = vlp_state_of(run)->job->operation;
    return g_strconcat(operation->name, "/", operation->isolated ? operation->isolated->stamp : "",
                       "/", key, NULL);
}

void vlp_run_keep(vlp_run *run, const char *port, const char *key, vlp_buffer *buffer) {
    vlp_value *value = vlp_call_input_value(run, port);
    g_autofree char *name = kept_key(run, key);
    if (value)
        vlp_value_keep(value, name, buffer);
}

static void host_keep(vlp_run *run, const char *port, const char *key, const void *scratch) {
    const int index = find_hold(run, scratch);
    if (index >= 0)
        vlp_run_keep(run, port, key, ((vlp_hold *)vlp_state_of(run)->holds->pdata[index])->buffer);
}

vlp_buffer *vlp_run_kept(vlp_run *run, const char *port, const char *key) {
    vlp_value *value = vlp_call_input_value(run, port);
    g_autofree char *name = kept_key(run, key);
    return value ? vlp_value_kept(value, name) : NULL;
}

static const void *host_kept(vlp_run *run, const char *port, const char *key, vlp_backend where) {
    g_autoptr(vlp_buffer) buffer = vlp_run_kept(run, port, key);
    const vlp_array *kept = vlp_call_hold(run, buffer, where);
    return kept ? kept->data : NULL;
}

void vlp_calls_add_memory(vlp_host *calls) {
    calls->scratch = host_scratch;
    calls->release = host_release;
    calls->memory_left = host_memory_left;
    calls->keep = host_keep;
    calls->kept = host_kept;
}
