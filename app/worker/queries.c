/* The calls whose answers hold for a whole run. The host is asked for each only once. */
#include "app/host/values/placement.h"
#include "app/worker/client.h"

/* Turns a body into what the plugin is given, in one block from g_malloc. */
typedef void *(*unpacker)(void *body, size_t size);

static void *fetch(vlp_client *client, vlp_message call, unpacker unpack) {
    const vlp_message answer = vlp_client_call(client, call);
    if (!answer.number)
        return NULL;
    void *body = g_malloc(answer.size + 1);
    vlp_client_read(client, body, answer.size);
    return unpack ? unpack(body, answer.size) : body;
}

static const void *query(vlp_run *run, vlp_message call, unpacker unpack) {
    vlp_client *client = vlp_client_of(run);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    g_autofree char *key = vlp_call_key(&call);
    void *known;
    if (!g_hash_table_lookup_extended(client->answers, key, NULL, &known)) {
        known = fetch(client, call, unpack);
        g_hash_table_insert(client->answers, g_steal_pointer(&key), known);
    }
    return known;
}

/* The list of parts goes after the texts. Each takes a byte at least, which bounds their count. */
static void *unpack_input(void *body, size_t size) {
    const size_t slots = size / sizeof(char *) + 1;
    const char **block = g_realloc_n(body, slots + size, sizeof(char *)), **part = block + slots;
    vlp_input *input = (vlp_input *)block;
    input->name = (const char *)(input + 1);
    input->parts = part;
    for (const char *text = strchr(input->name, '\0') + 1; text < (const char *)block + size;
         text = strchr(text, '\0') + 1)
        *part++ = text;
    *part = NULL;
    return input;
}

static void *unpack_calibration(void *body, G_GNUC_UNUSED size_t size) {
    vlp_flat_calibration *flat = body;
    for (int side = 0; side < 2; side++) {
        flat->calibration.cameras[side] = &flat->cameras[side];
        flat->calibration.rectified[side] = &flat->rectified[side];
    }
    return flat;
}

static const vlp_input *input(vlp_run *run, const char *port) {
    return query(run, (vlp_message){VLP_CALL_INPUT, .port = port}, unpack_input);
}

static const vlp_camera *camera(vlp_run *run, const char *port, int64_t item) {
    return query(run, (vlp_message){VLP_CALL_CAMERA, port, .number = item}, NULL);
}

static const vlp_block *block(vlp_run *run, const char *port, int64_t item) {
    return query(run, (vlp_message){VLP_CALL_BLOCK, port, .number = item}, NULL);
}

static const char *view_name(vlp_run *run, const char *port, int64_t item) {
    return query(run, (vlp_message){VLP_CALL_VIEW_NAME, port, .number = item}, NULL);
}

static const vlp_calibration *calibration(vlp_run *run, const char *port, const char *left) {
    return query(run, (vlp_message){VLP_CALL_CALIBRATION, port, .part = left}, unpack_calibration);
}

static void placement(vlp_run *run, const char *port, vlp_placement *found) {
    vlp_placement_copy(found, query(run, (vlp_message){VLP_CALL_PLACEMENT, .port = port}, NULL));
}

static bool wanted(vlp_run *run, const char *port) {
    return query(run, (vlp_message){VLP_CALL_WANTED, .port = port}, NULL) != NULL;
}

static bool has(vlp_run *run, const char *port, int64_t item, const char *part) {
    vlp_run_pause(vlp_state_of(run));
    const bool is_there = query(run, (vlp_message){VLP_CALL_HAS, port, part, .number = item}, NULL);
    vlp_run_resume(vlp_state_of(run));
    return is_there;
}

/* The settings came with the request. The host hears only of a wrong key, which is its error. */
static const double *numbers(vlp_run *run, const char *key, int32_t *count) {
    if (vlp_parameter_find(vlp_client_of(run)->operation, key) >= 0)
        return vlp_state_of(run)->calls.numbers(run, key, count);
    *count = 0;
    return query(run, (vlp_message){VLP_CALL_NUMBER, .port = key}, NULL);
}

static double number(vlp_run *run, const char *key) {
    int32_t count;
    const double *list = numbers(run, key, &count);
    return count ? list[0] : NAN;
}

void vlp_client_add_queries(vlp_host *calls) {
    calls->number = number;
    calls->numbers = numbers;
    calls->input = input;
    calls->camera = camera;
    calls->block = block;
    calls->view_name = view_name;
    calls->calibration = calibration;
    calls->wanted = wanted;
    calls->has = has;
    calls->placement = placement;
}
