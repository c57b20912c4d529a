/* Writes a scene's cube map, with the directions that no ray reached filled in from the others. */
#pragma once

#include <voxloupe/kernel/vector.h>
#include <voxloupe/machine.h>

typedef struct background_texel {
    vlp_vec colour;
    float trust; /* from 0 to 1 */
} background_texel;

/* `texels` are on the CPU, in the order of voxloupe/kernel/radiance.h. */
void background_write(vlp_machine *machine, int side, const background_texel *texels);
