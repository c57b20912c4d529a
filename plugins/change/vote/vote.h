/* From each view's own evidence to the probability of change. */
#ifndef CHANGE_VOTE_H
#define CHANGE_VOTE_H

#include "../inquiry.h"
#include "../verdict/plugin_verdict.h"

/* Revises `chances`, and fills `backings`. */
void vote_hold(inquiry *work, vlp_stage stage);

void vote_draw_view(const inquiry *work, vlp_stage stage, verdict one);

#endif
