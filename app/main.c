/* Picks the command, and turns its error into a message and a status. */
#include "app/cli/commands/commands.h"
#include "app/device/allowance.h"
#include "app/ranks/follower.h"
#include "app/ranks/ranks.h"
#include "scene/io/text.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2 };

typedef struct command {
    const char *name, *summary;
    bool (*run)(const vlp_registry *registry, char **words, GError **error);
    void (*help)(void);
} command;

static const command COMMANDS[] = {
    {"view", "Open scenes, views and images in the viewer", vlp_view_command, vlp_view_help},
    {"demo", "Generate a little town and open it", vlp_demo_command, vlp_demo_help},
    {"info", "Summarise a file", vlp_info_command, vlp_info_help},
    {"convert", "Rewrite a file in another format", vlp_convert_command, vlp_convert_help},
    {"run", "Run the steps of a saved session", vlp_run_command, vlp_run_help},
    {"plugins", "List the operations and backends", vlp_plugins_command, vlp_plugins_help},
    {"new-plugin", "Start a plugin of your own", vlp_new_plugin_command, vlp_new_plugin_help},
    {"check-plugin", "Try a plugin for the usual faults", vlp_check_plugin_command,
     vlp_check_plugin_help}};

static const command *command_find(const char *name) {
    for (size_t index = 0; index < G_N_ELEMENTS(COMMANDS); index++)
        if (strcmp(COMMANDS[index].name, name) == 0)
            return &COMMANDS[index];
    return NULL;
}

static void print_overview(const vlp_registry *registry) {
    printf("Voxloupe, a 3D reconstruction workbench\n\n"
           "Usage: voxloupe [FILE...]\n"
           "       voxloupe COMMAND ...\n"
           "       voxloupe OPERATION INPUT... -o FILE [FLAGS]\n\nCommands:\n");
    for (size_t index = 0; index < G_N_ELEMENTS(COMMANDS); index++)
        vlp_print_row(COMMANDS[index].name, COMMANDS[index].summary);
    printf("\nOperations:\n");
    for (size_t index = 0; index < registry->operations->len; index++)
        vlp_print_row(vlp_registry_at(registry, index)->name,
                      vlp_registry_at(registry, index)->summary);
    printf("\nFlags for all:\n");
    vlp_isolation_help();
    printf("\nEach has its own --help.\n");
}

static bool asks_for_help(char **words) {
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);)
        if (vlp_arguments_is(&arguments, "help") || vlp_arguments_is(&arguments, "-h"))
            return true;
    return false;
}

static bool could_be_for_viewer(const char *word) {
    return !word[0] || word[0] == '-' || strpbrk(word, "./") ||
           g_file_test(word, G_FILE_TEST_EXISTS);
}

/* A plugin's folder often has its name, and would else be opened in its place. */
static const vlp_library *skipped_plugin(const vlp_registry *registry, const char *name) {
    for (guint index = 0; index < registry->libraries->len; index++) {
        const vlp_library *library = registry->libraries->pdata[index];
        g_autofree char *file = g_path_get_basename(library->path), *stem = vlp_path_stem(file);
        if (library->problem && strcmp(stem, name) == 0)
            return library;
    }
    return NULL;
}

