/* What the commands print. Messages go to standard error and results to standard output. */
#pragma once

#include "app/host/jobs/job.h"
#include "scene/io/json.h"

void vlp_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* `warnings` holds text, or is NULL. */
void vlp_say_warnings(const GPtrArray *warnings);
/* A line of help: the label, and the text wrapped in a column beside it. */
void vlp_print_row(const char *label, const char *text);
/* Prints the document and drops the reference to it. */
void vlp_print_json(json_t *document);

/* From here on, a first Ctrl-C or SIGTERM asks the work to stop and a second ends the process. */
void vlp_interrupts_catch(void);
void vlp_interrupts_release(void);
/* False, with an error, once the work has been asked to stop, by the user or by another rank. */
bool vlp_interrupts_check(GError **error);

/* Shows progress on a terminal once the work has taken a second. */
typedef struct vlp_meter {
    gint64 next_us;
    bool shown;
} vlp_meter;

vlp_meter vlp_meter_start(void);
/* The progress function of a vlp_team whose listener is a vlp_meter. False once interrupted. */
bool vlp_meter_update(void *meter, double fraction, const char *stage);
void vlp_meter_stop(vlp_meter *meter);
