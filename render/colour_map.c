#include "render/colour_map.h"

#include <math.h>

/* Spectrum shows small steps best. Shore darkens to each side, and the others rise steadily in
 * lightness. */
const vlp_colour_map VLP_COLOUR_MAPS[VLP_COLOUR_MAP_COUNT] = {
    {"Spectrum",
     {0x35206E, 0x4265E0, 0x2BB4EA, 0x2FE6A4, 0x9BF048, 0xECD23A, 0xFA8626, 0xD6360C, 0x820A0A},
     false},
    {"Ember",
     {0x05030F, 0x24104A, 0x55137A, 0x862580, 0xB83877, 0xE45462, 0xFA8860, 0xFDC488, 0xFCFBC2},
     false},
    {"Lagoon",
     {0x3E0A56, 0x462E7C, 0x3A528C, 0x2C728E, 0x22918B, 0x2BAE7E, 0x62C960, 0xB0DC30, 0xFBE628},
     false},
    {"Greys",
     {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9F9F9F, 0xBFBFBF, 0xDFDFDF, 0xFFFFFF},
     false},
    {"Shore",
     {0x2A5CAA, 0x3F86C6, 0x6FB0DA, 0xAED6EA, 0xF7F4EA, 0xFBD9A0, 0xF5AC66, 0xE57A45, 0xC44634},
     true}};

const uint32_t VLP_HEAT[VLP_COLOUR_STOPS] = {0x7020D000, 0x7020D000, 0x9020D030,
                                             0xC420B060, 0xF0207888, 0xFF40409C,
                                             0xFF7020A4, 0xFFA018A8, 0xFFD020A8};

/* The first is rare in photographs. */
const vlp_ink VLP_INKS[VLP_INK_COUNT] = {{"Cyan", 0x40F4FF},
                                         {"Yellow", 0xFFEC40},
                                         {"Magenta", 0xFF48E0},
                                         {"White", 0xFFFFFF},
                                         {"Black", 0x000000}};

void vlp_colour_unpack(uint32_t colour, int count, float *channels) {
    for (int index = 0; index < count; index++)
        channels[index] = (float)(colour >> 8 * (count - 1 - index) & 255) / 255;
}

uint32_t vlp_colour_map_at(int colour_map, float share) {
    const float along = fminf(fmaxf(share, 0), 0.9999F) * (VLP_COLOUR_STOPS - 1);
    const uint32_t *stops = VLP_COLOUR_MAPS[colour_map].stops + (int)along;
    const float part = along - floorf(along);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (uint32_t)lrintf((1 - part) * (float)(stops[0] >> shift & 255) +
                                   part * (float)(stops[1] >> shift & 255))
                  << shift;
    return colour;
}
