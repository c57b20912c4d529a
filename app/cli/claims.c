#include "app/cli/claims.h"

#include "scene/io/text.h"

vlp_claims vlp_claims_new(void) {
    return (vlp_claims){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void vlp_claims_clear(vlp_claims *claims) {
    g_hash_table_unref(claims->inputs);
    g_hash_table_unref(claims->outputs);
}

void vlp_claims_add_input(vlp_claims *claims, const char *path) {
    if (path)
        g_hash_table_add(claims->inputs, vlp_file_identity(path));
}

bool vlp_claims_add_output(vlp_claims *claims, const char *path, GError **error) {
    char *identity = vlp_file_identity(path);
    if (!g_hash_table_add(claims->outputs, identity))
        return VLP_MISUSE(error, "%s: two outputs have this name", path);
    return !g_hash_table_contains(claims->inputs, identity) ||
           VLP_MISUSE(error, "%s: this output would replace an input", path);
}
