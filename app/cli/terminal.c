#include "app/cli/terminal.h"

#include "app/ranks/ranks.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LABEL_COLUMNS = 28, LINE_COLUMNS = 100, METER_PERIOD_US = 100000 };

/* A signal handler can reach nothing but a global. */
static atomic_bool interrupted;

void vlp_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!vlp_ranks_follows())
        (void)fprintf(stderr, "%s\n", message);
}

void vlp_say_warnings(const GPtrArray *warnings) {
    for (guint index = 0; warnings && index < warnings->len; index++)
        vlp_say("voxloupe: warning: %s", (const char *)warnings->pdata[index]);
}

void vlp_print_row(const char *label, const char *text) {
    long column = printf("  %s", label);
    if (column >= LABEL_COLUMNS - 1)
        column = LINE_COLUMNS;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        const long width = g_utf8_strlen(*word, -1);
        if (column + 1 + width > LINE_COLUMNS) {
            putchar('\n');
            column = 0;
        }
        const long gap = MAX(LABEL_COLUMNS - column, 1);
        printf("%*s%s", (int)gap, "", *word);
        column += gap + width;
    }
    putchar('\n');
}

void vlp_print_json(json_t *document) {
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(document);
}

static void note_interrupt(G_GNUC_UNUSED int number) {
    interrupted = true;
}

static void handle_interrupts(void (*handler)(int number)) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void vlp_interrupts_catch(void) {
    handle_interrupts(note_interrupt);
}

void vlp_interrupts_release(void) {
    handle_interrupts(SIG_DFL);
}

bool vlp_interrupts_check(GError **error) {
    if (!interrupted)
        return vlp_ranks_check(error);
    g_set_error(error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED, "interrupted");
    return false;
}

vlp_meter vlp_meter_start(void) {
    const bool shows = isatty(STDERR_FILENO) && !vlp_ranks_follows();
    return (vlp_meter){shows ? g_get_monotonic_time() + G_USEC_PER_SEC : G_MAXINT64, false};
}

bool vlp_meter_update(void *listener, double fraction, const char *stage) {
    vlp_meter *meter = listener;
    flockfile(stderr);
    const gint64 now = g_get_monotonic_time();
    if (now >= meter->next_us) {
        *meter = (vlp_meter){now + METER_PERIOD_US, true};
        (void)fprintf(stderr, "\r%3.0f%%  %s\033[K", 100 * fraction, stage);
    }
    funlockfile(stderr);
    return vlp_interrupts_check(NULL);
}

void vlp_meter_stop(vlp_meter *meter) {
    if (meter->shown)
        (void)fputs("\r\033[K", stderr);
    meter->shown = false;
}
