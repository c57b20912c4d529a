/* One call of a worker, and the host's answer to it. Each function is false if the channel failed,
 * or the call made no sense. */
#pragma once

#include "app/host/jobs/state/run_state.h"
#include "app/host/process/worker.h"

typedef struct vlp_exchange {
    vlp_run *run;
    vlp_worker *worker;
    const vlp_message *call;
} vlp_exchange;

vlp_memory_left vlp_run_memory_left(vlp_run *run);
/* Sends `answer`, whose type and memory left it fills in. */
bool vlp_exchange_answer(const vlp_exchange *with, vlp_message answer);

static inline bool vlp_exchange_give_number(const vlp_exchange *with, int64_t number) {
    return vlp_exchange_answer(with, (vlp_message){.number = number});
}

/* arrays.c: the calls of these names. */
bool vlp_answer_relay(const vlp_exchange *with);
bool vlp_answer_read(const vlp_exchange *with);
bool vlp_answer_read_photographs(const vlp_exchange *with);
bool vlp_answer_kept(const vlp_exchange *with);
bool vlp_answer_release(const vlp_exchange *with);
bool vlp_answer_write(const vlp_exchange *with);
bool vlp_answer_deliver(const vlp_exchange *with);
bool vlp_answer_keep(const vlp_exchange *with);

/* answers.c: answers any call by making it on the host's own run, which checks it as usual. */
bool vlp_answer_call(const vlp_exchange *with);
