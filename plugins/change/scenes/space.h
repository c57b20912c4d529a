/* What a packed scene says of points and lines, on the CPU. */
#pragma once

#include "../prediction/scene.h"

typedef struct space {
    packed_scene scene;
    vlp_vec shift; /* from the origin that the scenes share to this one's own */
} space;

typedef enum occupancy { UNSEEN, FREE, SOLID } occupancy;

occupancy space_at(const space *in, vlp_vec point);

/* What a line meets. */
typedef struct sounding {
    float hit;    /* where half of the light has stopped; infinite if it never has */
    float unseen; /* how much of the way there was never observed */
    float edge;   /* of the leaf that it hit */
    vlp_vec tone; /* and its colour */
} sounding;

sounding space_sound(const space *in, vlp_vec from, vlp_vec along, float length);

/* How far along a line observed free space starts; infinite if it does not. */
float space_way_out(const space *in, vlp_vec from, vlp_vec along, float length);

/* Whether a leaf of this edge stops enough light to be part of a surface. */
static inline bool is_solid(float density, float edge) {
    return density * edge > 0.3F;
}
