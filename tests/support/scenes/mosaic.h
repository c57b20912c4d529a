/* What the suites of items share: the plugin `mosaic`, and the scene that it must make. */
#pragma once

#include "scene/io/octree/scene_file.h"
#include "tests/support/program.h"

#include <glib/gstdio.h>

#define TILING BUILD_FOLDER "/tests/host/tiling"
#define MOSAIC "mosaic grey.png -o out.vlp"
#define WORK "out.vlp.work"

static inline void write_grey(const char *path, uint8_t level) {
    uint8_t pixels[16 * 16];
    memset(pixels, level, sizeof pixels);
    write_array(path, &(vlp_array){pixels, vlp_image_shape(16, 16, 1, VLP_U8)}, VLP_IMAGE);
}

/* The overview's block comes first, and then two for each tile but the third. */
static inline void assert_mosaic(const char *path, size_t tiles, float level) {
    g_autoptr(vlp_scene) scene = NULL;
    SUCCEEDS(scene = vlp_scene_read(path, SIZE_MAX, &error));
    assert_int_equal(scene->blocks->len, 2 * tiles - 1);
    assert_true(vlp_scene_has_whole_part(scene, "motto"));
    for (size_t block = 1; block < scene->blocks->len; block++) {
        const size_t tile = (block - 1) / 2 + (block > 4);
        g_auto(vlp_array) alpha = {0};
        SUCCEEDS(scene->read_part(scene, block, "alpha", SIZE_MAX, &alpha, &error));
        NEAR(vlp_scene_block_at(scene, block)->geometry.origin[1], tile, 0);
        NEAR(*(const float *)alpha.data, level + (float)tile, 0);
    }
}

/* Starts the command, and returns once it has reached that tile. It stays until `wait-TILE` goes.
 */
static inline process start_until_tile(const char *arguments, int tile) {
    g_autofree char *mark = g_strdup_printf("wait-%d", tile),
                    *words = g_strdup_printf("tile %d waits", tile);
    write_text(mark, "");
    const process running = program_start(arguments);
    process_await(&running, words);
    return running;
}
