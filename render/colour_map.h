#ifndef VLP_RENDER_COLOUR_MAP_H
#define VLP_RENDER_COLOUR_MAP_H

#include <stdint.h>

enum { VLP_COLOUR_STOPS = 9 };
enum { VLP_SPECTRUM, VLP_EMBER, VLP_LAGOON, VLP_GREYS, VLP_COLOUR_MAP_COUNT };

typedef struct vlp_colour_map {
    const char *name;
    uint32_t stops[VLP_COLOUR_STOPS]; /* 0xRRGGBB, evenly spaced */
} vlp_colour_map;

extern const vlp_colour_map VLP_COLOUR_MAPS[VLP_COLOUR_MAP_COUNT];

#endif
