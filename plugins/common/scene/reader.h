/* Reads the blocks of a scene input, as many at a time as the caller holds:
 *
 *     const scene_reader scene = scene_reader_open(machine, "scene");
 *     for (int item = 0; item < scene.count; item++) {
 *         const scene_block block = scene_read_block(&scene, item, SCENE_TREES | SCENE_ALPHA);
 *         if (vlp_machine_works(machine))
 *             ...
 *         scene_release_block(&scene, &block);
 *     } */
#pragma once

#include "block.h"

#include <voxloupe/machine.h>

/* The parts of a block, by what they mean. */
enum {
    SCENE_TREES = 1 << 0,
    SCENE_ALPHA = 1 << 1,
    SCENE_COLOURS = 1 << 2,
    SCENE_WEIGHTS = 1 << 3,
    SCENE_SLOPES = 1 << 4,
    SCENE_CELLS = SCENE_ALPHA | SCENE_COLOURS | SCENE_WEIGHTS
};

typedef struct scene_reader {
    vlp_machine *machine;
    const char *port;
    const char *name; /* of the file or layer, for messages */
    int count;        /* of blocks */
    /* The parts that SCENE_COLOURS and SCENE_WEIGHTS stand for, or NULL if the scene has none. */
    const char *colour_part, *weights_part;
    vlp_appearance appearance;
    size_t record_bytes;         /* of one cell in `colour_part` */
    bool is_learned, has_slopes; /* it has the parts of voxloupe/kernel/radiance.h */
    /* It is learned or has a background, and so its dense cells with no observations are guesses.
     */
    bool has_guesses;
} scene_reader;

/* The input must be present. This reads no part, and cannot fail. */
scene_reader scene_reader_open(vlp_machine *machine, const char *port);
const vlp_block *scene_geometry(const scene_reader *scene, int item);
/* Sets `box` to the scene's least corner and then its greatest. */
void scene_bounds(const scene_reader *scene, double box[6]);
/* Narrows such a box to a scene's observed surfaces, and gives the edge of their usual
 * leaf. Gives 0 and leaves the box for a scene that does not say where they are. */
double scene_narrow_to_observed(const scene_reader *scene, double box[6]);
/* The edge of the smallest cell to which any tree may be refined; infinite with no blocks. */
double scene_finest_edge(const scene_reader *scene);

/* `parts` is a set of the flags above. A failure is left in the machine's status. */
scene_block scene_read_block(const scene_reader *scene, int item, int parts);
void scene_release_block(const scene_reader *scene, const scene_block *block);
