#include "app/host/remote/exchange.h"

vlp_memory_left vlp_run_memory_left(vlp_run *run) {
    return (vlp_memory_left){run->host->memory_left(run, VLP_CPU),
                             run->host->memory_left(run, run->backend)};
}

bool vlp_exchange_answer(const vlp_exchange *with, vlp_message answer) {
    answer.type = VLP_MESSAGE_ANSWER;
    answer.left = vlp_run_memory_left(with->run);
    return vlp_channel_send(&with->worker->channel, &answer);
}
