/* A descriptor is a vector of whole numbers with a fixed length, so the nearest of them is the one
 * with the greatest dot product. Each is stored in a byte, with DESCRIPTOR_ZERO added. */
#pragma once

#include <voxloupe/kernel/portable.h>

enum {
    DESCRIPTOR_SIZE = 64,
    DESCRIPTOR_ZERO = 128,
    DESCRIPTOR_NORM = 128,
    /* Two products of a stored byte and a number then add up within 16 bits, as AVX2 needs. */
    DESCRIPTOR_MOST = 79
};

/* It scales the vector in place, and again if an element was cut. */
VLP_FUNCTION void descriptor_store(float *vector, VLP_GLOBAL uint8_t *stored) {
    for (int pass = 0, cut = 1; cut && pass < 4; pass++) {
        float square = 1e-30F;
        for (int index = 0; index < DESCRIPTOR_SIZE; index++)
            square += vector[index] * vector[index];
        const float gain = DESCRIPTOR_NORM / vlp_sqrt(square);
        cut = 0;
        for (int index = 0; index < DESCRIPTOR_SIZE; index++) {
            const float scaled = gain * vector[index];
            cut |= vlp_abs(scaled) > DESCRIPTOR_MOST;
            vector[index] = vlp_minf(vlp_maxf(scaled, -DESCRIPTOR_MOST), DESCRIPTOR_MOST);
        }
    }
    for (int index = 0; index < DESCRIPTOR_SIZE; index++)
        stored[index] = (uint8_t)(int)(vector[index] + (DESCRIPTOR_ZERO + 0.5F));
}
