/* Runs the program as a user would. Command lines are split as a shell splits them. */
#pragma once

#include "tests/support/workspace.h"

#include <jansson.h>

/* The words that go before the program's from now on, such as mpirun's. */
void program_launch_with(const char *words);

/* Each checks the exit status, and the last that standard error has these words. */
char *program_output(const char *format, ...) G_GNUC_PRINTF(1, 2);
void program_run(const char *format, ...) G_GNUC_PRINTF(1, 2);
json_t *program_report(const char *format, ...) G_GNUC_PRINTF(1, 2); /* adds --json */
void program_says(int status, const char *words, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct process {
    GPid id;
    FILE *output, *messages;
} process;

process program_start(const char *arguments);
/* Reads standard error until a line has these words. */
void process_await(const process *running, const char *words);
/* Waits for it, and gives its exit status. */
int process_end(process *running);

/* Whether the operation can run on the backend here. */
bool backend_works(const char *operation, const char *backend);
const char *json_text_at(const json_t *object, const char *key);
double json_number_at(const json_t *object, const char *key);
