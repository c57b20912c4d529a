/* The plugin's memory on any backend. In a trial it starts full of the filler and has a margin
 * after its end, which shows what the plugin left out or overran. A failure is the run's error. */
#pragma once

#include "app/worker/client.h"

typedef enum vlp_use { VLP_FOR_READING, VLP_FOR_OUTPUT, VLP_FOR_SCRATCH } vlp_use;

/* Memory that the plugin was given. */
typedef struct vlp_client_buffer {
    vlp_array array;
    vlp_backend where;
    vlp_use use;
    char *port, *part; /* each may be NULL */
    int64_t item;
    vlp_route route;
    int64_t loan;       /* what the host knows a mapped input by */
    bool is_detached;   /* its memory is no longer the run's to give back */
    bool is_interim;    /* as an output */
    bool outlives_item; /* it was there before the open item */
    char *key;          /* in `named`, or NULL */
    int count;          /* of the reads that have not been released */
    char *checksum;     /* in a trial, of what is for reading */
} vlp_client_buffer;

/* Takes the shape, backend, use, names and route of `wanted`. One that comes by mapping maps what
 * the last answer brought. */
vlp_client_buffer *vlp_client_buffer_new(vlp_client *client, vlp_client_buffer wanted);
/* Lets `visit` fill the buffer or look at it, through memory on the CPU. */
typedef void (*vlp_visit)(vlp_client *client, vlp_client_buffer *buffer, void *data, void *user);
bool vlp_client_buffer_fill(vlp_client *client, vlp_client_buffer *buffer, vlp_visit visit,
                            void *user);
bool vlp_client_buffer_read(vlp_client *client, vlp_client_buffer *buffer, vlp_visit visit,
                            void *user);
/* In a trial, this is when misuse of it is found. */
void vlp_client_buffer_end(vlp_client *client, vlp_client_buffer *buffer);
