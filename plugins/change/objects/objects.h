/* Joins the views' regions into things in space. */
#pragma once

#include "regions.h"

thing_list objects_find(const change_state *work, vlp_stage stage, float threshold);
