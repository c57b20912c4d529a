/* Meshes and scenes, byte by byte. */
#include "tests/abuse/fuzzing/seeds.h"

#include <string.h>

void add_ply_seeds(GPtrArray *seeds) {
    GString *mesh = g_string_new("ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
                                 "property float x\nproperty float y\nproperty float z\n"
                                 "property ushort r\nproperty ushort g\nproperty ushort b\n"
                                 "element face 1\nproperty list uchar int vertex_index\n"
                                 "end_header\n");
    for (int vertex = 0; vertex < 3; vertex++)
        put(mesh, "fffhhh", 1.0 * vertex, 1.0 * vertex * vertex, 0.5, 300, 2, 65535);
    add_seed(seeds, put(mesh, "biiii", 4, 0, 1, 2, 1));
    add_seed(seeds, put(g_string_new("ply\nformat binary_big_endian 1.0\nelement vertex 1\n"
                                     "property double x\nproperty int64 y\nproperty char z\n"
                                     "element tristrips 0\nend_header\n"),
                        "qqb", 0xF03F, 0, -3));
}

void add_glb_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, seed_read(TESTS_FOLDER "/samples/textured.glb"));
}

void add_octomap_and_binvox_seeds(GPtrArray *seeds) {
    GString *map =
        g_string_new("# Octomap OcTree binary file\nid OcTree\nsize 34\nres 0.1\ndata\n");
    /* Down the first child of each node, beside a free one, to two occupied voxels. */
    for (int level = 0; level < 15; level++)
        put(map, "h", 3 | 1 << 2);
    add_seed(seeds, put(map, "h", 2 | 1 << 2 | 2 << 14));
    add_seed(seeds, put(g_string_new("#binvox 1\ndim 9 2 3\ntranslate 1 -2 0.5\nscale 4.5\ndata\n"),
                        "bbbbbb", 0, 20, 1, 30, 0, 4));
}

void add_vox_seeds(GPtrArray *seeds) {
    g_autoptr(GString) chunks = g_string_new(NULL);
    put_vox_chunk(chunks, "SIZE", "iii", 3, 2, 9);
    put_vox_chunk(chunks, "XYZI", "iii", 2, 0x01000000, 0x02080102);
    add_seed(seeds, vox_file_of(chunks));
    put_vox_chunk(chunks, "nGRP", "iiiiii", 0, 0, 3, 1, 2, 3);
    put_vox_chunk(chunks, "nTRN", "iiiiiiissss", 1, 0, 3, -1, 0, 1, 2, "_r", "17", "_t", "9 -2 3");
    put_vox_chunk(chunks, "nTRN", "iiiiiii", 2, 0, 3, -1, 7, 2, 0);
    put_vox_chunk(chunks, "nSHP", "iiiii", 3, 0, 1, 0, 0);
    put_vox_chunk(chunks, "LAYR", "iissi", 7, 1, "_hidden", "1", -1);
    add_seed(seeds, vox_file_of(chunks));
    g_autofree char *palette = g_strnfill(1024, 'a');
    put_vox_chunk(chunks, "RGBA", "t", palette);
    add_seed(seeds, vox_file_of(chunks));
}

static GString *seed_text(const char *name) {
    g_autofree char *path = g_build_filename(TESTS_FOLDER, "abuse/seeds", name, NULL);
    g_autoptr(GBytes) text = seed_read(path);
    return g_string_new_len(g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
}

/* The file of a part for a split tree and a leaf, which have ten cells between them. */
static GString *put_cells(GString *files, const char *name, size_t record_bytes) {
    g_autofree char *records = g_strnfill(10 * record_bytes, '<');
    return put(files, "tttt", "==> ", name, " <==\n", records);
}

void add_vlp_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, seed_read(TESTS_FOLDER "/samples/version1.vlp"));
    g_ptr_array_add(seeds, seed_read(TESTS_FOLDER "/samples/learned.vlp"));
    g_autoptr(GString) index = seed_text("vlp-index.json");
    GString *files = put(g_string_new("==> index.json <==\n"), "t", index->str);
    /* By planes, so the first tree's sixth byte, with the root's bit, is the eleventh. */
    put(files, "tqqqq", "==> chunk0 <==\n", 0, 1 << 16, 0, 0);
    put_cells(files, "chunk1", 2);
    put_cells(files, "chunk2", 2);
    add_seed(seeds, put_cells(files, "chunk3", 6));
}

void add_boxm2_seeds(GPtrArray *seeds) {
    for (int version = 1; version <= 2; version++) {
        GString *files = put(seed_text("boxm2/fresh"), "t", "==> id_0_0_0.bin <==\n");
        if (version == 1)
            put(files, "qqqdddiiii", 0, 0, 0, 0.5, 0.5, 0.5, 2, 1, 1, 0);
        put(files, "qhih", 1, 0, version == 1 ? 1 : 0, 0);
        put(files, "qhih", 0, 0, version == 1 ? 0 : 9, 0);
        put_cells(files, "alpha_id_0_0_0.bin", 4);
        put_cells(files, "boxm2_mog3_grey_16_id_0_0_0.bin", 16);
        put_cells(files, "boxm2_num_obs_id_0_0_0.bin", 8);
        add_seed(seeds, put_cells(files, "boxm2_own_id_0_0_0.bin", 1));
    }
}

void add_result_seeds(GPtrArray *seeds) {
    g_ptr_array_add(seeds, seed_read(TESTS_FOLDER "/samples/version1.result"));
}
