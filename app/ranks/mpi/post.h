/* All that the program asks of MPI: texts from one rank to another. A module exports it. One thread
 * makes every call, and a failure of MPI ends all ranks. */
#pragma once

#include <stdbool.h>

typedef struct vlp_seat {
    int rank, count;
    int on_machine, on_cores; /* how many ranks share those, with this one */
    bool all_agree;           /* whether all gave the same `command` */
} vlp_seat;

typedef struct vlp_post {
    vlp_seat (*open)(unsigned long long command);
    /* It takes over the text, and returns at once. */
    void (*send)(int to, char *text);
    /* A text that has arrived, or NULL. It never waits, since MPI would spin. */
    char *(*poll)(int *from);
    /* Once all that was sent has been received. */
    void (*close)(void);
} vlp_post;

extern const vlp_post VLP_POST;