/* Sets `topic` to the command or operation whose help would explain a usage error. */
static bool dispatch(const vlp_registry *registry, char **words, const char **topic,
                     GError **error) {
    const bool help_first = g_strcmp0(words[0], "help") == 0;
    const bool help = help_first || asks_for_help(words);
    const char *name = words[help_first] ? words[help_first] : "";
    const command *chosen = command_find(name);
    const vlp_declaration *operation = vlp_registry_find(registry, name);
    const vlp_library *skipped = chosen || operation ? NULL : skipped_plugin(registry, name);
    if (skipped)
        return VLP_REFUSE(error, "%s: %s", skipped->path, skipped->problem);
    if (!chosen && !operation && !could_be_for_viewer(name)) {
        vlp_say_warnings(registry->problems);
        return VLP_MISUSE(error, "'%s' is no command, operation or file", name);
    }
    *topic = chosen || operation ? name : "view";
    if (strcmp(name, "--version") == 0)
        printf("voxloupe %s (plugin ABI %d)\n", VLP_VERSION, VLP_ABI_VERSION);
    else if (help && operation)
        vlp_operation_help(registry, operation);
    else if (help && chosen)
        chosen->help();
    else if (help)
        print_overview(registry);
    else if (operation)
        return vlp_operation_command(registry, operation, words + 1, error);
    else
        return chosen ? chosen->run(registry, words + 1, error)
                      : vlp_view_command(registry, words, error);
    return true;
}

static bool needs_no_plugin(const char *name) {
    return g_strv_contains((const char *[]){"info", "convert", "--version", NULL}, name);
}

/* A broken Python plugin may take seconds to fail, and installing a package may have mended it. So
 * it is tried again only by a command that could want it. */
static vlp_registry *load_registry(vlp_isolation isolation, const char *name) {
    vlp_isolation hasty = isolation;
    hasty.trusts_failures = true;
    g_autoptr(vlp_registry) registry = vlp_registry_load(&hasty);
    bool is_whole = true;
    for (guint index = 0; index < registry->libraries->len; index++)
        is_whole &= !((const vlp_library *)registry->libraries->pdata[index])->is_untried;
    registry->isolation = isolation;
    return is_whole || needs_no_plugin(name) || vlp_registry_find(registry, name)
               ? g_steal_pointer(&registry)
               : vlp_registry_load(&isolation);
}

static void run(char **words, const char **topic, GError **error) {
    /* For the loops that read and write scenes. OpenMP knows no quota or ulimit. */
    omp_set_num_threads(MIN(omp_get_max_threads(), vlp_allowed_threads(0)));
    vlp_isolation isolation;
    g_autoptr(vlp_registry) registry = vlp_isolation_extract(words, &isolation, error)
                                           ? load_registry(isolation, words[0] ? words[0] : "")
                                           : NULL;
    if (registry && dispatch(registry, words, topic, error) && fflush(stdout) != 0)
        VLP_REFUSE(error, "standard output: %s", g_strerror(errno));
}

/* Such a rank reads the command only once the first has work for it, and leaves the status and all
 * that is printed to that one. */
static void follow(char **words) {
    g_autoptr(GError) error = NULL;
    vlp_interrupts_catch();
    if (vlp_follower_order() && freopen("/dev/null", "w", stdout))
        run(words, &(const char *){NULL}, &error);
    vlp_ranks_end(error);
}

static int complain(const GError *error, const char *topic) {
    /* Work that another rank's failure stopped knows only that it was cancelled. */
    g_autoptr(GError) cause = NULL;
    if (g_error_matches(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED) && !vlp_ranks_check(&cause))
        error = cause;
    vlp_say("voxloupe: %s", error->message);
    if (!g_error_matches(error, VLP_ERROR_DOMAIN, VLP_ERROR_USAGE))
        return STATUS_FAILED;
    vlp_say("See 'voxloupe %s%s--help'.", topic ? topic : "", topic ? " " : "");
    return STATUS_USAGE;
}

int main(int count, char **words) {
    /* A file size limit then fails the write, which cleans up, instead of ending the process. */
    (void)signal(SIGXFSZ, SIG_IGN);
    words += count > 0;
    g_autoptr(GError) error = NULL;
    if (!vlp_ranks_start(words, &error))
        return complain(error, NULL);
    if (vlp_ranks_follows()) {
        follow(words);
        return 0;
    }
    const char *topic = NULL;
    run(words, &topic, &error);
    const int status = error ? complain(error, topic) : 0;
    vlp_ranks_end(NULL);
    return status;
}
