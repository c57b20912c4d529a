/* The messages between the host and a worker, over a stream socket. Both ends are the same build,
 * so structs travel as they are. A channel serves one thread at a time. */
#pragma once

#include "scene/error.h"

#include <voxloupe/data.h>

/* The descriptor that a worker finds its end at. */
enum { VLP_WORKER_SOCKET = 3 };
enum { VLP_CHANNEL_WAIT_MS = 50 };

typedef enum vlp_message_type {
    /* From the host. */
    VLP_MESSAGE_RUN, /* `port` names the operation, and the body starts with a vlp_run_request */
    VLP_MESSAGE_QUIT,
    VLP_MESSAGE_ANSWER, /* to each call below; `number` is its result, or whether it has one */
    /* From the worker. */
    VLP_MESSAGE_HELLO, /* the body is the plugin's description, or `port` says why there is none */
    VLP_MESSAGE_DONE,  /* the body is a vlp_run_result */
    /* The worker's calls. Those named as in vlp_host take the same arguments. */
    VLP_CALL_NUMBER,
    VLP_CALL_INPUT, /* gives the vlp_input, and then its name and parts, each ending with 0 */
    VLP_CALL_CAMERA,
    VLP_CALL_BLOCK,
    VLP_CALL_VIEW_NAME,
    VLP_CALL_CALIBRATION, /* gives a vlp_flat_calibration */
    VLP_CALL_HAS,
    VLP_CALL_WANTED,
    VLP_CALL_RELAY, /* gives its vlp_memory_handle */
    VLP_CALL_READ,
    VLP_CALL_RELEASE, /* of a mapped array, by the `number` of the answer that gave it */
    VLP_CALL_WRITE,   /* only declares the part */
    VLP_CALL_DELIVER, /* its content, unless it is mapped */
    VLP_CALL_HAND_OVER,
    VLP_CALL_ADD_BLOCK,
    VLP_CALL_KEEP,
    VLP_CALL_KEPT,
    VLP_CALL_PROGRESS,
    VLP_CALL_REPORT,
    VLP_CALL_FAULT, /* an error that the worker found, not one that the plugin reported */
    VLP_CALL_METRIC,
    VLP_CALL_TALLY,
    VLP_CALL_PLACEMENT,
    VLP_CALL_PLACE,
    VLP_CALL_READ_PHOTOGRAPHS, /* `number` is `least_side`; each item of the body is answered */
    VLP_CALL_ADD_VIEW,
    VLP_CALL_SHARE_FRAME,
    VLP_CALL_PREVIEW,       /* the body, if any, is `number` cameras, then points, then colours */
    VLP_CALL_BEGIN_INTERIM, /* this and the next two are those of voxloupe/interim.h */
    VLP_CALL_END_INTERIM,
    VLP_CALL_SHOULD_FINISH,
    VLP_CALL_BEGIN_STAGE, /* this and the next three are those of voxloupe/items.h */
    VLP_CALL_NEXT_ITEM,
    VLP_CALL_FINISH_ITEM,
    VLP_CALL_NOTE,
    VLP_MESSAGE_TYPE_COUNT
} vlp_message_type;

/* How an array crosses. */
typedef enum vlp_route {
    VLP_BY_SOCKET,  /* as the message's body */
    VLP_BY_MAPPING, /* as shared memory, whose descriptor comes with the message */
    VLP_BY_RELAY    /* on the GPU, after the message; see relay.h */
} vlp_route;

/* What the host's limit still allows. */
typedef struct vlp_memory_left {
    size_t on_cpu, on_backend;
} vlp_memory_left;

typedef struct vlp_message {
    vlp_message_type type;
    const char *port, *part; /* any two texts; each may be NULL */
    int64_t number;
    double real;
    vlp_shape shape;
    const void *body; /* a receiver takes it with vlp_channel_read instead */
    size_t size;
    vlp_route route;
    const int *descriptor; /* or NULL; a receiver takes it with vlp_channel_take_descriptor */
    vlp_memory_left left;  /* in every message of the host's during a run */
} vlp_message;

typedef struct vlp_channel {
    int socket;
    /* If set, called each time that the other end has kept this one waiting for
     * VLP_CHANNEL_WAIT_MS. False gives up, and the channel is then of no more use. */
    bool (*keeps_waiting)(void *listener);
    void *listener;
    char *texts[2]; /* of the last message received */
    size_t unread;  /* of its body */
    bool has_descriptor;
    int descriptor;
    gint64 sleeps_until_us; /* until when no wait is spent awake */
} vlp_channel;

/* Each is false once the other end has gone, has sent nonsense, or was given up. */
bool vlp_channel_send(vlp_channel *channel, const vlp_message *message);
/* Its texts last until the next is received, which also skips what is left of its body. */
bool vlp_channel_receive(vlp_channel *channel, vlp_message *message);
bool vlp_channel_read(vlp_channel *channel, void *to, size_t size);
/* The rest of a body that is no array, or NULL. */
GBytes *vlp_channel_read_rest(vlp_channel *channel);
/* The one that came with the last message, for the caller to close, or -1. */
int vlp_channel_take_descriptor(vlp_channel *channel);
/* Between messages, these let the two ends take turns at something that they share. */
bool vlp_channel_pass_turn(vlp_channel *channel);
bool vlp_channel_await_turn(vlp_channel *channel);
/* Leaves the socket open. */
void vlp_channel_clear(vlp_channel *channel);
