/* Opens a file, reads all of it, and holds the result to what the rest of the program relies on.
 * Two files have the same account if they give the same result. */
#pragma once

#include "app/host/values/value.h"

#include <stdlib.h>

/* It aborts, since that is what a fuzzer looks for. */
#define PROMISE(condition) ((condition) ? (void)0 : promise_broken(#condition, NULL))
/* `call` is an expression that reports through `&failure`. */
#define PROMISE_SUCCESS(call)                                                                      \
    do {                                                                                           \
        GError *failure = NULL;                                                                    \
        if (!(call))                                                                               \
            promise_broken(#call, failure);                                                        \
    } while (0)

static inline _Noreturn void promise_broken(const char *promise, const GError *error) {
    g_printerr("A promise is broken: %s\n%s\n", promise, error ? error->message : "");
    abort();
}

/* Small, so that each input is quick. */
enum { ACCOUNT_MAX_BYTES = 1 << 20 };

char *account_of_file(const char *path, GError **error);
char *account_of_session(const char *path, GError **error);
char *account_of_result(const char *path, GError **error);

/* What the account of a scene shares with the others. */
bool account_add_scene(GString *account, const vlp_scene *scene, GError **error);
void account_add_views(GString *account, const vlp_views *views);
void account_add_array(GString *account, const char *name, const vlp_array *array);
void account_add_numbers(GString *account, const char *name, const double *numbers, size_t count);
