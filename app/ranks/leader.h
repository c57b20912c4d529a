/* The first rank runs the command as it would alone, and gives the others orders.
 *
 *     "order"    leader to all: take part in this
 *     "draw"     follower: an item of this stage? The "answer" has one, or -1
 *     "done"     follower: the outcome of an item
 *     "await"    follower: "answer" once all of this stage's items are finished
 *     "dismiss"  leader to all: that order is over
 *     "left"     follower: I have stopped work on it, perhaps with this error
 *     "end"      leader to all, and then each in reply: no more messages follow
 */
#pragma once

#include "app/host/items/deck.h"

void vlp_leader_start(int ranks);
void vlp_leader_read(int from, json_t *message);
void vlp_leader_end(void);

/* The followers may draw from this deck, and all earlier stages are finished. */
void vlp_leader_offer(int stage, vlp_deck *deck);
/* Gives the order, which it takes over, once all have left the last one. */
void vlp_leader_summon(json_t *order);
bool vlp_leader_has_summoned(void);
/* Waits until each has asked for an item, or has left. */
void vlp_leader_muster(void);
/* False, with its error, once a follower has failed. */
bool vlp_leader_check(GError **error);
/* Ends any order, and gives a list of how many items each rank did. */
json_t *vlp_leader_dismiss(int64_t own_items);
