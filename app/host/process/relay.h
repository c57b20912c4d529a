/* A block of GPU memory that the host and one worker both map, and through which they pass arrays
 * without leaving the GPU. A mapping of GPU memory is always writable, so this is the only one that
 * a worker gets: no faulty kernel can reach the host's arrays. */
#pragma once

#include "app/device/device.h"
#include "app/host/process/channel.h"

enum { VLP_RELAY_BYTES = 64 << 20 };

typedef struct vlp_relay {
    vlp_device *device;
    void *data; /* NULL until it is opened */
} vlp_relay;

/* One end sends while the other receives, a block at a time. They are false if the channel
 * failed. A failure of the device only sets `error`, so that the other end is not left waiting. */
bool vlp_relay_send(const vlp_relay *relay, vlp_channel *channel, const void *from, size_t bytes,
                    GError **error);
/* With NULL for `to`, the array is skipped. */
bool vlp_relay_receive(const vlp_relay *relay, vlp_channel *channel, void *to, size_t bytes,
                       GError **error);
