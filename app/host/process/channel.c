#include "app/host/process/channel.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LONGEST_TEXT = 1 << 24, LONGEST_REST = 1 << 28, AWAKE_US = 500, REST_FACTOR = 50 };

typedef struct envelope {
    int64_t stamp; /* tells a message from what a plugin wrote to the socket by mistake */
    int64_t type, number, route;
    vlp_memory_left left;
    double real;
    vlp_shape shape;
    size_t text_sizes[2]; /* with the closing 0, so 0 stands for NULL */
    size_t size;
} envelope;

/* It also differs where the program was replaced by another version while it ran. */
static int64_t stamp(void) {
    return (int64_t)g_str_hash(VLP_VERSION) * VLP_MESSAGE_TYPE_COUNT + (int64_t)sizeof(envelope);
}

/* A run makes a dozen calls or more, and waking a process for each answer takes longer than a GPU
 * does for the work. So a short wait is spent awake. On busy cores that loses a whole turn, and
 * waits are then slept through for long enough to make the loss small. */
static bool await_awake(vlp_channel *channel, struct pollfd *watched) {
    const gint64 start = g_get_monotonic_time();
    for (gint64 now = start; now >= channel->sleeps_until_us && now < start + AWAKE_US;) {
        if (poll(watched, 1, 0) > 0)
            return true;
        const gint64 before = now;
        sched_yield();
        now = g_get_monotonic_time();
        if (now - before > AWAKE_US)
            channel->sleeps_until_us = now + MIN(REST_FACTOR * (now - before), G_USEC_PER_SEC);
    }
    return false;
}

static bool await(vlp_channel *channel, short event) {
    struct pollfd watched = {channel->socket, event, 0};
    if (await_awake(channel, &watched))
        return true;
    return poll(&watched, 1, channel->keeps_waiting ? VLP_CHANNEL_WAIT_MS : -1) > 0 ||
           !channel->keeps_waiting || channel->keeps_waiting(channel->listener);
}

typedef union attachment {
    struct cmsghdr head;
    char bytes[CMSG_SPACE(sizeof(int))];
} attachment;

static ssize_t send_some(const vlp_channel *channel, struct iovec bytes, const int *descriptor) {
    attachment attached = {.bytes = {0}};
    attached.head = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    if (descriptor)
        memcpy(CMSG_DATA(&attached.head), descriptor, sizeof *descriptor);
    const struct msghdr packet = {.msg_iov = &bytes,
                                  .msg_iovlen = 1,
                                  .msg_control = descriptor ? &attached : NULL,
                                  .msg_controllen = descriptor ? sizeof attached : 0};
    return sendmsg(channel->socket, &packet, MSG_DONTWAIT | MSG_NOSIGNAL);
}

int vlp_channel_take_descriptor(vlp_channel *channel) {
    const int descriptor = channel->has_descriptor ? channel->descriptor : -1;
    channel->has_descriptor = false;
    return descriptor;
}

static void drop_descriptor(vlp_channel *channel) {
    if (channel->has_descriptor)
        close(vlp_channel_take_descriptor(channel));
}

