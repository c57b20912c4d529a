/* What one run of a step gave, as a store keeps it. Reference-counted, and read-only once made. */
#pragma once

#include "app/host/jobs/state/job_state.h"

enum { VLP_KEY_LENGTH = 32 };

/* Hexadecimal digits, or empty for none. */
typedef struct vlp_key {
    char text[VLP_KEY_LENGTH + 1];
} vlp_key;

typedef struct vlp_result {
    vlp_key key; /* of the operation, its parameters and its inputs */
    /* Stands for its values in the keys of later steps. Two results of one key differ in it if they
     * come from different backends, or if one was cut short. */
    vlp_key identity;
    vlp_value *values[VLP_MAX_PORTS]; /* each is named by its port's key */
    vlp_table *tables[VLP_MAX_PORTS]; /* of those values, from before any notes were laid on them */
    int count;
    GArray *metrics;     /* of vlp_metric */
    GPtrArray *warnings; /* of text */
    vlp_backend backend;
    double compute_ms;
    bool rectified;
} vlp_result;

vlp_key vlp_key_of_text(const char *text);

vlp_result *vlp_result_new(void);
/* Of a job that has succeeded. */
vlp_result *vlp_result_of_job(const vlp_job *job, vlp_key key);
/* Gives a new job these as its own results. False if they are not all that it would make. */
bool vlp_result_give(const vlp_result *result, vlp_job *job);
vlp_result *vlp_result_ref(vlp_result *result);
void vlp_result_unref(void *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_result, vlp_result_unref)

/* One array of a value. */
typedef struct vlp_held_part {
    int64_t item;
    const char *name; /* NULL for the item's main array */
    vlp_buffer *buffer;
} vlp_held_part;

/* All that the value holds in memory, as vlp_held_part. The list has a reference to each. */
GArray *vlp_held_parts(vlp_value *value);
size_t vlp_result_bytes(const vlp_result *result);
