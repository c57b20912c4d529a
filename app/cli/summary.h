/* The parts of the JSON object that `info` prints. */
#ifndef VLP_APP_CLI_SUMMARY_H
#define VLP_APP_CLI_SUMMARY_H

#include "app/cli/terminal.h"

static inline void set_number(json_t *summary, const char *key, double number) {
    json_object_set_new(summary, key, vlp_json_number(number));
}

static inline void set_numbers(json_t *summary, const char *key, const double *numbers,
                               size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(list, vlp_json_number(numbers[index]));
    json_object_set_new(summary, key, list);
}

void vlp_views_summarise(const vlp_views *views, json_t *summary);
/* Adds each view with its camera, which is too much for plain lines. */
void vlp_views_enumerate(const vlp_views *views, json_t *summary);

#endif
