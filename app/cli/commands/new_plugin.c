/* Writes the folder of a new plugin, from the files in plugins/sdk/template. */
#include "app/cli/commands/commands.h"
#include "app/host/registry/install_paths.h"
#include "scene/io/staging.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { LONGEST_NAME = 64 };

extern const char vlp_template_cpu_cmakelists_txt_in[], vlp_template_cpu_plugin_c[],
    vlp_template_gpu_cmakelists_txt_in[], vlp_template_gpu_filter_h[], vlp_template_gpu_plugin_c[],
    vlp_template_python_plugin_py[];

typedef struct template_file {
    const char *name, *text;
} template_file;

/* The first file of each list holds the algorithm. */
static const template_file CPU_FILES[] = {{"plugin.c", vlp_template_cpu_plugin_c},
                                          {"CMakeLists.txt", vlp_template_cpu_cmakelists_txt_in},
                                          {0}};
static const template_file GPU_FILES[] = {{"filter.h", vlp_template_gpu_filter_h},
                                          {"plugin.c", vlp_template_gpu_plugin_c},
                                          {"CMakeLists.txt", vlp_template_gpu_cmakelists_txt_in},
                                          {0}};

/* CMake's own targets, and the libraries that a plugin links, which a target would hide. */
static const char *const TAKEN_IN_CMAKE[] = {
    "all",  "clean", "codegen", "depend",  "install", "package", "preinstall",
    "test", "dl",    "m",       "pthread", "rt",      NULL};

/* Python's own words, and the names that the template uses. */
static const char *const TAKEN_IN_PYTHON[] = {
    "and",    "as",    "assert", "async",    "await",  "break",   "class",    "continue",
    "def",    "del",   "elif",   "else",     "except", "finally", "for",      "from",
    "global", "if",    "import", "in",       "is",     "lambda",  "nonlocal", "not",
    "or",     "pass",  "raise",  "return",   "try",    "while",   "with",     "yield",
    "np",     "numpy", "typing", "voxloupe", "float",  NULL};

static const vlp_parameter CUDA = {.key = "cuda", .type = VLP_SWITCH, .initial = "off"};
static const vlp_parameter PYTHON = {.key = "python", .type = VLP_SWITCH, .initial = "off"};
static const vlp_parameter OPENCL = {.key = "opencl", .type = VLP_SWITCH, .initial = "off"};

void vlp_new_plugin_help(void) {
    printf("Usage: voxloupe new-plugin NAME [FLAGS]\n\n"
           "Makes the folder NAME with a working image filter, the operation NAME, for you to\n"
           "change. NAME is a lower-case word such as my-filter.\n\n");
    vlp_print_row("--python", "Write it in Python, which needs no compiler");
    vlp_print_row("--cuda", "Write it as a kernel that runs on the CPU and in CUDA");
    vlp_print_row("--opencl", "The same for OpenCL; the two flags combine");
}

static vlp_status do_nothing(G_GNUC_UNUSED vlp_run *run) {
    return VLP_OK;
}

/* Asks the loader, so that its rules for names are written once. */
static bool loader_accepts(const char *name) {
    const vlp_operation operations[] = {{name, "", .run_cpu = do_nothing}, {0}};
    const vlp_plugin plugin = {.abi_version = VLP_ABI_VERSION,
                               .size = sizeof plugin,
                               .operation_size = sizeof(vlp_operation),
                               .port_size = sizeof(vlp_port),
                               .parameter_size = sizeof(vlp_parameter),
                               .name = name,
                               .version = "",
                               .operations = operations};
    g_autoptr(GArray) declarations = vlp_declarations_read(&plugin, NULL);
    return declarations != NULL;
}

static bool check_name(const vlp_registry *registry, const char *name, bool in_python,
                       GError **error) {
    if (strlen(name) > LONGEST_NAME || !loader_accepts(name))
        return VLP_MISUSE(error,
                          "'%s' cannot name an operation: use up to %d lower-case letters, digits "
                          "and hyphens that start with a letter, but not with 'no-', and are not "
                          "a command",
                          name, LONGEST_NAME);
    if (in_python && g_str_has_suffix(name, "-"))
        return VLP_MISUSE(error, "'%s' cannot name an operation in Python: drop its last hyphen",
                          name);
    if (g_strv_contains(in_python ? TAKEN_IN_PYTHON : TAKEN_IN_CMAKE, name))
        return VLP_MISUSE(error, "'%s' means something else to %s; try 'my-%s'", name,
                          in_python ? "Python" : "CMake", name);
    const vlp_declaration *namesake = vlp_registry_find(registry, name);
    return !namesake || VLP_MISUSE(error, "'%s' is already an operation of %s; try 'my-%s'", name,
                                   namesake->file, name);
}

