/* What a comparison has to tell, written down so that a run that reuses it can tell it again. */
#pragma once

#include <voxloupe/host.h>

#include <string.h>

enum { MOST_METRICS = 8, WARNING_BYTES = 16384 };

typedef struct run_notes {
    const char *keys[MOST_METRICS]; /* literals */
    double values[MOST_METRICS];
    int metric_count;
    char warnings[WARNING_BYTES]; /* one after another, each with its 0 */
    size_t used;
} run_notes;

static inline void note_metric(run_notes *notes, const char *key, double value) {
    notes->keys[notes->metric_count] = key;
    notes->values[notes->metric_count++] = value;
}

__attribute__((format(printf, 2, 3))) static inline void note_warning(run_notes *notes,
                                                                      const char *format, ...) {
    if (notes->used == WARNING_BYTES)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notes->warnings + notes->used, WARNING_BYTES - notes->used, format, arguments);
    va_end(arguments);
    notes->used += strlen(notes->warnings + notes->used) + 1;
}

static inline void notes_report(const run_notes *notes, vlp_run *run) {
    for (size_t at = 0; at < notes->used; at += strlen(notes->warnings + at) + 1)
        run->host->report(run, VLP_WARNING, notes->warnings + at);
    for (int index = 0; index < notes->metric_count; index++)
        run->host->metric(run, notes->keys[index], notes->values[index]);
}
