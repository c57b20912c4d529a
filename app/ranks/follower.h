/* Any rank but the first. It sleeps until it has an order; leader.h lists the messages. */
#pragma once

#include "scene/io/json.h"

void vlp_follower_read(int from, json_t *message);
/* Reports the error, if there is one and an order is open, and waits for the leader to end. */
void vlp_follower_end(const GError *error);

/* Waits for one, which stays open until it is left. NULL once the leader has ended. */
const json_t *vlp_follower_order(void);
/* `error` is NULL, or why it could not do its part. */
void vlp_follower_leave(const GError *error);
/* False, with an error, once the order is over. */
bool vlp_follower_check(GError **error);

/* As those of vlp_peers. */
int64_t vlp_follower_draw(int stage);
void vlp_follower_finish(int64_t item, json_t *outcome);
bool vlp_follower_await(int stage, GError **error);
