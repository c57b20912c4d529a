#include "app/host/store/result.h"

vlp_key vlp_key_of_text(const char *text) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    vlp_key key;
    g_strlcpy(key.text, digest, sizeof key.text);
    return key;
}

vlp_result *vlp_result_new(void) {
    vlp_result *result = g_atomic_rc_box_new0(vlp_result);
    result->metrics = vlp_metrics_new();
    result->warnings = g_ptr_array_new_with_free_func(g_free);
    return result;
}

vlp_result *vlp_result_of_job(const vlp_job *job, vlp_key key) {
    g_autofree char *mark =
        job->was_cut_short ? g_uuid_string_random() : g_strdup(vlp_backend_name(job->backend));
    g_autofree char *both = g_strconcat(key.text, mark, NULL);
    vlp_result *result = g_atomic_rc_box_new(vlp_result);
    *result = (vlp_result){.key = key,
                           .identity = vlp_key_of_text(both),
                           .metrics = g_array_ref(job->metrics),
                           .warnings = g_ptr_array_ref(job->warnings),
                           .backend = job->backend,
                           .compute_ms = job->compute_ms,
                           .rectified = job->rectified};
    for (int port = 0; port < job->operation->output_count; port++) {
        vlp_value *value = job->outputs[port];
        if (!value)
            continue;
        result->tables[result->count] = value->table ? vlp_table_copy(value->table) : NULL;
        result->values[result->count++] = vlp_value_ref(value);
    }
    return result;
}

static vlp_value *value_for(const vlp_result *result, const vlp_job *job, const vlp_port *port) {
    const int64_t items = port->flags & VLP_PER_VIEW ? vlp_job_view_count(job) : 1;
    for (int index = 0; index < result->count; index++) {
        vlp_value *value = result->values[index];
        if (strcmp(value->name, port->key) == 0 && value->kind == port->kinds &&
            (value->scene || value->views || value->count == items))
            return value;
    }
    return NULL;
}

bool vlp_result_give(const vlp_result *result, vlp_job *job) {
    vlp_value *outputs[VLP_MAX_PORTS] = {0};
    for (int port = 0; port < job->operation->output_count; port++) {
        const vlp_port *declared = &job->operation->outputs[port];
        if ((job->wanted[port] || !(declared->flags & VLP_OPTIONAL)) &&
            !(outputs[port] = value_for(result, job, declared)))
            return false;
    }
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        job->outputs[port] = outputs[port] ? vlp_value_ref(outputs[port]) : NULL;
    g_array_unref(job->metrics);
    job->metrics = g_array_ref(result->metrics);
    g_ptr_array_unref(job->warnings);
    job->warnings = g_ptr_array_ref(result->warnings);
    job->backend = result->backend;
    job->compute_ms = result->compute_ms;
    job->rectified = result->rectified;
    return true;
}

vlp_result *vlp_result_ref(vlp_result *result) {
    return g_atomic_rc_box_acquire(result);
}

static void result_clear(void *memory) {
    vlp_result *result = memory;
    for (int index = 0; index < result->count; index++) {
        vlp_value_unref(result->values[index]);
        g_clear_pointer(&result->tables[index], vlp_table_free);
    }
    g_array_unref(result->metrics);
    g_ptr_array_unref(result->warnings);
}

void vlp_result_unref(void *result) {
    g_atomic_rc_box_release_full(result, result_clear);
}

static void held_part_clear(void *part) {
    vlp_buffer_unref(((vlp_held_part *)part)->buffer);
}

static void add_if_held(GArray *parts, vlp_value *value, int64_t item, const char *name) {
    const vlp_held_part part = {item, name, vlp_value_held_part(value, item, name)};
    if (part.buffer)
        g_array_append_val(parts, part);
}

GArray *vlp_held_parts(vlp_value *value) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(vlp_held_part));
    g_array_set_clear_func(parts, held_part_clear);
    for (int part = 0; value->views && part < VLP_MARK_PARTS; part++)
        add_if_held(parts, value, VLP_WHOLE_SET, VLP_TIE_PARTS[part]);
    for (int64_t item = 0; item < value->count; item++) {
        add_if_held(parts, value, item, NULL);
        for (const char *const *name = vlp_value_part_names(value); *name; name++)
            add_if_held(parts, value, item, *name);
    }
    return parts;
}

size_t vlp_result_bytes(const vlp_result *result) {
    size_t bytes = 0;
    for (int index = 0; index < result->count; index++) {
        g_autoptr(GArray) parts = vlp_held_parts(result->values[index]);
        for (guint part = 0; part < parts->len; part++)
            bytes +=
                vlp_shape_bytes(vlp_buffer_shape(g_array_index(parts, vlp_held_part, part).buffer));
    }
    return bytes;
}
