#include "app/ranks/launch.h"

#include "app/host/registry/install_paths.h"

#include <dlfcn.h>
#include <glob.h>

/* mpirun's word comes first, since within Slurm the other describes mpirun's own daemons. */
static guint64 launchers_number(const char *mpiruns, const char *sruns) {
    const char *text = g_getenv(mpiruns);
    if (!text && (g_getenv("PMIX_RANK") || g_getenv("PMI_RANK")))
        text = g_getenv(sruns);
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

bool vlp_launch_is_shared(void) {
    return launchers_number("OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS") > 1;
}

bool vlp_launch_is_first(void) {
    return launchers_number("OMPI_COMM_WORLD_RANK", "SLURM_PROCID") == 0;
}

/* Asking CUDA would fix its list for good. A container has files for only its own GPUs. */
static size_t count_gpus(void) {
    glob_t files = {0};
    const size_t count = glob("/dev/nvidia[0-9]*", 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    globfree(&files);
    return count;
}

/* Plugins and workers each use the first GPU that they see, so the others are hidden. */
void vlp_launch_choose_gpu(void) {
    const guint64 place = launchers_number("OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID");
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    g_auto(GStrv) listed = visible ? g_strsplit(visible, ",", -1) : NULL;
    const size_t count = listed ? g_strv_length(listed) : count_gpus();
    if (count < 2)
        return;
    g_autofree char *number = g_strdup_printf("%zu", (size_t)place % count);
    g_setenv("CUDA_VISIBLE_DEVICES", listed ? listed[place % count] : number, TRUE);
}

const vlp_post *vlp_launch_load_post(GError **error) {
    g_autofree char *path = vlp_home_path("lib/voxloupe/mpi/post.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return VLP_REFUSE_NULL(error, "this build has no MPI; run it as one process, or build it "
                                      "where Open MPI's headers are installed");
    void *module = dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL) ? dlopen(path, RTLD_NOW) : NULL;
    const vlp_post *post = module ? dlsym(module, "VLP_POST") : NULL;
    return post ? post : VLP_REFUSE_NULL(error, "Open MPI cannot be loaded: %s", dlerror());
}
