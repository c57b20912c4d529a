#include "tests/abuse/fuzzing/target.h"

#include "scene/io/array/array_file.h"
#include "scene/io/text.h"
#include "tests/abuse/fuzzing/account.h"
#include "tests/abuse/fuzzing/seals.h"
#include "tests/abuse/fuzzing/seeds.h"

#include <unistd.h>

static const fuzz_target OTHER_TARGETS[] = {
    {"ply", {"a.ply"}, .add_seeds = add_ply_seeds},
    {"glb", {"a.glb"}, .add_seeds = add_glb_seeds},
    {"octomap_binvox", {"a.bt"}, .add_seeds = add_octomap_and_binvox_seeds},
    {"vox", {"a.vox"}, .add_seeds = add_vox_seeds},
    {"vlp",
     {"a.vlp", "index.json", "chunk0", "chunk1", "chunk2", "chunk3"},
     .add_seeds = add_vlp_seeds,
     .seal = seal_vlp},
    {"boxm2",
     {"scene.xml", "scene.views.json", "id_0_0_0.bin", "alpha_id_0_0_0.bin",
      "boxm2_mog3_grey_16_id_0_0_0.bin", "boxm2_num_obs_id_0_0_0.bin", "boxm2_own_id_0_0_0.bin"},
     .add_seeds = add_boxm2_seeds},
    {"table", .files = {"a.json"}},
    {"session", {"session.json"}, .account = account_of_session},
    {"result", {"a.result"}, .add_seeds = add_result_seeds, .account = account_of_result},
    {0}};

/* Readers look for photographs up to three folders above their cameras. */
static const char FOLDER[] = "up/up/up/in";

const fuzz_target *fuzz_target_after(const fuzz_target *previous) {
    static const fuzz_target *const tables[] = {PICTURE_TARGETS, VOLUME_TARGETS,
                                                CALIBRATION_TARGETS, VIEW_TARGETS, OTHER_TARGETS};
    bool is_next = !previous;
    for (size_t table = 0; table < G_N_ELEMENTS(tables); table++)
        for (const fuzz_target *target = tables[table]; target->name; target++) {
            if (is_next)
                return target;
            is_next = target == previous;
        }
    return NULL;
}

const fuzz_target *fuzz_target_find(const char *name) {
    for (const fuzz_target *target = NULL; (target = fuzz_target_after(target));)
        if (g_strcmp0(target->name, name) == 0)
            return target;
    return NULL;
}

GPtrArray *fuzz_target_seeds(const fuzz_target *target) {
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autofree char *folder = g_build_filename(TESTS_FOLDER, "abuse/seeds", target->name, NULL);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        g_ptr_array_add(seeds, seed_read(path));
    }
    if (target->add_seeds)
        target->add_seeds(seeds);
    return seeds;
}

static GString *content_from(const char *start, const char *end) {
    const char *next = memmem(start, (size_t)(end - start), "==> ", 4);
    return g_string_new_len(start, (next ? next : end) - start);
}

GString **fuzz_files_split(const fuzz_target *target, const void *input, size_t size) {
    GString **contents = g_new0(GString *, MAX_TARGET_FILES);
    const char *start = size ? input : "", *end = start + size;
    contents[0] =
        target->files[1] ? content_from(start, end) : g_string_new_len(start, end - start);
    if (contents[0]->len == 0 && size > 0)
        g_string_free(g_steal_pointer(&contents[0]), TRUE);
    for (int file = 1; target->files[file]; file++) {
        g_autofree char *heading = g_strdup_printf("==> %s <==\n", target->files[file]);
        const char *found = memmem(start, size, heading, strlen(heading));
        contents[file] = found ? content_from(found + strlen(heading), end) : NULL;
    }
    return contents;
}

void fuzz_files_free(GString **contents) {
    for (int file = 0; file < MAX_TARGET_FILES; file++)
        if (contents[file])
            g_string_free(contents[file], TRUE);
    g_free(contents);
}

static void put_file(const char *name, const GString *content) {
    g_autofree char *path = g_build_filename(FOLDER, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    unlink(path);
    if (content)
        PROMISE(g_mkdir_with_parents(folder, 0700) == 0 &&
                g_file_set_contents_full(path, content->str, (gssize)content->len,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void fuzz_target_prepare(const fuzz_target *target) {
    static const char *const pictures[] = {"0.png",
                                           "1.png",
                                           "f.color.png",
                                           "f.depth.png",
                                           "images/café 2.png",
                                           "masks/0.png",
                                           "site/0.png",
                                           "site/1.png",
                                           "site/2.png",
                                           "results/frame000000.png",
                                           "results/depth000000.png",
                                           "frames/color/0.png",
                                           "frames/depth/0.png"};
    uint16_t samples[6][8] = {{0, 1000, 65535}};
    const vlp_array picture = {samples, vlp_image_shape(8, 6, 1, VLP_U16)};
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    for (size_t index = 0; index < G_N_ELEMENTS(pictures); index++) {
        g_autofree char *path = g_build_filename(FOLDER, pictures[index], NULL);
        PROMISE(vlp_array_write(staging, path, &picture, VLP_IMAGE, NULL));
    }
    PROMISE(vlp_staging_commit(staging, NULL));
    for (const fuzz_target *other = NULL; (other = fuzz_target_after(other));)
        for (const char *const *name = other->files; other != target && *name; name++)
            put_file(*name, NULL);
}

static char *open_file(const fuzz_target *target, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(FOLDER, name, NULL);
    GError *refusal = NULL;
    char *account = (target->account ? target->account : account_of_file)(path, &refusal);
    PROMISE(!account != !refusal);
    if (refusal) {
        /* Only a photograph that the input names can lie elsewhere. */
        PROMISE(strchr(refusal->message, '/'));
        g_propagate_error(error, refusal);
    }
    return account;
}

char *fuzz_target_open(const fuzz_target *target, GString **contents, GError **error) {
    if (target->seal)
        target->seal(contents);
    const char *last = NULL;
    for (int file = 0; target->files[file]; file++) {
        put_file(target->files[file], contents[file]);
        last = contents[file] ? target->files[file] : last;
    }
    /* Naming one of a set's files takes other paths than naming its folder. */
    if (target->is_folder && last)
        g_free(open_file(target, last, NULL));
    return open_file(target, target->is_folder ? target->inner : target->files[0], error);
}

char *fuzz_target_run(const fuzz_target *target, const void *input, size_t size, GError **error) {
    GString **contents = fuzz_files_split(target, input, size);
    char *account = fuzz_target_open(target, contents, error);
    fuzz_files_free(contents);
    return account;
}
