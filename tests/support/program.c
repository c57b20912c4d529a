#include "tests/support/program.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    (text) = g_strdup_vprintf(format, list);                                                       \
    va_end(list)

static const char *launcher = "";

void program_launch_with(const char *words) {
    launcher = words;
}

static GStrv command_words(const char *arguments) {
    g_autofree char *program = g_shell_quote(BUILD_FOLDER "/voxloupe");
    g_autofree char *line = g_strconcat(launcher, " ", program, " ", arguments, NULL);
    GStrv words = NULL;
    SUCCEEDS(g_shell_parse_argv(line, NULL, &words, &error));
    return words;
}

static char *run(const char *arguments, int status, const char *words) {
    g_auto(GStrv) command = command_words(arguments);
    g_autofree char *messages = NULL;
    char *output = NULL;
    int ending = 0;
    SUCCEEDS(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &messages,
                          &ending, &error));
    REQUIRE(WIFEXITED(ending) && WEXITSTATUS(ending) == status, "voxloupe %s ended with 0x%x:\n%s",
            arguments, (unsigned)ending, messages);
    CONTAINS(messages, words);
    /* A sanitizer's report also ends with status 1. */
    REQUIRE(!strstr(messages, "Sanitizer") && !strstr(messages, "runtime error"), "%s", messages);
    return output;
}

char *program_output(const char *format, ...) {
    g_autofree char *arguments = NULL;
    FORMAT_ARGUMENTS(arguments, format);
    return run(arguments, 0, "");
}

void program_run(const char *format, ...) {
    g_autofree char *arguments = NULL;
    FORMAT_ARGUMENTS(arguments, format);
    g_free(run(arguments, 0, ""));
}

json_t *program_report(const char *format, ...) {
    g_autofree char *arguments = NULL;
    FORMAT_ARGUMENTS(arguments, format);
    g_autofree char *output = program_output("%s --json", arguments);
    json_t *report = json_loads(output, 0, NULL);
    REQUIRE(report, "this is not one JSON value: %s", output);
    return report;
}

void program_says(int status, const char *words, const char *format, ...) {
    g_autofree char *arguments = NULL;
    FORMAT_ARGUMENTS(arguments, format);
    g_free(run(arguments, status, words));
}

static void end_with_parent(G_GNUC_UNUSED void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

process program_start(const char *arguments) {
    g_auto(GStrv) command = command_words(arguments);
    GPid id = 0;
    int output = -1, messages = -1;
    SUCCEEDS(g_spawn_async_with_pipes(
        NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, end_with_parent, NULL,
        &id, NULL, &output, &messages, &error));
    return (process){id, fdopen(output, "r"), fdopen(messages, "r")};
}

void process_await(const process *running, const char *words) {
    char line[1024] = "";
    while (!strstr(line, words))
        REQUIRE(fgets(line, sizeof line, running->messages), "it ended without saying '%s'", words);
}

int process_end(process *running) {
    char line[1024];
    while (fgets(line, sizeof line, running->messages))
        print_message("%s", line);
    int ending = 0;
    waitpid(running->id, &ending, 0);
    (void)fclose(running->output);
    (void)fclose(running->messages);
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

bool backend_works(const char *operation, const char *backend) {
    json_auto_t *operations = program_report("plugins");
    for (size_t index = 0; index < json_array_size(operations); index++) {
        const json_t *listed = json_array_get(operations, index);
        const json_t *backends = json_object_get(listed, "available_backends");
        for (size_t entry = 0; entry < json_array_size(backends); entry++)
            if (strcmp(json_text_at(listed, "name"), operation) == 0 &&
                strcmp(json_string_value(json_array_get(backends, entry)), backend) == 0)
                return true;
    }
    return false;
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    REQUIRE(text, "there is no text at '%s'", key);
    return text;
}

double json_number_at(const json_t *object, const char *key) {
    REQUIRE(json_is_number(json_object_get(object, key)), "there is no number at '%s'", key);
    return json_number_value(json_object_get(object, key));
}
