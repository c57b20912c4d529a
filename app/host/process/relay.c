#include "app/host/process/relay.h"

static void copy(const vlp_relay *relay, void *to, const void *from, size_t left, GError **error) {
    relay->device->copy(relay->device, to, from, MIN(left, (size_t)VLP_RELAY_BYTES),
                        error && !*error ? error : NULL);
}

bool vlp_relay_send(const vlp_relay *relay, vlp_channel *channel, const void *from, size_t bytes,
                    GError **error) {
    for (size_t done = 0; done < bytes; done += VLP_RELAY_BYTES) {
        copy(relay, relay->data, (const char *)from + done, bytes - done, error);
        if (!vlp_channel_pass_turn(channel) || !vlp_channel_await_turn(channel))
            return false;
    }
    return true;
}

bool vlp_relay_receive(const vlp_relay *relay, vlp_channel *channel, void *to, size_t bytes,
                       GError **error) {
    for (size_t done = 0; done < bytes; done += VLP_RELAY_BYTES) {
        if (!vlp_channel_await_turn(channel))
            return false;
        if (to)
            copy(relay, (char *)to + done, relay->data, bytes - done, error);
        if (!vlp_channel_pass_turn(channel))
            return false;
    }
    return true;
}