static char *function_name(const char *name) {
    return g_strdelimit(g_strdup(name), "-", '_');
}

static GString *fill_in(const char *template, const char *name, const char *components) {
    g_autofree char *version = g_strndup(VLP_VERSION, strrchr(VLP_VERSION, '.') - VLP_VERSION);
    g_autofree char *folder = vlp_home_path("lib/cmake/Voxloupe");
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (const char *letter = folder; *letter; letter++)
        g_string_append_printf(quoted, "%s%c", strchr("\\\"$", *letter) ? "\\" : "", *letter);
    GString *text = g_string_new(template);
    g_autofree char *function = function_name(name);
    g_string_replace(text, "@NAME@", name, 0);
    g_string_replace(text, "IDENTIFIER", function, 0);
    g_string_replace(text, "@VERSION@", version, 0);
    g_string_replace(text, "@COMPONENTS@", components, 0);
    /* Last, so that nothing in the path is taken for a field. */
    g_string_replace(text, "@PACKAGE@", quoted->str, 0);
    return text;
}

static bool write_files(const template_file *files, const char *name, const char *components,
                        GError **error) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    for (const template_file *file = files; file->name; file++) {
        g_autofree char *path = g_build_filename(name, file->name, NULL);
        g_autoptr(GString) text = fill_in(file->text, name, components);
        if (!vlp_staging_write_bytes(staging, path, text->str, text->len, error))
            return false;
    }
    return vlp_staging_commit(staging, error);
}

/* The word by which a shell starts this very program. */
static char *program_word(void) {
    g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *found = g_find_program_in_path("voxloupe");
    g_autofree char *real = found ? realpath(found, NULL) : NULL;
    return !own || g_strcmp0(own, real) == 0 ? g_strdup("voxloupe") : g_shell_quote(own);
}

static void print_next_steps(const char *name, const char *algorithm) {
    g_autofree char *program = program_word();
    printf("The filter is in %s/%s. Build it, test it and see it on an image:\n\n"
           "  cd %s\n"
           "  cmake -S . -B build && cmake --build build\n"
           "  ctest --test-dir build --output-on-failure\n"
           "  export VOXLOUPE_PLUGIN_PATH=\"$PWD/build\"\n"
           "  %s IMAGE --run %s\n",
           name, algorithm, name, program, name);
}

static void print_python_steps(const char *name) {
    g_autofree char *program = program_word();
    printf("The filter is in %s/%s.py. Test it, and see it on an image:\n\n"
           "  %s check-plugin %s/%s.py\n"
           "  export VOXLOUPE_PLUGIN_PATH=\"$PWD/%s\"\n"
           "  %s IMAGE --run %s\n",
           name, name, program, name, name, name, program, name);
}

bool vlp_new_plugin_command(const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(0);
    vlp_setting cuda = {1, .numbers = {0}}, opencl = {1, .numbers = {0}};
    vlp_setting python = {1, .numbers = {0}};
    const char *name = NULL;
    if (!vlp_words_read(words, &name, 1,
                        (vlp_option[]){{&CUDA, &cuda}, {&OPENCL, &opencl}, {&PYTHON, &python}, {0}},
                        &common, error))
        return false;
    if (!name)
        return VLP_MISUSE(error, "name the plugin, as in 'voxloupe new-plugin my-filter'");
    const bool in_python = python.numbers[0] != 0;
    if (!check_name(registry, name, in_python, error))
        return false;

    static const char *const backends[2][2] = {{"", "OpenCL"}, {"CUDA", "CUDA OpenCL"}};
    const char *components = backends[cuda.numbers[0] != 0][opencl.numbers[0] != 0];
    if (in_python && components[0])
        return VLP_MISUSE(error, "--python goes with no other flag; such a plugin reaches the GPU "
                                 "through PyTorch or CuPy");
    g_autofree char *script = g_strconcat(name, ".py", NULL);
    const template_file python_files[] = {{script, vlp_template_python_plugin_py}, {0}};
    const template_file *files = in_python ? python_files : components[0] ? GPU_FILES : CPU_FILES;
    if (g_mkdir(name, 0777) != 0)
        return errno == EEXIST
                   ? VLP_REFUSE(error, "%s: it exists already; choose another name", name)
                   : VLP_REFUSE(error, "%s: cannot be made: %s", name, g_strerror(errno));
    if (!write_files(files, name, components, error)) {
        g_rmdir(name);
        return false;
    }
    if (in_python)
        print_python_steps(name);
    else
        print_next_steps(name, files[0].name);
    return true;
}