static ssize_t receive_some(vlp_channel *channel, struct iovec bytes) {
    attachment attached;
    struct msghdr packet = {.msg_iov = &bytes,
                            .msg_iovlen = 1,
                            .msg_control = &attached,
                            .msg_controllen = CMSG_LEN(sizeof(int))};
    const ssize_t moved = recvmsg(channel->socket, &packet, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (moved > 0 && CMSG_FIRSTHDR(&packet) && attached.head.cmsg_type == SCM_RIGHTS) {
        drop_descriptor(channel);
        memcpy(&channel->descriptor, CMSG_DATA(&attached.head), sizeof(int));
        channel->has_descriptor = true;
    }
    return moved;
}

/* A descriptor to send goes with the first byte. */
static bool transfer_with(vlp_channel *channel, short direction, void *bytes, size_t size,
                          const int *descriptor) {
    for (char *next = bytes; size;) {
        const struct iovec rest = {next, size};
        const ssize_t moved = direction == POLLIN ? receive_some(channel, rest)
                                                  : send_some(channel, rest, descriptor);
        if (moved > 0) {
            next += moved;
            size -= (size_t)moved;
            descriptor = NULL;
        } else if (moved == 0 || errno != EAGAIN || !await(channel, direction)) {
            return false;
        }
    }
    return true;
}

static bool transfer(vlp_channel *channel, short direction, void *bytes, size_t size) {
    return transfer_with(channel, direction, bytes, size, NULL);
}

bool vlp_channel_pass_turn(vlp_channel *channel) {
    return transfer(channel, POLLOUT, &(int64_t){stamp()}, sizeof(int64_t));
}

bool vlp_channel_await_turn(vlp_channel *channel) {
    int64_t token = 0;
    return transfer(channel, POLLIN, &token, sizeof token) && token == stamp();
}

bool vlp_channel_send(vlp_channel *channel, const vlp_message *message) {
    const char *texts[2] = {message->port, message->part};
    /* A shape ends in padding, which no initialiser or assignment is bound to set. */
    envelope head;
    memset(&head, 0, sizeof head);
    head.stamp = stamp();
    head.type = message->type;
    head.number = message->number;
    head.route = message->route;
    head.left = message->left;
    head.real = message->real;
    memcpy(&head.shape, &message->shape, offsetof(vlp_shape, type) + sizeof message->shape.type);
    head.size = message->size;
    for (int index = 0; index < 2; index++)
        head.text_sizes[index] = texts[index] ? strlen(texts[index]) + 1 : 0;
    return transfer_with(channel, POLLOUT, &head, sizeof head, message->descriptor) &&
           transfer(channel, POLLOUT, (void *)texts[0], head.text_sizes[0]) &&
           transfer(channel, POLLOUT, (void *)texts[1], head.text_sizes[1]) &&
           transfer(channel, POLLOUT, (void *)message->body, message->size);
}

bool vlp_channel_read(vlp_channel *channel, void *to, size_t size) {
    if (size > channel->unread)
        return false;
    channel->unread -= size;
    return transfer(channel, POLLIN, to, size);
}

GBytes *vlp_channel_read_rest(vlp_channel *channel) {
    const size_t size = channel->unread;
    g_autofree void *bytes = size <= LONGEST_REST ? g_malloc(size + 1) : NULL;
    return bytes && vlp_channel_read(channel, bytes, size)
               ? g_bytes_new_take(g_steal_pointer(&bytes), size)
               : NULL;
}

static bool receive_text(vlp_channel *channel, size_t size, char **text) {
    g_free(*text);
    *text = size && size <= LONGEST_TEXT ? g_malloc0(size + 1) : NULL;
    return size <= LONGEST_TEXT && transfer(channel, POLLIN, *text, size);
}

bool vlp_channel_receive(vlp_channel *channel, vlp_message *message) {
    for (char skipped[1 << 14]; channel->unread;)
        if (!vlp_channel_read(channel, skipped, MIN(channel->unread, sizeof skipped)))
            return false;
    drop_descriptor(channel);
    envelope head;
    if (!transfer(channel, POLLIN, &head, sizeof head) || head.stamp != stamp() || head.type < 0 ||
        head.type >= VLP_MESSAGE_TYPE_COUNT ||
        !receive_text(channel, head.text_sizes[0], &channel->texts[0]) ||
        !receive_text(channel, head.text_sizes[1], &channel->texts[1]))
        return false;
    *message = (vlp_message){(vlp_message_type)head.type,
                             channel->texts[0],
                             channel->texts[1],
                             head.number,
                             head.real,
                             head.shape,
                             NULL,
                             head.size,
                             (vlp_route)head.route,
                             .left = head.left};
    channel->unread = head.size;
    return true;
}

void vlp_channel_clear(vlp_channel *channel) {
    drop_descriptor(channel);
    g_free(channel->texts[0]);
    g_free(channel->texts[1]);
}
